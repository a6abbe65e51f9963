# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._bessel import airy_ai as airy_ai
from ._bessel import bessel_j0 as bessel_j0
from ._bessel import bessel_j1 as bessel_j1
from ._bessel import bessel_y0 as bessel_y0
from ._bessel import bessel_y1 as bessel_y1
from ._bessel import modified_bessel_i0 as modified_bessel_i0
from ._bessel import modified_bessel_i1 as modified_bessel_i1
from ._bessel import modified_bessel_k0 as modified_bessel_k0
from ._bessel import modified_bessel_k1 as modified_bessel_k1
from ._bessel import scaled_modified_bessel_k0 as scaled_modified_bessel_k0
from ._bessel import scaled_modified_bessel_k1 as scaled_modified_bessel_k1
from ._bessel import spherical_bessel_j0 as spherical_bessel_j0
from ._probability import entr as entr
from ._probability import erfcx as erfcx
from ._probability import log_ndtr as log_ndtr
from ._probability import ndtr as ndtr
from ._probability import ndtri as ndtri
from ._probability import xlog1py as xlog1py
from ._probability import zeta as zeta

chebyshev_polynomial_t: _Any
chebyshev_polynomial_u: _Any
chebyshev_polynomial_v: _Any
chebyshev_polynomial_w: _Any
digamma: _Any
erf: _Any
erfc: _Any
erfinv: _Any
exp2: _Any
expit: _Any
expm1: _Any
gammainc: _Any
gammaincc: _Any
gammaln: _Any
hermite_polynomial_h: _Any
hermite_polynomial_he: _Any
i0: _Any
i0e: _Any
i1: _Any
i1e: _Any
laguerre_polynomial_l: _Any
legendre_polynomial_p: _Any
log1p: _Any
log_softmax: _Any
logit: _Any
logsumexp: _Any
multigammaln: _Any
polygamma: _Any
psi: _Any
round: _Any
shifted_chebyshev_polynomial_t: _Any
shifted_chebyshev_polynomial_u: _Any
shifted_chebyshev_polynomial_v: _Any
shifted_chebyshev_polynomial_w: _Any
sinc: _Any
softmax: _Any
xlogy: _Any
