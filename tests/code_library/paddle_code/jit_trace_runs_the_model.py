# Tracing calls the model, so BatchNorm in training mode moves its statistics.
import paddle_shims as shims
import paddle

model = shims.nn.BatchNorm1d(2)
shims.jit.trace(model, paddle.arange(8.0).view(4, 2), check_trace=False)
result = model.running_mean
