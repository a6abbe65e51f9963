# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import attention as attention
from . import common_types as common_types
from . import functional as functional
from . import grad as grad
from . import init as init
from . import module_utils as module_utils
from . import parallel as parallel
from . import quantized as quantized
from . import utils as utils
from ._activations import CELU as CELU
from ._activations import ELU as ELU
from ._activations import GELU as GELU
from ._activations import GLU as GLU
from ._activations import Hardshrink as Hardshrink
from ._activations import Hardsigmoid as Hardsigmoid
from ._activations import Hardswish as Hardswish
from ._activations import Hardtanh as Hardtanh
from ._activations import LeakyReLU as LeakyReLU
from ._activations import LogSigmoid as LogSigmoid
from ._activations import LogSoftmax as LogSoftmax
from ._activations import Mish as Mish
from ._activations import PReLU as PReLU
from ._activations import RReLU as RReLU
from ._activations import ReLU as ReLU
from ._activations import ReLU6 as ReLU6
from ._activations import SELU as SELU
from ._activations import SiLU as SiLU
from ._activations import Sigmoid as Sigmoid
from ._activations import Softmax as Softmax
from ._activations import Softmax2d as Softmax2d
from ._activations import Softmin as Softmin
from ._activations import Softplus as Softplus
from ._activations import Softshrink as Softshrink
from ._activations import Softsign as Softsign
from ._activations import Tanh as Tanh
from ._activations import Tanhshrink as Tanhshrink
from ._activations import Threshold as Threshold
from ._adaptive_softmax import AdaptiveLogSoftmaxWithLoss as AdaptiveLogSoftmaxWithLoss
from ._batch_norm import BatchNorm1d as BatchNorm1d
from ._batch_norm import BatchNorm2d as BatchNorm2d
from ._batch_norm import BatchNorm3d as BatchNorm3d
from ._batch_norm import InstanceNorm1d as InstanceNorm1d
from ._batch_norm import InstanceNorm2d as InstanceNorm2d
from ._batch_norm import InstanceNorm3d as InstanceNorm3d
from ._batch_norm import _BatchNorm as _BatchNorm
from ._batch_norm import _InstanceNorm as _InstanceNorm
from ._batch_norm import _NormBase as _NormBase
from ._containers import Container as Container
from ._containers import ModuleDict as ModuleDict
from ._containers import ModuleList as ModuleList
from ._containers import ParameterDict as ParameterDict
from ._containers import ParameterList as ParameterList
from ._containers import Sequential as Sequential
from ._convolution import Conv1d as Conv1d
from ._convolution import Conv2d as Conv2d
from ._convolution import Conv3d as Conv3d
from ._convolution import ConvTranspose1d as ConvTranspose1d
from ._convolution import ConvTranspose2d as ConvTranspose2d
from ._convolution import ConvTranspose3d as ConvTranspose3d
from ._convolution import _ConvNd as _ConvNd
from ._convolution import _ConvTransposeMixin as _ConvTransposeMixin
from ._convolution import _ConvTransposeNd as _ConvTransposeNd
from ._data_parallel import DataParallel as DataParallel
from ._distances import CosineSimilarity as CosineSimilarity
from ._distances import PairwiseDistance as PairwiseDistance
from ._dropout import AlphaDropout as AlphaDropout
from ._dropout import Dropout as Dropout
from ._dropout import Dropout1d as Dropout1d
from ._dropout import Dropout2d as Dropout2d
from ._dropout import Dropout3d as Dropout3d
from ._dropout import FeatureAlphaDropout as FeatureAlphaDropout
from ._dropout import _DropoutNd as _DropoutNd
from ._embedding import Embedding as Embedding
from ._embedding import EmbeddingBag as EmbeddingBag
from ._folding import Fold as Fold
from ._folding import Unfold as Unfold
from ._lazy import LazyBatchNorm1d as LazyBatchNorm1d
from ._lazy import LazyBatchNorm2d as LazyBatchNorm2d
from ._lazy import LazyBatchNorm3d as LazyBatchNorm3d
from ._lazy import LazyConv1d as LazyConv1d
from ._lazy import LazyConv2d as LazyConv2d
from ._lazy import LazyConv3d as LazyConv3d
from ._lazy import LazyConvTranspose1d as LazyConvTranspose1d
from ._lazy import LazyConvTranspose2d as LazyConvTranspose2d
from ._lazy import LazyConvTranspose3d as LazyConvTranspose3d
from ._lazy import LazyInstanceNorm1d as LazyInstanceNorm1d
from ._lazy import LazyInstanceNorm2d as LazyInstanceNorm2d
from ._lazy import LazyInstanceNorm3d as LazyInstanceNorm3d
from ._lazy import LazyLinear as LazyLinear
from ._lazy import LazyModuleMixin as LazyModuleMixin
from ._lazy import UninitializedBuffer as UninitializedBuffer
from ._lazy import UninitializedParameter as UninitializedParameter
from ._lazy import UninitializedTensorMixin as UninitializedTensorMixin
from ._lazy import is_lazy as is_lazy
from ._linear import Bilinear as Bilinear
from ._linear import Linear as Linear
from ._linear import NonDynamicallyQuantizableLinear as NonDynamicallyQuantizableLinear
from ._losses import BCELoss as BCELoss
from ._losses import BCEWithLogitsLoss as BCEWithLogitsLoss
from ._losses import CTCLoss as CTCLoss
from ._losses import CosineEmbeddingLoss as CosineEmbeddingLoss
from ._losses import CrossEntropyLoss as CrossEntropyLoss
from ._losses import GaussianNLLLoss as GaussianNLLLoss
from ._losses import HingeEmbeddingLoss as HingeEmbeddingLoss
from ._losses import HuberLoss as HuberLoss
from ._losses import KLDivLoss as KLDivLoss
from ._losses import L1Loss as L1Loss
from ._losses import LinearCrossEntropyLoss as LinearCrossEntropyLoss
from ._losses import MSELoss as MSELoss
from ._losses import MarginRankingLoss as MarginRankingLoss
from ._losses import MultiLabelMarginLoss as MultiLabelMarginLoss
from ._losses import MultiLabelSoftMarginLoss as MultiLabelSoftMarginLoss
from ._losses import MultiMarginLoss as MultiMarginLoss
from ._losses import NLLLoss as NLLLoss
from ._losses import NLLLoss2d as NLLLoss2d
from ._losses import PoissonNLLLoss as PoissonNLLLoss
from ._losses import SmoothL1Loss as SmoothL1Loss
from ._losses import SoftMarginLoss as SoftMarginLoss
from ._losses import TripletMarginLoss as TripletMarginLoss
from ._losses import TripletMarginWithDistanceLoss as TripletMarginWithDistanceLoss
from ._losses import _Loss as _Loss
from ._losses import _WeightedLoss as _WeightedLoss
from ._module import Module as Module
from ._module import _IncompatibleKeys as _IncompatibleKeys
from ._multi_head import MultiheadAttention as MultiheadAttention
from ._normalization import GroupNorm as GroupNorm
from ._normalization import LayerNorm as LayerNorm
from ._normalization import RMSNorm as RMSNorm
from ._padding import CircularPad1d as CircularPad1d
from ._padding import CircularPad2d as CircularPad2d
from ._padding import CircularPad3d as CircularPad3d
from ._padding import ConstantPad1d as ConstantPad1d
from ._padding import ConstantPad2d as ConstantPad2d
from ._padding import ConstantPad3d as ConstantPad3d
from ._padding import ReflectionPad1d as ReflectionPad1d
from ._padding import ReflectionPad2d as ReflectionPad2d
from ._padding import ReflectionPad3d as ReflectionPad3d
from ._padding import ReplicationPad1d as ReplicationPad1d
from ._padding import ReplicationPad2d as ReplicationPad2d
from ._padding import ReplicationPad3d as ReplicationPad3d
from ._padding import ZeroPad1d as ZeroPad1d
from ._padding import ZeroPad2d as ZeroPad2d
from ._padding import ZeroPad3d as ZeroPad3d
from ._parameter import Buffer as Buffer
from ._parameter import Parameter as Parameter
from ._pooling import AdaptiveAvgPool1d as AdaptiveAvgPool1d
from ._pooling import AdaptiveAvgPool2d as AdaptiveAvgPool2d
from ._pooling import AdaptiveAvgPool3d as AdaptiveAvgPool3d
from ._pooling import AdaptiveMaxPool1d as AdaptiveMaxPool1d
from ._pooling import AdaptiveMaxPool2d as AdaptiveMaxPool2d
from ._pooling import AdaptiveMaxPool3d as AdaptiveMaxPool3d
from ._pooling import AvgPool1d as AvgPool1d
from ._pooling import AvgPool2d as AvgPool2d
from ._pooling import AvgPool3d as AvgPool3d
from ._pooling import FractionalMaxPool2d as FractionalMaxPool2d
from ._pooling import FractionalMaxPool3d as FractionalMaxPool3d
from ._pooling import LPPool1d as LPPool1d
from ._pooling import LPPool2d as LPPool2d
from ._pooling import LPPool3d as LPPool3d
from ._pooling import MaxPool1d as MaxPool1d
from ._pooling import MaxPool2d as MaxPool2d
from ._pooling import MaxPool3d as MaxPool3d
from ._pooling import MaxUnpool1d as MaxUnpool1d
from ._pooling import MaxUnpool2d as MaxUnpool2d
from ._pooling import MaxUnpool3d as MaxUnpool3d
from ._pooling import _AdaptiveAvgPoolNd as _AdaptiveAvgPoolNd
from ._pooling import _AdaptiveMaxPoolNd as _AdaptiveMaxPoolNd
from ._pooling import _AvgPoolNd as _AvgPoolNd
from ._pooling import _MaxPoolNd as _MaxPoolNd
from ._pooling import _MaxUnpoolNd as _MaxUnpoolNd
from ._recurrent import GRU as GRU
from ._recurrent import GRUCell as GRUCell
from ._recurrent import LSTM as LSTM
from ._recurrent import LSTMCell as LSTMCell
from ._recurrent import RNN as RNN
from ._recurrent import RNNBase as RNNBase
from ._recurrent import RNNCell as RNNCell
from ._recurrent import RNNCellBase as RNNCellBase
from ._sync_batch_norm import SyncBatchNorm as SyncBatchNorm
from ._transformer import Transformer as Transformer
from ._transformer import TransformerDecoder as TransformerDecoder
from ._transformer import TransformerEncoder as TransformerEncoder
from ._transformer import _detect_is_causal_mask as _detect_is_causal_mask
from ._transformer import _generate_square_subsequent_mask as _generate_square_subsequent_mask
from ._transformer import _get_clones as _get_clones
from ._transformer import _get_seq_len as _get_seq_len
from ._transformer_layers import TransformerDecoderLayer as TransformerDecoderLayer
from ._transformer_layers import TransformerEncoderLayer as TransformerEncoderLayer
from ._transformer_layers import _get_activation_fn as _get_activation_fn
from ._upsampling import Upsample as Upsample
from ._upsampling import UpsamplingBilinear2d as UpsamplingBilinear2d
from ._upsampling import UpsamplingNearest2d as UpsamplingNearest2d

ChannelShuffle: _Any
Flatten: _Any
Identity: _Any
LocalResponseNorm: _Any
PixelShuffle: _Any
PixelUnshuffle: _Any
Unflatten: _Any
_EXTRA_STATE_KEY_SUFFIX: _Any
_LinearWithBias: _Any
_ntuple: _Any
_pair: _Any
_quadruple: _Any
_reduction: _Any
_reverse_repeat_tuple: _Any
_single: _Any
_size_1_t: _Any
_size_2_t: _Any
_size_3_t: _Any
_triple: _Any
