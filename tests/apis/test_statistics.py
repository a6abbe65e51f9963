from support.cases import case, table
from support.families import NUMBERS, family, on_dtypes

WITH_NAN = "leaf([[1.0, np.nan, 3.0, 0.0, np.nan], [2.0, 1.0, 0.5, 4.0, 7.0]])"
METHODS = ("linear", "lower", "higher", "nearest", "midpoint")

test_api = table(
    *family("kthvalue", "floats(3, 5)", "2, 1, True", plain="paddle.kthvalue"),
    *family("median", "floats(3, 4)", "1, True", plain="paddle.median"),
    *family("nanmedian", WITH_NAN, "1"),
    *family("mode", "leaf([[2.0, 1.0, 2.0, 1.0, 3.0], [5.0, 5.0, 0.0, 5.0, 0.0]])", "1, True", plain="paddle.mode"),
    *family("quantile", "floats(3, 5)", "array([0.1, 0.7]), 1, True"),
    *family("nanquantile", WITH_NAN, "0.4, 1"),
    case("torch.median", f"torch.median(leaf([1.0, 2.0, 2.0, 5.0])), torch.median({WITH_NAN}, 1)"),
    case("torch.quantile", f"[torch.quantile(floats(6), 0.3, interpolation=way) for way in {METHODS}]", forms=False),
    case("torch.quantile", f"torch.quantile({WITH_NAN}, array([0.5]), 1)", grad=False, plain="paddle.quantile"),
    case("torch.quantile", "torch.quantile(floats(3), 1.5)", expect_error=True),
    *family("cov", "floats(3, 5)", "correction=2, fweights=ints(5, low=1), aweights=floats(5, low=0.5)"),
    *family("corrcoef", "floats(3, 5)"),
    on_dtypes("torch.median", "(torch.median(x), x.median(1), x.mode(), x.kthvalue(2))", NUMBERS),
)

test_histograms = table(
    *family("bincount", "ints(9)", "floats(9, grad=False), 12"),
    *family("histc", "floats(30, grad=False)", "4, -1, 1"),
    *family("histogram", "floats(30, grad=False)", "4, range=(-1.0, 1.5), density=True", plain="paddle.histogram"),
    case("torch.bincount", "torch.bincount(ints(9, dtype='uint8'), ints(9))", plain="paddle.bincount"),
    case("torch.bincount", "torch.bincount(array([-1]))", expect_error=True),
    case("torch.histc", "torch.histc(array([2.0, 2.0]), 3)"),
    case("torch.histogram", "torch.histogram(array([0.0, 1, 2, 3]), array([0.0, 1, 3]), weight=array([1.0, 2, 3, 4]))"),
    case("torch.histogramdd", "torch.histogramdd(floats(20, 2, grad=False), [2, 3], density=True)"),
)
