# A compiler setting at module level.
import paddle_shims as shims
import paddle

shims.compiler.functorch_config.enable_autograd_cache = True
result = paddle.arange(3.0)
