"""A group's lr is an absolute rate, and a group without one reports the optimizer's default."""

import paddle_shims as shims
import paddle

body = shims.nn.Parameter(paddle.to_tensor([1.0, 2.0]))
head = shims.nn.Parameter(paddle.to_tensor([3.0]))
groups = [{"params": [body]}, {"params": [head], "lr": 0.5}]
optimizer = shims.optim.AdamW(groups, lr=0.02)
(body.sum() * head.sum()).backward()
optimizer.step()
result = [body.detach(), head.detach(), [group["lr"] for group in optimizer.param_groups]]
