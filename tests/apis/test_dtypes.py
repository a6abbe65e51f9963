from support.cases import case, table

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"

test_api = table(*(case(f"torch.{name}", f"torch.tensor([0, 1], dtype=torch.{name})") for name in DTYPES.split()))
