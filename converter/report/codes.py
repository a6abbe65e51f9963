"""The stable codes of diagnostics. T0xx: a file was not converted. T1xx: a place in a file is marked."""

from enum import Enum

MARK = "TODO(torch2paddle):"


class Code(Enum):
    """Each code with its meaning."""

    T001 = "The file cannot be read as Python. It is copied unchanged."
    T002 = "The converter failed on this file. It is copied unchanged."
    T003 = "The file cannot be read or written."
    T101 = "This API has no conversion. It raises when reached."
    T102 = "An argument of this call has no conversion. The call raises when that argument is used."
    T103 = "The arguments fit no signature that the converter knows for this API."
    T104 = "This library is built on torch. Its import stays as written."
    T105 = "torch is imported by a name in a string, which the converter leaves as written."
    T106 = "An attribute of torch is replaced, and converted code does not read the replacement."
    T107 = "Paddle does not track the gradient of a write through a view."
