# Written by tools/write_shim_stubs.py.

from . import parametrizations as parametrizations
from . import parametrize as parametrize
from . import prune as prune
from . import rnn as rnn
from . import stateless as stateless
from ._clipping import clip_grad_norm as clip_grad_norm
from ._clipping import clip_grad_norm_ as clip_grad_norm_
from ._clipping import clip_grad_value_ as clip_grad_value_
from ._clipping import clip_grads_with_norm_ as clip_grads_with_norm_
from ._clipping import get_total_norm as get_total_norm
from ._construction import convert_conv2d_weight_memory_format as convert_conv2d_weight_memory_format
from ._construction import convert_conv3d_weight_memory_format as convert_conv3d_weight_memory_format
from ._construction import skip_init as skip_init
from ._fusion import fuse_conv_bn_eval as fuse_conv_bn_eval
from ._fusion import fuse_conv_bn_weights as fuse_conv_bn_weights
from ._fusion import fuse_linear_bn_eval as fuse_linear_bn_eval
from ._fusion import fuse_linear_bn_weights as fuse_linear_bn_weights
from ._spectral_norm import SpectralNorm as SpectralNorm
from ._spectral_norm import remove_spectral_norm as remove_spectral_norm
from ._spectral_norm import spectral_norm as spectral_norm
from ._vectors import parameters_to_vector as parameters_to_vector
from ._vectors import vector_to_parameters as vector_to_parameters
from ._weight_norm import WeightNorm as WeightNorm
from ._weight_norm import remove_weight_norm as remove_weight_norm
from ._weight_norm import weight_norm as weight_norm
