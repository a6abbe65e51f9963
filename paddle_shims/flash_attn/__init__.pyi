# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import bert_padding as bert_padding
from . import layers as layers
from ._cache import flash_attn_with_kvcache as flash_attn_with_kvcache
from ._interface import flash_attn_func as flash_attn_func
from ._interface import flash_attn_kvpacked_func as flash_attn_kvpacked_func
from ._interface import flash_attn_qkvpacked_func as flash_attn_qkvpacked_func
from ._interface import flash_attn_unpadded_func as flash_attn_unpadded_func
from ._interface import flash_attn_unpadded_kvpacked_func as flash_attn_unpadded_kvpacked_func
from ._interface import flash_attn_unpadded_qkvpacked_func as flash_attn_unpadded_qkvpacked_func
from ._interface import flash_attn_varlen_func as flash_attn_varlen_func
from ._interface import flash_attn_varlen_kvpacked_func as flash_attn_varlen_kvpacked_func
from ._interface import flash_attn_varlen_qkvpacked_func as flash_attn_varlen_qkvpacked_func

__version__: _Any
