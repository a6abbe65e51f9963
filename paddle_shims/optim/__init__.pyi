# Written by tools/write_shim_stubs.py.

from . import lr_scheduler as lr_scheduler
from . import swa_utils as swa_utils
from ._adam import Adam as Adam
from ._adam import AdamW as AdamW
from ._adam import Adamax as Adamax
from ._adam import NAdam as NAdam
from ._adam import RAdam as RAdam
from ._adam import SparseAdam as SparseAdam
from ._adaptive import Adadelta as Adadelta
from ._adaptive import Adagrad as Adagrad
from ._adaptive import RMSprop as RMSprop
from ._lbfgs import LBFGS as LBFGS
from ._matrices import Adafactor as Adafactor
from ._matrices import Muon as Muon
from ._optimizer import Optimizer as Optimizer
from ._optimizer import ParamsT as ParamsT
from ._optimizer import StateDict as StateDict
from ._optimizer import register_optimizer_step_post_hook as register_optimizer_step_post_hook
from ._optimizer import register_optimizer_step_pre_hook as register_optimizer_step_pre_hook
from ._optimizer import required as required
from ._sgd import ASGD as ASGD
from ._sgd import Rprop as Rprop
from ._sgd import SGD as SGD
from ._subclassing import _default_to_fused_or_foreach as _default_to_fused_or_foreach
from ._subclassing import _use_grad_for_differentiable as _use_grad_for_differentiable
