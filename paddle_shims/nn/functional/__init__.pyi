# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._activations import celu as celu
from ._activations import celu_ as celu_
from ._activations import elu as elu
from ._activations import elu_ as elu_
from ._activations import gumbel_softmax as gumbel_softmax
from ._activations import hardshrink as hardshrink
from ._activations import hardsigmoid as hardsigmoid
from ._activations import hardswish as hardswish
from ._activations import hardtanh as hardtanh
from ._activations import hardtanh_ as hardtanh_
from ._activations import leaky_relu as leaky_relu
from ._activations import leaky_relu_ as leaky_relu_
from ._activations import log_softmax as log_softmax
from ._activations import mish as mish
from ._activations import relu as relu
from ._activations import relu6 as relu6
from ._activations import relu_ as relu_
from ._activations import rrelu as rrelu
from ._activations import rrelu_ as rrelu_
from ._activations import selu as selu
from ._activations import selu_ as selu_
from ._activations import silu as silu
from ._activations import softmax as softmax
from ._activations import softmin as softmin
from ._activations import softplus as softplus
from ._activations import threshold as threshold
from ._activations import threshold_ as threshold_
from ._attention import scaled_dot_product_attention as scaled_dot_product_attention
from ._average_pooling import avg_pool1d as avg_pool1d
from ._average_pooling import avg_pool2d as avg_pool2d
from ._average_pooling import avg_pool3d as avg_pool3d
from ._average_pooling import lp_pool1d as lp_pool1d
from ._average_pooling import lp_pool2d as lp_pool2d
from ._average_pooling import lp_pool3d as lp_pool3d
from ._class_losses import cross_entropy as cross_entropy
from ._class_losses import linear_cross_entropy as linear_cross_entropy
from ._class_losses import multi_margin_loss as multi_margin_loss
from ._class_losses import multilabel_margin_loss as multilabel_margin_loss
from ._class_losses import multilabel_soft_margin_loss as multilabel_soft_margin_loss
from ._class_losses import nll_loss as nll_loss
from ._convolution import conv1d as conv1d
from ._convolution import conv2d as conv2d
from ._convolution import conv3d as conv3d
from ._convolution import conv_tbc as conv_tbc
from ._convolution import conv_transpose1d as conv_transpose1d
from ._convolution import conv_transpose2d as conv_transpose2d
from ._convolution import conv_transpose3d as conv_transpose3d
from ._ctc import ctc_loss as ctc_loss
from ._distances import cosine_similarity as cosine_similarity
from ._distances import normalize as normalize
from ._distances import pairwise_distance as pairwise_distance
from ._distances import pdist as pdist
from ._dropout import alpha_dropout as alpha_dropout
from ._dropout import dropout as dropout
from ._dropout import dropout1d as dropout1d
from ._dropout import dropout2d as dropout2d
from ._dropout import dropout3d as dropout3d
from ._dropout import feature_alpha_dropout as feature_alpha_dropout
from ._elementwise_losses import binary_cross_entropy as binary_cross_entropy
from ._elementwise_losses import binary_cross_entropy_with_logits as binary_cross_entropy_with_logits
from ._elementwise_losses import gaussian_nll_loss as gaussian_nll_loss
from ._elementwise_losses import huber_loss as huber_loss
from ._elementwise_losses import kl_div as kl_div
from ._elementwise_losses import l1_loss as l1_loss
from ._elementwise_losses import mse_loss as mse_loss
from ._elementwise_losses import poisson_nll_loss as poisson_nll_loss
from ._elementwise_losses import smooth_l1_loss as smooth_l1_loss
from ._elementwise_losses import soft_margin_loss as soft_margin_loss
from ._embedding import embedding as embedding
from ._embedding import embedding_bag as embedding_bag
from ._grids import affine_grid as affine_grid
from ._grids import grid_sample as grid_sample
from ._interpolation import interpolate as interpolate
from ._interpolation import upsample as upsample
from ._interpolation import upsample_bilinear as upsample_bilinear
from ._interpolation import upsample_nearest as upsample_nearest
from ._linear import bilinear as bilinear
from ._linear import linear as linear
from ._max_pooling import adaptive_max_pool1d as adaptive_max_pool1d
from ._max_pooling import adaptive_max_pool1d_with_indices as adaptive_max_pool1d_with_indices
from ._max_pooling import adaptive_max_pool2d as adaptive_max_pool2d
from ._max_pooling import adaptive_max_pool2d_with_indices as adaptive_max_pool2d_with_indices
from ._max_pooling import adaptive_max_pool3d as adaptive_max_pool3d
from ._max_pooling import adaptive_max_pool3d_with_indices as adaptive_max_pool3d_with_indices
from ._max_pooling import fractional_max_pool2d as fractional_max_pool2d
from ._max_pooling import fractional_max_pool2d_with_indices as fractional_max_pool2d_with_indices
from ._max_pooling import fractional_max_pool3d as fractional_max_pool3d
from ._max_pooling import fractional_max_pool3d_with_indices as fractional_max_pool3d_with_indices
from ._max_pooling import max_pool1d as max_pool1d
from ._max_pooling import max_pool1d_with_indices as max_pool1d_with_indices
from ._max_pooling import max_pool2d as max_pool2d
from ._max_pooling import max_pool2d_with_indices as max_pool2d_with_indices
from ._max_pooling import max_pool3d as max_pool3d
from ._max_pooling import max_pool3d_with_indices as max_pool3d_with_indices
from ._max_pooling import max_unpool1d as max_unpool1d
from ._max_pooling import max_unpool2d as max_unpool2d
from ._max_pooling import max_unpool3d as max_unpool3d
from ._multi_head import _canonical_mask as _canonical_mask
from ._multi_head import _in_projection as _in_projection
from ._multi_head import _in_projection_packed as _in_projection_packed
from ._multi_head import _none_or_dtype as _none_or_dtype
from ._multi_head import multi_head_attention_forward as multi_head_attention_forward
from ._normalization import batch_norm as batch_norm
from ._normalization import group_norm as group_norm
from ._normalization import instance_norm as instance_norm
from ._normalization import layer_norm as layer_norm
from ._normalization import local_response_norm as local_response_norm
from ._normalization import rms_norm as rms_norm
from ._padding import pad as pad
from ._ranking_losses import cosine_embedding_loss as cosine_embedding_loss
from ._ranking_losses import hinge_embedding_loss as hinge_embedding_loss
from ._ranking_losses import margin_ranking_loss as margin_ranking_loss
from ._ranking_losses import triplet_margin_loss as triplet_margin_loss
from ._ranking_losses import triplet_margin_with_distance_loss as triplet_margin_with_distance_loss

_list_with_default: _Any
_pair: _Any
_single: _Any
_triple: _Any
adaptive_avg_pool1d: _Any
adaptive_avg_pool2d: _Any
adaptive_avg_pool3d: _Any
channel_shuffle: _Any
fold: _Any
gelu: _Any
glu: _Any
logsigmoid: _Any
native_channel_shuffle: _Any
one_hot: _Any
pixel_shuffle: _Any
pixel_unshuffle: _Any
prelu: _Any
sigmoid: _Any
softshrink: _Any
softsign: _Any
tanh: _Any
tanhshrink: _Any
unfold: _Any
