"""The commonest calls, taken straight to their kernels. A shortcut gives what the patches beneath it would."""

from . import creation as creation
from . import dtypes as dtypes
from . import maths as maths
from . import operators as operators
from . import shapes as shapes
from . import values as values
from . import writes as writes
