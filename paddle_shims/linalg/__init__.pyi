# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._least_squares import lstsq as lstsq
from ._least_squares import matrix_rank as matrix_rank
from ._least_squares import pinv as pinv
from ._lu import det as det
from ._lu import inv as inv
from ._lu import inv_ex as inv_ex
from ._lu import lu as lu
from ._lu import lu_factor as lu_factor
from ._lu import lu_factor_ex as lu_factor_ex
from ._lu import lu_solve as lu_solve
from ._lu import slogdet as slogdet
from ._lu import solve as solve
from ._lu import solve_ex as solve_ex
from ._lu import tensorinv as tensorinv
from ._lu import tensorsolve as tensorsolve
from ._matrices import LinAlgError as LinAlgError
from ._norms import cond as cond
from ._norms import matrix_norm as matrix_norm
from ._norms import norm as norm
from ._norms import vector_norm as vector_norm
from ._orthogonal import householder_product as householder_product
from ._orthogonal import qr as qr
from ._products import cross as cross
from ._products import matrix_exp as matrix_exp
from ._products import matrix_power as matrix_power
from ._products import multi_dot as multi_dot
from ._products import vander as vander
from ._spectral import eig as eig
from ._spectral import eigh as eigh
from ._spectral import eigvals as eigvals
from ._spectral import eigvalsh as eigvalsh
from ._spectral import svd as svd
from ._spectral import svdvals as svdvals
from ._triangular import cholesky as cholesky
from ._triangular import cholesky_ex as cholesky_ex
from ._triangular import solve_triangular as solve_triangular

diagonal: _Any
matmul: _Any
vecdot: _Any
