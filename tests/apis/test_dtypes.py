from support.cases import case, table

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
EVERY_DTYPE = f"dtypes = [{', '.join(f'torch.{name}' for name in DTYPES.split())}]\n"
FORMATS = ["contiguous_format", "legacy_contiguous_format", "preserve_format", "channels_last"]

test_dtypes = table(
    *(case(f"torch.{name}", f"torch.tensor([0, 1], dtype=torch.{name})") for name in DTYPES.split()),
    *(case(f"torch.{name}", f"array([0.3]).to(torch.{name}).float()") for name in ("float8_e4m3fn", "float8_e5m2")),
    *(case(f"torch.{name}", f"torch.{name}, ints(1).dtype == torch.{name}") for name in ("uint32", "uint64")),
    case("torch.complex32", "torch.chalf", expect_mark="T101"),
    case(
        "torch.dtype",
        EVERY_DTYPE
        + "[(isinstance(d, torch.dtype), d.is_floating_point, d.is_complex, d.is_signed, d.itemsize) for d in dtypes]",
    ),
    case("torch.finfo", "f = torch.finfo(torch.float16); f.eps, f.max, f.min, f.tiny, f.bits"),
    case("torch.finfo", "torch.finfo().bits, torch.finfo(float).bits", forms=False),
    case("torch.iinfo", "torch.iinfo(int).max, torch.iinfo(torch.int8).min"),
    case("torch.get_default_dtype", "floats(1).dtype == torch.get_default_dtype()", plain="paddle.get_default_dtype"),
    case(
        "torch.set_default_dtype",
        """
        torch.set_default_dtype(torch.float64)
        i = torch.arange(1, 4)
        operators = i / 3, 2 / i, i / i.flip(0), i * 0.1, 0.1 - i, i % 0.7, i**0.3, (i > 1) * 0.1, i + 1, i.float() / 4
        operators, i.sqrt(), torch.log(i), i.sigmoid(), torch.div(i, 3), i.clamp(min=1.1), torch.special.erf(i)
        """,
        rtol=1e-6,
    ),
    case("torch.set_default_dtype", "torch.set_default_dtype(torch.float64); torch.ones(1), torch.Tensor([1])"),
    case("torch.promote_types", EVERY_DTYPE + "[torch.promote_types(a, b) for a in dtypes for b in dtypes]"),
    case("torch.can_cast", EVERY_DTYPE + "[torch.can_cast(a, b) for a in dtypes for b in dtypes]"),
    case("torch.result_type", "torch.result_type(ints(2), 1.5), torch.result_type(floats(2), floats(dtype='float64'))"),
    case("torch.is_floating_point", "torch.is_floating_point(floats(1)), torch.is_floating_point(ints(1))"),
    case("torch.is_complex", "torch.is_complex(floats(1, dtype='complex64'))"),
    case("torch.Tensor.is_floating_point", "floats(1, dtype='bfloat16').is_floating_point()"),
    case("torch.Tensor.is_complex", "floats(1).is_complex()"),
    case("torch.Tensor.is_signed", "ints(1).is_signed(), bools(1).is_signed()"),
    case("torch.Tensor.dtype", "ints(1).dtype"),
)

test_layouts = table(
    case("torch.Tensor.layout", "floats(1).layout == torch.strided"),
    case("torch.layout", "isinstance(floats(1).layout, torch.layout)"),
    case("torch.memory_format", "isinstance(torch.channels_last, torch.memory_format)"),
    *(
        case(f"torch.{name}", f"str(torch.{name}), floats(1).layout == torch.{name}")
        for name in ("strided", "sparse_coo", "sparse_csr")
    ),
    *(case(f"torch.{name}", f"floats(1, 2, 2, 2).clone(memory_format=torch.{name})") for name in FORMATS),
    case("torch.channels_last_3d", "floats(1, 2, 2, 1, 2).to(memory_format=torch.channels_last_3d)"),
)
