# Lightning reads this name on import.
from paddle_shims.distributed import ReduceOp

result = isinstance(ReduceOp.SUM, ReduceOp)
