"""The stable codes of diagnostics. T0xx: a file was not converted. T1xx: a place in a file is marked.

T2xx: something around the code is left to do. T3xx: a note, with nothing left to do.
docs/diagnostics.md lists them all.
"""

from enum import Enum

MARK = "TODO(torch2paddle):"


class Code(Enum):
    """Each code with its meaning."""

    T001 = "The file cannot be read as Python. It is copied unchanged."
    T002 = "The converter failed on this file. It is copied unchanged."
    T003 = "The file cannot be read or written."
    T004 = "The output holds a file that was changed by hand, or that the converter did not write. It is kept."
    T005 = "This link leads to Python code outside the project, which is not converted."
    T006 = "The file still holds torch code. Only --check and --diff report this."
    T101 = "This API has no conversion. It raises when reached."
    T102 = "An argument of this call has no conversion. The call raises when that argument is used."
    T103 = "The arguments fit no signature that the converter knows for this API."
    T104 = "This library is built on torch and cannot be converted. Its import stays as written."
    T105 = "A library that the shims replace is imported by a name in a string, which stays as written."
    T106 = "An attribute of torch is replaced, and not all converted code reads the replacement."
    T107 = "An earlier release marked this write through a view. The shims now follow it."
    T108 = "torch shares this memory with a numpy array, and Paddle does not: the write reaches one side only."
    T109 = "This class overrides torch's operators, and Paddle's do not call it."
    T110 = "A converted file holds torch code whose import is gone."
    T111 = "In a file with code of both frameworks, this could be either's. It stays, with Paddle's meaning."
    T201 = "A dependency on torch, or on its package index, has to be changed by hand."
    T202 = "A command starts torch's launcher."
    T203 = "A container image or an install command brings torch."
    T204 = "A configuration file names something of torch."
    T205 = "The shims may not get into the wheel of this package."
    T206 = "A notebook magic holds torch code, which stays as written."
    T207 = "A notebook in the form of Markdown holds torch code, which stays as written."
    T208 = "The project asks for a version of Python or of a package with which Paddle cannot be installed."
    T301 = "torch from a package index can use a GPU, and the Paddle that replaces it cannot."
    T302 = "This file does not mention torch, and cannot be read as Python. It is copied unchanged."
    T303 = "With --plain, this use needs the shims."
    T304 = "With --plain, the project differs from torch in this way."
