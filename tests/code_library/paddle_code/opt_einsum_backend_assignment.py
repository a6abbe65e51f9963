# A performance setting at module level.
import paddle_shims as shims
import paddle

shims.backends.opt_einsum.enabled = False
result = paddle.einsum("i,i", paddle.arange(3.0), paddle.arange(3.0))
