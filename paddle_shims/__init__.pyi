# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import accelerator as accelerator
from . import amp as amp
from . import autograd as autograd
from . import backends as backends
from . import compiler as compiler
from . import cpu as cpu
from . import cuda as cuda
from . import distributed as distributed
from . import distributions as distributions
from . import einops as einops
from . import export as export
from . import fft as fft
from . import flash_attn as flash_attn
from . import func as func
from . import hub as hub
from . import jit as jit
from . import library as library
from . import linalg as linalg
from . import masked as masked
from . import multiprocessing as multiprocessing
from . import nn as nn
from . import onnx as onnx
from . import optim as optim
from . import profiler as profiler
from . import quantization as quantization
from . import random as random
from . import safetensors as safetensors
from . import serialization as serialization
from . import signal as signal
from . import sparse as sparse
from . import special as special
from . import testing as testing
from . import utils as utils
from . import version as version
from . import vision as vision
from ._core.adapting import attribute as attribute
from ._core.adapting import bound as bound
from ._core.unsupported import unsupported as unsupported
from ._derived.checkpoints import load as load
from ._derived.checkpoints import save as save
from ._derived.matrices import cholesky as cholesky
from ._derived.matrices import cholesky_inverse as cholesky_inverse
from ._derived.matrices import cholesky_solve as cholesky_solve
from ._derived.matrices import det as det
from ._derived.matrices import frobenius_norm as frobenius_norm
from ._derived.matrices import geqrf as geqrf
from ._derived.matrices import inverse as inverse
from ._derived.matrices import logdet as logdet
from ._derived.matrices import lu as lu
from ._derived.matrices import lu_solve as lu_solve
from ._derived.matrices import lu_unpack as lu_unpack
from ._derived.matrices import matrix_exp as matrix_exp
from ._derived.matrices import matrix_power as matrix_power
from ._derived.matrices import norm as norm
from ._derived.matrices import nuclear_norm as nuclear_norm
from ._derived.matrices import orgqr as orgqr
from ._derived.matrices import ormqr as ormqr
from ._derived.matrices import pca_lowrank as pca_lowrank
from ._derived.matrices import pinverse as pinverse
from ._derived.matrices import qr as qr
from ._derived.matrices import slogdet as slogdet
from ._derived.matrices import svd as svd
from ._derived.matrices import svd_lowrank as svd_lowrank
from ._derived.matrices import tensor_lu as tensor_lu
from ._derived.matrices import triangular_solve as triangular_solve
from ._derived.matrices import vander as vander
from ._derived.recurrences import gru as gru
from ._derived.recurrences import lstm as lstm
from ._derived.recurrences import rnn_relu as rnn_relu
from ._derived.recurrences import rnn_tanh as rnn_tanh
from ._derived.short_time import bartlett_window as bartlett_window
from ._derived.short_time import blackman_window as blackman_window
from ._derived.short_time import hamming_window as hamming_window
from ._derived.short_time import hann_window as hann_window
from ._derived.short_time import istft as istft
from ._derived.short_time import kaiser_window as kaiser_window
from ._derived.short_time import stft as stft
from ._derived.sparse_tensors import hspmm as hspmm
from ._derived.sparse_tensors import is_sparse as is_sparse
from ._derived.sparse_tensors import is_sparse_csr as is_sparse_csr
from ._derived.sparse_tensors import smm as smm
from ._derived.sparse_tensors import sparse_coo_tensor as sparse_coo_tensor
from ._derived.sparse_tensors import sparse_csc_tensor as sparse_csc_tensor
from ._derived.sparse_tensors import sparse_csr_tensor as sparse_csr_tensor
from ._derived.sparse_tensors import sspaddmm as sspaddmm
from ._derived.sparse_tensors import to_sparse_coo as to_sparse_coo
from ._derived.sparse_tensors import to_sparse_csr as to_sparse_csr
from ._importing import finding_torch as finding_torch
from ._ops.arithmetic import add as add
from ._ops.arithmetic import addcdiv as addcdiv
from ._ops.arithmetic import addcmul as addcmul
from ._ops.arithmetic import div as div
from ._ops.arithmetic import float_power as float_power
from ._ops.arithmetic import floor_divide as floor_divide
from ._ops.arithmetic import fmod as fmod
from ._ops.arithmetic import mul as mul
from ._ops.arithmetic import pow as pow
from ._ops.arithmetic import remainder as remainder
from ._ops.arithmetic import rsub as rsub
from ._ops.arithmetic import sub as sub
from ._ops.arithmetic import true_divide as true_divide
from ._ops.augmented import iadd as iadd
from ._ops.augmented import iand as iand
from ._ops.augmented import ifloordiv as ifloordiv
from ._ops.augmented import ilshift as ilshift
from ._ops.augmented import imod as imod
from ._ops.augmented import imul as imul
from ._ops.augmented import in_place as in_place
from ._ops.augmented import ior as ior
from ._ops.augmented import ipow as ipow
from ._ops.augmented import irshift as irshift
from ._ops.augmented import isub as isub
from ._ops.augmented import itruediv as itruediv
from ._ops.augmented import ixor as ixor
from ._ops.binary import atan2 as atan2
from ._ops.binary import clamp as clamp
from ._ops.binary import clamp_max as clamp_max
from ._ops.binary import clamp_min as clamp_min
from ._ops.binary import copysign as copysign
from ._ops.binary import fmax as fmax
from ._ops.binary import fmin as fmin
from ._ops.binary import gcd as gcd
from ._ops.binary import heaviside as heaviside
from ._ops.binary import hypot as hypot
from ._ops.binary import igamma as igamma
from ._ops.binary import igammac as igammac
from ._ops.binary import lcm as lcm
from ._ops.binary import ldexp as ldexp
from ._ops.binary import lerp as lerp
from ._ops.binary import logaddexp as logaddexp
from ._ops.binary import logaddexp2 as logaddexp2
from ._ops.binary import maximum as maximum
from ._ops.binary import minimum as minimum
from ._ops.binary import nextafter as nextafter
from ._ops.binary import tensor_where as tensor_where
from ._ops.binary import where as where
from ._ops.binary import xlogy as xlogy
from ._ops.cells import gru_cell as gru_cell
from ._ops.cells import lstm_cell as lstm_cell
from ._ops.cells import rnn_relu_cell as rnn_relu_cell
from ._ops.cells import rnn_tanh_cell as rnn_tanh_cell
from ._ops.checks import _assert_async as _assert_async
from ._ops.checks import _check as _check
from ._ops.checks import _check_tensor_all as _check_tensor_all
from ._ops.checks import _check_tensor_all_with as _check_tensor_all_with
from ._ops.checks import _check_with as _check_with
from ._ops.comparisons import allclose as allclose
from ._ops.comparisons import bitwise_and as bitwise_and
from ._ops.comparisons import bitwise_left_shift as bitwise_left_shift
from ._ops.comparisons import bitwise_not as bitwise_not
from ._ops.comparisons import bitwise_or as bitwise_or
from ._ops.comparisons import bitwise_right_shift as bitwise_right_shift
from ._ops.comparisons import bitwise_xor as bitwise_xor
from ._ops.comparisons import eq as eq
from ._ops.comparisons import equal as equal
from ._ops.comparisons import ge as ge
from ._ops.comparisons import gt as gt
from ._ops.comparisons import isclose as isclose
from ._ops.comparisons import isfinite as isfinite
from ._ops.comparisons import isin as isin
from ._ops.comparisons import isinf as isinf
from ._ops.comparisons import isnan as isnan
from ._ops.comparisons import isneginf as isneginf
from ._ops.comparisons import isposinf as isposinf
from ._ops.comparisons import isreal as isreal
from ._ops.comparisons import le as le
from ._ops.comparisons import logical_and as logical_and
from ._ops.comparisons import logical_not as logical_not
from ._ops.comparisons import logical_or as logical_or
from ._ops.comparisons import logical_xor as logical_xor
from ._ops.comparisons import lt as lt
from ._ops.comparisons import ne as ne
from ._ops.comparisons import signbit as signbit
from ._ops.complex_parts import angle as angle
from ._ops.complex_parts import conj as conj
from ._ops.complex_parts import conj_physical as conj_physical
from ._ops.complex_parts import imag as imag
from ._ops.complex_parts import is_conj as is_conj
from ._ops.complex_parts import is_neg as is_neg
from ._ops.complex_parts import real as real
from ._ops.complex_parts import resolve_conj as resolve_conj
from ._ops.complex_parts import resolve_neg as resolve_neg
from ._ops.construction import as_tensor as as_tensor
from ._ops.construction import asarray as asarray
from ._ops.construction import from_dlpack as from_dlpack
from ._ops.construction import frombuffer as frombuffer
from ._ops.construction import scalar_tensor as scalar_tensor
from ._ops.construction import tensor as tensor
from ._ops.contraction import einsum as einsum
from ._ops.contraction import inner as inner
from ._ops.contraction import tensordot as tensordot
from ._ops.conversions import copy_ as copy_
from ._ops.conversions import detached as detached
from ._ops.conversions import is_contiguous as is_contiguous
from ._ops.conversions import is_nonzero as is_nonzero
from ._ops.conversions import is_same_size as is_same_size
from ._ops.conversions import numel as numel
from ._ops.conversions import resize_ as resize_
from ._ops.conversions import resize_as_ as resize_as_
from ._ops.conversions import set_ as set_
from ._ops.conversions import stride as stride
from ._ops.conversions import to as to
from ._ops.conversions import type as type
from ._ops.diagonals import diag_embed as diag_embed
from ._ops.diagonals import fill_diagonal_ as fill_diagonal_
from ._ops.distances import cdist as cdist
from ._ops.distances import cosine_similarity as cosine_similarity
from ._ops.distances import pairwise_distance as pairwise_distance
from ._ops.distances import pdist as pdist
from ._ops.dtypes import can_cast as can_cast
from ._ops.dtypes import channels_last as channels_last
from ._ops.dtypes import channels_last_3d as channels_last_3d
from ._ops.dtypes import contiguous_format as contiguous_format
from ._ops.dtypes import get_default_dtype as get_default_dtype
from ._ops.dtypes import layout as layout
from ._ops.dtypes import layout_of as layout_of
from ._ops.dtypes import legacy_contiguous_format as legacy_contiguous_format
from ._ops.dtypes import memory_format as memory_format
from ._ops.dtypes import preserve_format as preserve_format
from ._ops.dtypes import promote_types as promote_types
from ._ops.dtypes import result_type as result_type
from ._ops.dtypes import sparse_coo as sparse_coo
from ._ops.dtypes import sparse_csc as sparse_csc
from ._ops.dtypes import sparse_csr as sparse_csr
from ._ops.dtypes import strided as strided
from ._ops.errors import error_classes as error_classes
from ._ops.errors import runtime_errors as runtime_errors
from ._ops.extremes import amax as amax
from ._ops.extremes import amin as amin
from ._ops.extremes import aminmax as aminmax
from ._ops.extremes import argmax as argmax
from ._ops.extremes import argmin as argmin
from ._ops.extremes import cummax as cummax
from ._ops.extremes import cummin as cummin
from ._ops.extremes import max as max
from ._ops.extremes import min as min
from ._ops.factories import arange as arange
from ._ops.factories import empty as empty
from ._ops.factories import empty_like as empty_like
from ._ops.factories import empty_permuted as empty_permuted
from ._ops.factories import empty_strided as empty_strided
from ._ops.factories import eye as eye
from ._ops.factories import full as full
from ._ops.factories import full_like as full_like
from ._ops.factories import linspace as linspace
from ._ops.factories import logspace as logspace
from ._ops.factories import ones as ones
from ._ops.factories import ones_like as ones_like
from ._ops.factories import range as range
from ._ops.factories import tril_indices as tril_indices
from ._ops.factories import triu_indices as triu_indices
from ._ops.factories import zeros as zeros
from ._ops.factories import zeros_like as zeros_like
from ._ops.gathering import nonzero_static as nonzero_static
from ._ops.gathering import unravel_index as unravel_index
from ._ops.grad_modes import enable_grad as enable_grad
from ._ops.grad_modes import inference_mode as inference_mode
from ._ops.grad_modes import is_inference_mode_enabled as is_inference_mode_enabled
from ._ops.grad_modes import no_grad as no_grad
from ._ops.grad_modes import set_grad_enabled as set_grad_enabled
from ._ops.gradients import backward as backward
from ._ops.gradients import grad as grad
from ._ops.gradients import grad_fn as grad_fn
from ._ops.gradients import set_grad as set_grad
from ._ops.histograms import bincount as bincount
from ._ops.histograms import histc as histc
from ._ops.histograms import histogram as histogram
from ._ops.histograms import histogramdd as histogramdd
from ._ops.joining import atleast_1d as atleast_1d
from ._ops.joining import atleast_2d as atleast_2d
from ._ops.joining import atleast_3d as atleast_3d
from ._ops.joining import block_diag as block_diag
from ._ops.joining import broadcast_shapes as broadcast_shapes
from ._ops.joining import broadcast_tensors as broadcast_tensors
from ._ops.joining import cartesian_prod as cartesian_prod
from ._ops.joining import chunk as chunk
from ._ops.joining import column_stack as column_stack
from ._ops.joining import combinations as combinations
from ._ops.joining import dsplit as dsplit
from ._ops.joining import dstack as dstack
from ._ops.joining import hsplit as hsplit
from ._ops.joining import hstack as hstack
from ._ops.joining import meshgrid as meshgrid
from ._ops.joining import split as split
from ._ops.joining import split_with_sizes as split_with_sizes
from ._ops.joining import tensor_split as tensor_split
from ._ops.joining import unbind as unbind
from ._ops.joining import vsplit as vsplit
from ._ops.joining import vstack as vstack
from ._ops.plain_values import comparable as comparable
from ._ops.plain_values import floordiv as floordiv
from ._ops.plain_values import hashing_shapes as hashing_shapes
from ._ops.plain_values import rdiv as rdiv
from ._ops.probabilities import log_softmax as log_softmax
from ._ops.probabilities import softmax as softmax
from ._ops.products import addbmm as addbmm
from ._ops.products import addbmm_ as addbmm_
from ._ops.products import addmm as addmm
from ._ops.products import addmm_ as addmm_
from ._ops.products import addmv as addmv
from ._ops.products import addmv_ as addmv_
from ._ops.products import addr as addr
from ._ops.products import addr_ as addr_
from ._ops.products import baddbmm as baddbmm
from ._ops.products import baddbmm_ as baddbmm_
from ._ops.products import chain_matmul as chain_matmul
from ._ops.products import cross as cross
from ._ops.products import vdot as vdot
from ._ops.reductions import all as all
from ._ops.reductions import any as any
from ._ops.reductions import count_nonzero as count_nonzero
from ._ops.reductions import dist as dist
from ._ops.reductions import logsumexp as logsumexp
from ._ops.reductions import mean as mean
from ._ops.reductions import nanmean as nanmean
from ._ops.reductions import nansum as nansum
from ._ops.reductions import prod as prod
from ._ops.reductions import renorm as renorm
from ._ops.reductions import std as std
from ._ops.reductions import std_mean as std_mean
from ._ops.reductions import sum as sum
from ._ops.reductions import var as var
from ._ops.reductions import var_mean as var_mean
from ._ops.runtime import OutOfMemoryError as OutOfMemoryError
from ._ops.runtime import are_deterministic_algorithms_enabled as are_deterministic_algorithms_enabled
from ._ops.runtime import device as device
from ._ops.runtime import get_float32_matmul_precision as get_float32_matmul_precision
from ._ops.runtime import get_num_interop_threads as get_num_interop_threads
from ._ops.runtime import get_num_threads as get_num_threads
from ._ops.runtime import is_deterministic_algorithms_warn_only_enabled as is_deterministic_algorithms_warn_only_enabled
from ._ops.runtime import set_float32_matmul_precision as set_float32_matmul_precision
from ._ops.runtime import set_num_interop_threads as set_num_interop_threads
from ._ops.runtime import set_num_threads as set_num_threads
from ._ops.runtime import set_printoptions as set_printoptions
from ._ops.runtime import use_deterministic_algorithms as use_deterministic_algorithms
from ._ops.sampling import bernoulli as bernoulli
from ._ops.sampling import bernoulli_ as bernoulli_
from ._ops.sampling import binomial as binomial
from ._ops.sampling import cauchy_ as cauchy_
from ._ops.sampling import exponential_ as exponential_
from ._ops.sampling import geometric_ as geometric_
from ._ops.sampling import log_normal_ as log_normal_
from ._ops.sampling import multinomial as multinomial
from ._ops.sampling import normal as normal
from ._ops.sampling import normal_ as normal_
from ._ops.sampling import poisson as poisson
from ._ops.sampling import rand as rand
from ._ops.sampling import rand_like as rand_like
from ._ops.sampling import randint as randint
from ._ops.sampling import randint_like as randint_like
from ._ops.sampling import randn as randn
from ._ops.sampling import randn_like as randn_like
from ._ops.sampling import random_ as random_
from ._ops.sampling import randperm as randperm
from ._ops.sampling import uniform_ as uniform_
from ._ops.scans import cumprod as cumprod
from ._ops.scans import cumsum as cumsum
from ._ops.scans import cumulative_trapezoid as cumulative_trapezoid
from ._ops.scans import diff as diff
from ._ops.scans import gradient as gradient
from ._ops.scans import logcumsumexp as logcumsumexp
from ._ops.scans import trapezoid as trapezoid
from ._ops.scattering import as_strided_scatter as as_strided_scatter
from ._ops.scattering import diagonal_scatter as diagonal_scatter
from ._ops.scattering import index_copy as index_copy
from ._ops.scattering import index_fill as index_fill
from ._ops.scattering import index_put as index_put
from ._ops.scattering import index_put_ as index_put_
from ._ops.scattering import index_reduce as index_reduce
from ._ops.scattering import masked_fill as masked_fill
from ._ops.scattering import masked_fill_ as masked_fill_
from ._ops.scattering import masked_scatter as masked_scatter
from ._ops.scattering import masked_scatter_ as masked_scatter_
from ._ops.scattering import put as put
from ._ops.scattering import scatter_reduce as scatter_reduce
from ._ops.scattering import select_scatter as select_scatter
from ._ops.scattering import slice_scatter as slice_scatter
from ._ops.second_order import enable_second_derivatives as enable_second_derivatives
from ._ops.seeding import Generator as Generator
from ._ops.seeding import default_generator as default_generator
from ._ops.seeding import get_rng_state as get_rng_state
from ._ops.seeding import initial_seed as initial_seed
from ._ops.seeding import manual_seed as manual_seed
from ._ops.seeding import seed as seed
from ._ops.seeding import set_rng_state as set_rng_state
from ._ops.segments import _convert_indices_from_coo_to_csr as _convert_indices_from_coo_to_csr
from ._ops.segments import _convert_indices_from_csr_to_coo as _convert_indices_from_csr_to_coo
from ._ops.segments import segment_reduce as segment_reduce
from ._ops.shapes import as_strided as as_strided
from ._ops.shapes import as_strided_ as as_strided_
from ._ops.shapes import flip as flip
from ._ops.shapes import narrow as narrow
from ._ops.shapes import narrow_copy as narrow_copy
from ._ops.shapes import repeat_interleave as repeat_interleave
from ._ops.shapes import rot90 as rot90
from ._ops.shapes import select as select
from ._ops.shapes import squeeze as squeeze
from ._ops.shapes import squeeze_ as squeeze_
from ._ops.shapes import t_ as t_
from ._ops.shapes import tile as tile
from ._ops.shapes import transpose_ as transpose_
from ._ops.shapes import unfold as unfold
from ._ops.shapes import unsqueeze_ as unsqueeze_
from ._ops.sorting import argsort as argsort
from ._ops.sorting import bucketize as bucketize
from ._ops.sorting import msort as msort
from ._ops.sorting import searchsorted as searchsorted
from ._ops.sorting import sort as sort
from ._ops.sorting import topk as topk
from ._ops.sorting import unique as unique
from ._ops.sorting import unique_consecutive as unique_consecutive
from ._ops.statistics import corrcoef as corrcoef
from ._ops.statistics import cov as cov
from ._ops.statistics import kthvalue as kthvalue
from ._ops.statistics import median as median
from ._ops.statistics import mode as mode
from ._ops.statistics import nanmedian as nanmedian
from ._ops.statistics import nanquantile as nanquantile
from ._ops.statistics import quantile as quantile
from ._ops.storages import dtype_text as dtype_text
from ._ops.subscripts import indexed as indexed
from ._ops.subscripts import write_through as write_through
from ._ops.tensor_hooks import register_hook as register_hook
from ._ops.tensor_hooks import register_post_accumulate_grad_hook as register_post_accumulate_grad_hook
from ._ops.tensor_odds import _assert as _assert
from ._ops.tensor_odds import adjoint as adjoint
from ._ops.tensor_odds import apply_ as apply_
from ._ops.tensor_odds import fill as fill
from ._ops.tensor_odds import unsafe_split as unsafe_split
from ._ops.tensor_odds import unsafe_split_with_sizes as unsafe_split_with_sizes
from ._ops.tensor_types import BFloat16Tensor as BFloat16Tensor
from ._ops.tensor_types import BoolTensor as BoolTensor
from ._ops.tensor_types import ByteTensor as ByteTensor
from ._ops.tensor_types import CharTensor as CharTensor
from ._ops.tensor_types import DoubleTensor as DoubleTensor
from ._ops.tensor_types import FloatTensor as FloatTensor
from ._ops.tensor_types import HalfTensor as HalfTensor
from ._ops.tensor_types import IntTensor as IntTensor
from ._ops.tensor_types import LongTensor as LongTensor
from ._ops.tensor_types import ShortTensor as ShortTensor
from ._ops.tensor_types import Tensor as Tensor
from ._ops.tensor_types import set_default_dtype as set_default_dtype
from ._ops.tensor_types import set_default_tensor_type as set_default_tensor_type
from ._ops.tensor_types import typename as typename
from ._ops.unary import abs as abs
from ._ops.unary import acos as acos
from ._ops.unary import acosh as acosh
from ._ops.unary import asin as asin
from ._ops.unary import asinh as asinh
from ._ops.unary import atan as atan
from ._ops.unary import atanh as atanh
from ._ops.unary import ceil as ceil
from ._ops.unary import cos as cos
from ._ops.unary import cosh as cosh
from ._ops.unary import deg2rad as deg2rad
from ._ops.unary import digamma as digamma
from ._ops.unary import erf as erf
from ._ops.unary import erfc as erfc
from ._ops.unary import erfinv as erfinv
from ._ops.unary import exp as exp
from ._ops.unary import exp2 as exp2
from ._ops.unary import expm1 as expm1
from ._ops.unary import floor as floor
from ._ops.unary import frac as frac
from ._ops.unary import frexp as frexp
from ._ops.unary import i0 as i0
from ._ops.unary import lgamma as lgamma
from ._ops.unary import log as log
from ._ops.unary import log10 as log10
from ._ops.unary import log1p as log1p
from ._ops.unary import log2 as log2
from ._ops.unary import logit as logit
from ._ops.unary import mvlgamma as mvlgamma
from ._ops.unary import nan_to_num as nan_to_num
from ._ops.unary import neg as neg
from ._ops.unary import polygamma as polygamma
from ._ops.unary import positive as positive
from ._ops.unary import rad2deg as rad2deg
from ._ops.unary import reciprocal as reciprocal
from ._ops.unary import round as round
from ._ops.unary import rsqrt as rsqrt
from ._ops.unary import sgn as sgn
from ._ops.unary import sigmoid as sigmoid
from ._ops.unary import sign as sign
from ._ops.unary import sin as sin
from ._ops.unary import sinc as sinc
from ._ops.unary import sinh as sinh
from ._ops.unary import sqrt as sqrt
from ._ops.unary import square as square
from ._ops.unary import tan as tan
from ._ops.unary import tanh as tanh
from ._ops.unary import trunc as trunc
from ._ops.version import TORCH_VERSION as TORCH_VERSION
from ._ops.weight_norms import _weight_norm as _weight_norm
from ._ops.weight_norms import norm_except_dim as norm_except_dim

ByteStorage: _Any
Event: _Any
GradScaler: _Any
Size: _Any
Stream: _Any
_C: _Any
__version__: _Any
_dynamo: _Any
_foreach_abs: _Any
_foreach_abs_: _Any
_foreach_acos: _Any
_foreach_acos_: _Any
_foreach_add: _Any
_foreach_add_: _Any
_foreach_addcdiv: _Any
_foreach_addcdiv_: _Any
_foreach_addcmul: _Any
_foreach_addcmul_: _Any
_foreach_asin: _Any
_foreach_asin_: _Any
_foreach_atan: _Any
_foreach_atan_: _Any
_foreach_ceil: _Any
_foreach_ceil_: _Any
_foreach_clamp_max: _Any
_foreach_clamp_max_: _Any
_foreach_clamp_min: _Any
_foreach_clamp_min_: _Any
_foreach_clone: _Any
_foreach_copy_: _Any
_foreach_cos: _Any
_foreach_cos_: _Any
_foreach_cosh: _Any
_foreach_cosh_: _Any
_foreach_div: _Any
_foreach_div_: _Any
_foreach_erf: _Any
_foreach_erf_: _Any
_foreach_erfc: _Any
_foreach_erfc_: _Any
_foreach_exp: _Any
_foreach_exp_: _Any
_foreach_expm1: _Any
_foreach_expm1_: _Any
_foreach_floor: _Any
_foreach_floor_: _Any
_foreach_frac: _Any
_foreach_frac_: _Any
_foreach_lerp: _Any
_foreach_lerp_: _Any
_foreach_lgamma: _Any
_foreach_lgamma_: _Any
_foreach_log: _Any
_foreach_log10: _Any
_foreach_log10_: _Any
_foreach_log1p: _Any
_foreach_log1p_: _Any
_foreach_log2: _Any
_foreach_log2_: _Any
_foreach_log_: _Any
_foreach_max: _Any
_foreach_maximum: _Any
_foreach_maximum_: _Any
_foreach_minimum: _Any
_foreach_minimum_: _Any
_foreach_mm: _Any
_foreach_mul: _Any
_foreach_mul_: _Any
_foreach_neg: _Any
_foreach_neg_: _Any
_foreach_norm: _Any
_foreach_pow: _Any
_foreach_pow_: _Any
_foreach_powsum: _Any
_foreach_reciprocal: _Any
_foreach_reciprocal_: _Any
_foreach_round: _Any
_foreach_round_: _Any
_foreach_rsqrt: _Any
_foreach_rsqrt_: _Any
_foreach_sigmoid: _Any
_foreach_sigmoid_: _Any
_foreach_sign: _Any
_foreach_sign_: _Any
_foreach_sin: _Any
_foreach_sin_: _Any
_foreach_sinh: _Any
_foreach_sinh_: _Any
_foreach_sqrt: _Any
_foreach_sqrt_: _Any
_foreach_sub: _Any
_foreach_sub_: _Any
_foreach_tan: _Any
_foreach_tan_: _Any
_foreach_tanh: _Any
_foreach_tanh_: _Any
_foreach_trunc: _Any
_foreach_trunc_: _Any
_foreach_zero_: _Any
_functorch: _Any
_inductor: _Any
_jit_internal: _Any
_logging: _Any
_sample_dirichlet: _Any
_segment_reduce: _Any
_shape_as_tensor: _Any
_six: _Any
_softmax_backward_data: _Any
_subclasses: _Any
_utils: _Any
abs_: _Any
absolute: _Any
absolute_: _Any
acos_: _Any
acosh_: _Any
adaptive_avg_pool1d: _Any
adaptive_max_pool1d: _Any
add_: _Any
addcdiv_: _Any
addcmul_: _Any
affine_grid_generator: _Any
alias_copy: _Any
alpha_dropout: _Any
ao: _Any
arccos: _Any
arccos_: _Any
arccosh: _Any
arccosh_: _Any
arcsin: _Any
arcsin_: _Any
arcsinh: _Any
arcsinh_: _Any
arctan: _Any
arctan2: _Any
arctan2_: _Any
arctan_: _Any
arctanh: _Any
arctanh_: _Any
argwhere: _Any
as_strided_copy: _Any
asin_: _Any
asinh_: _Any
atan2_: _Any
atan_: _Any
atanh_: _Any
autocast: _Any
avg_pool1d: _Any
batch_norm: _Any
bfloat16: _Any
bilinear: _Any
bitwise_and_: _Any
bitwise_left_shift_: _Any
bitwise_not_: _Any
bitwise_or_: _Any
bitwise_right_shift_: _Any
bitwise_xor_: _Any
bmm: _Any
bool: _Any
broadcast_to: _Any
cat: _Any
cdouble: _Any
ceil_: _Any
celu: _Any
celu_: _Any
cfloat: _Any
channel_shuffle: _Any
clamp_: _Any
clamp_max_: _Any
clamp_min_: _Any
clip: _Any
clip_: _Any
clone: _Any
compile: _Any
complex: _Any
complex128: _Any
complex64: _Any
concat: _Any
concatenate: _Any
configuration: _Any
conj_physical_: _Any
constant_pad_nd: _Any
conv1d: _Any
conv2d: _Any
conv3d: _Any
conv_tbc: _Any
conv_transpose1d: _Any
conv_transpose2d: _Any
conv_transpose3d: _Any
copysign_: _Any
cos_: _Any
cosh_: _Any
cumprod_: _Any
cumsum_: _Any
deg2rad_: _Any
detach: _Any
detach_: _Any
detach_copy: _Any
diag: _Any
diagflat: _Any
diagonal: _Any
diagonal_copy: _Any
digamma_: _Any
div_: _Any
divide: _Any
divide_: _Any
dot: _Any
double: _Any
dropout: _Any
dsmm: _Any
dtype: _Any
e: _Any
embedding: _Any
eq_: _Any
erf_: _Any
erfc_: _Any
erfinv_: _Any
exp2_: _Any
exp_: _Any
expand_copy: _Any
expm1_: _Any
feature_alpha_dropout: _Any
feature_dropout: _Any
fill_: _Any
finfo: _Any
fix: _Any
fix_: _Any
flatten: _Any
fliplr: _Any
flipud: _Any
float: _Any
float16: _Any
float32: _Any
float64: _Any
float8_e4m3fn: _Any
float8_e5m2: _Any
float_power_: _Any
floor_: _Any
floor_divide_: _Any
fmod_: _Any
frac_: _Any
from_numpy: _Any
fx: _Any
gather: _Any
gcd_: _Any
ge_: _Any
ger: _Any
get_autocast_cpu_dtype: _Any
get_autocast_dtype: _Any
get_autocast_gpu_dtype: _Any
get_default_device: _Any
get_device: _Any
get_device_module: _Any
greater: _Any
greater_: _Any
greater_equal: _Any
greater_equal_: _Any
grid_sampler: _Any
grid_sampler_2d: _Any
grid_sampler_3d: _Any
group_norm: _Any
gt_: _Any
half: _Any
hardshrink: _Any
has_cuda: _Any
heaviside_: _Any
hypot_: _Any
i0_: _Any
igamma_: _Any
igammac_: _Any
iinfo: _Any
index_add: _Any
index_select: _Any
inf: _Any
instance_norm: _Any
int: _Any
int16: _Any
int32: _Any
int64: _Any
int8: _Any
is_autocast_cpu_enabled: _Any
is_autocast_enabled: _Any
is_complex: _Any
is_floating_point: _Any
is_grad_enabled: _Any
is_signed: _Any
is_tensor: _Any
kron: _Any
layer_norm: _Any
lcm_: _Any
ldexp_: _Any
le_: _Any
lerp_: _Any
less: _Any
less_: _Any
less_equal: _Any
less_equal_: _Any
lgamma_: _Any
log10_: _Any
log1p_: _Any
log2_: _Any
log_: _Any
logical_and_: _Any
logical_not_: _Any
logical_or_: _Any
logical_xor_: _Any
logit_: _Any
long: _Any
lt_: _Any
masked_select: _Any
matmul: _Any
max_pool1d: _Any
max_pool1d_with_indices: _Any
max_pool2d: _Any
max_pool3d: _Any
methods: _Any
mm: _Any
moveaxis: _Any
movedim: _Any
mps: _Any
mul_: _Any
multiply: _Any
multiply_: _Any
mv: _Any
mvlgamma_: _Any
nan: _Any
nan_to_num_: _Any
native_channel_shuffle: _Any
ne_: _Any
neg_: _Any
negative: _Any
negative_: _Any
newaxis: _Any
nextafter_: _Any
nonzero: _Any
not_equal: _Any
not_equal_: _Any
npu: _Any
ops: _Any
outer: _Any
permute: _Any
permute_copy: _Any
pi: _Any
pixel_shuffle: _Any
pixel_unshuffle: _Any
polar: _Any
polygamma_: _Any
pow_: _Any
prelu: _Any
rad2deg_: _Any
ravel: _Any
reciprocal_: _Any
relu: _Any
relu_: _Any
remainder_: _Any
renorm_: _Any
replaced: _Any
reshape: _Any
rms_norm: _Any
roll: _Any
round_: _Any
row_stack: _Any
rrelu: _Any
rrelu_: _Any
rsqrt_: _Any
scatter: _Any
scatter_add: _Any
select_copy: _Any
selu: _Any
selu_: _Any
set_default_device: _Any
set_deterministic: _Any
sgn_: _Any
short: _Any
sigmoid_: _Any
sign_: _Any
sin_: _Any
sinc_: _Any
sinh_: _Any
slice_copy: _Any
split_copy: _Any
split_with_sizes_copy: _Any
spmm: _Any
sqrt_: _Any
square_: _Any
squeeze_copy: _Any
stack: _Any
sub_: _Any
subtract: _Any
subtract_: _Any
swapaxes: _Any
swapdims: _Any
sym_float: _Any
sym_int: _Any
sym_max: _Any
sym_min: _Any
t: _Any
t_copy: _Any
take: _Any
take_along_dim: _Any
tan_: _Any
tanh_: _Any
threshold: _Any
threshold_: _Any
to_dlpack: _Any
trace: _Any
transpose: _Any
transpose_copy: _Any
trapz: _Any
tril: _Any
triu: _Any
true_divide_: _Any
trunc_: _Any
types: _Any
uint32: _Any
uint64: _Any
uint8: _Any
unbind_copy: _Any
unflatten: _Any
unfold_copy: _Any
unsafe_chunk: _Any
unsqueeze: _Any
unsqueeze_copy: _Any
view_as_complex: _Any
view_as_complex_copy: _Any
view_as_real: _Any
view_as_real_copy: _Any
view_copy: _Any
vmap: _Any
xlogy_: _Any
xpu: _Any
zero_: _Any
