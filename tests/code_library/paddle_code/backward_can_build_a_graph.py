"""backward(create_graph=True) leaves gradients that can be differentiated again."""

import paddle_shims as shims
import paddle

shims.enable_second_derivatives()

point = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
shims.backward((point**3).sum(), create_graph=True)
direction = paddle.to_tensor([1.0, -1.0])
(curvature,) = shims.autograd.grad(shims.grad(point), point, grad_outputs=direction)
result = curvature
