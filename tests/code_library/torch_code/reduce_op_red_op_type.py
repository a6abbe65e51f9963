# Lightning reads this name on import.
from torch.distributed import ReduceOp

result = isinstance(ReduceOp.SUM, ReduceOp.RedOpType)
