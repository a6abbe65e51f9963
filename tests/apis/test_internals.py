"""Names that torch does not document, but that real projects use."""

from support.cases import case, table
from support.sides import on_paddle

PARTS = "parts = [floats(2, 3), floats(1), floats(4)]\n"
EXTRA_STATE = """
class Own(nn.Module):
    def get_extra_state(self):
        return {"step": self.step}
    def set_extra_state(self, state):
        self.step = state["step"]
a, b = Own(), Own()
a.step = 3
b.load_state_dict(a.state_dict())
a.set_extra_state({"step": 4})
a.get_extra_state(), b.state_dict()
"""
DOUBLING = """
class Own(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x * 2
    @staticmethod
    def backward(ctx, gradient):
        return gradient * {}
torch.autograd.gradcheck(Own.apply, (floats(3, dtype="float64"),), {})
"""
DTYPES = (
    "bool uint8 int8 int16 int32 int64 long float16 bfloat16 float32 float64 double cfloat complex128 float8_e4m3fn"
)

LISTED = """
from torch import optim
norms = {name for name, value in nn.__dict__.items() if "Norm" in name and name[0] != "_"}
optimizers = [name for name, value in vars(optim).items() if isinstance(value, type) and name[0] != "_"]
layer = nn.__dict__["GELU"](), vars(F)["relu"], torch.__dict__["cat"]
assert isinstance(layer[0], nn.GELU)
sorted(norms), sorted(optimizers), {"ReLU", "Linear"} <= set(dir(nn)), layer[0](layer[1](layer[2]([floats(2)])))
"""

OWN_STEP = """
from torch.optim.optimizer import _use_grad_for_differentiable
class Own(torch.optim.Optimizer):
    @_use_grad_for_differentiable
    def step(self):
        return torch.is_grad_enabled()
[Own([floats(1).detach()], {"differentiable": mode}).step() for mode in (False, True)]
"""

COLLATED = """
parts = [floats(2, 3, grad=False), floats(2, 3, grad=False)]
storages = parts[0].storage()._new_shared(12), parts[0].untyped_storage()._new_shared(48, device=parts[0].device)
[torch.stack(parts, out=parts[0].new(storage).resize_(2, 2, 3)) for storage in storages]
"""


def test_a_marked_operator_can_be_a_key_but_not_be_called():
    code = """
        import paddle_shims
        aten = paddle_shims.unsupported("torch.ops.aten")
        try:
            aten._to_copy.default(1)
        except NotImplementedError as error:
            result = {aten.clone.default: str(error).split()[0]}[aten.clone.default]
    """
    assert on_paddle(code) == "torch.ops.aten._to_copy.default"


test_api = table(
    case("torch.Tensor.untyped_storage", COLLATED, forms=False),
    case("torch.__config__.show", "'USE_MKL=' in torch.__config__.show()"),
    *(
        case("torch.segment_reduce", f"torch.segment_reduce(floats(5, 2), '{way}', {runs})")
        for way, runs in (
            ("sum", "lengths=array([2, 0, 3])"),
            ("mean", "offsets=array([0, 2, 2, 5]), initial=0"),
            ("max", "offsets=array([1, 2, 2, 4])"),
            ("prod", "lengths=array([2, 3])"),
        )
    ),
    case("torch._convert_indices_from_coo_to_csr", "torch._convert_indices_from_coo_to_csr(array([0, 0, 2]), 4)"),
    case(
        "torch._convert_indices_from_csr_to_coo",
        "torch._convert_indices_from_csr_to_coo(array([0, 2, 2, 3]), array([1, 2, 0]), transpose=True)",
    ),
    case("torch.Tensor._coalesced_", "torch.eye(2).to_sparse()._coalesced_(False).is_coalesced()"),
    *(
        case(f"torch.{name}", f"torch.{name}()")
        for name in (
            "_C._are_functorch_transforms_active",
            "_C._functorch.get_interpreter_stack",
            "_C._len_torch_dispatch_stack",
            "_dynamo.is_dynamo_supported",
        )
    ),
    case("torch._C._functorch.is_batchedtensor", "torch._C._functorch.is_batchedtensor(floats(2))"),
    case("torch.autograd.forward_ad.unpack_dual", "torch.autograd.forward_ad.unpack_dual(floats(2))"),
    case("torch.hub.HASH_REGEX", "torch.hub.HASH_REGEX.search('net-0af3.pth').group(1)"),
    case("torch.hub.urlparse", "torch.hub.urlparse('file:///a/b.pth').path"),
    case(
        "torch.optim.optimizer._default_to_fused_or_foreach",
        "from torch.optim.optimizer import _default_to_fused_or_foreach as chosen\nchosen([floats(1)], False)",
    ),
    case("torch.optim.optimizer._use_grad_for_differentiable", OWN_STEP, forms=False),
    case("torch.nn.GELU", LISTED, forms=False),
    case("torch.nn.GELU", "nn.__dict__['Lineal']", expect_mark="T101"),
    case("torch._utils._flatten_dense_tensors", f"{PARTS}torch._utils._flatten_dense_tensors(parts)"),
    case(
        "torch._utils._unflatten_dense_tensors",
        f"{PARTS}list(torch._utils._unflatten_dense_tensors(floats(11), parts))",
    ),
    case("torch._utils._take_tensors", f"{PARTS}list(torch._utils._take_tensors([ints(2), *parts, ints(1)], 28))"),
    case("torch.ByteStorage.from_buffer", "torch.ByteTensor(torch.ByteStorage.from_buffer(b'text'))"),
    case(
        "torch.onnx.operators.shape_as_tensor",
        "import torch.onnx.operators\ntorch.onnx.operators.shape_as_tensor(ints(2, 3))",
        forms=False,
    ),
    case(
        "torch.onnx.operators.reshape_from_tensor_shape",
        "import torch.onnx.operators\ntorch.onnx.operators.reshape_from_tensor_shape(floats(2, 3), array([3, -1]))",
        forms=False,
    ),
    case("torch.ao.quantization.QuantStub", "torch.quantization.QuantStub()(floats(2))"),
    case("torch.ao.quantization.DeQuantStub", "torch.ao.quantization.DeQuantStub()(floats(2))"),
    case(
        "torch.nn.modules.pooling._MaxUnpoolNd",
        "[isinstance(m, nn.modules.pooling._MaxUnpoolNd) for m in (nn.MaxUnpool2d(2), nn.MaxPool2d(2))]",
    ),
    case("torch.nn.modules.module._IncompatibleKeys", "nn.modules.module._IncompatibleKeys(['a'], []).missing_keys"),
    case("torch.nn.Module.get_extra_state", EXTRA_STATE),
    case("torch.nn.Module.set_extra_state", EXTRA_STATE),
    case("torch.Tensor.__rdiv__", "(ints(3) + 1).__rdiv__(ints(3))"),
    case(
        "torch.utils.hooks.RemovableHandle",
        """
        from collections import OrderedDict
        from torch.utils.hooks import RemovableHandle
        hooks = OrderedDict()
        handles = RemovableHandle(hooks), nn.ReLU().register_forward_hook(print), floats(1).register_hook(print)
        hooks[handles[0].id] = print
        handles[0].remove()
        len(hooks), [isinstance(handle, RemovableHandle) for handle in (*handles, 1)]
        """,
    ),
    case("torch.types.Number", "[isinstance(value, torch.types.Number) for value in (1, 1.5, ints(1))]"),
    case("torch.types.Device", "[isinstance(value, torch.types.Device) for value in (None, ints(1).device, 1.5)]"),
    case("torch.types._size", "import typing\nlist[int] in typing.get_args(torch.types._size)"),
    case("torch.types._dtype", "isinstance(ints(1).dtype, torch.types._dtype)"),
    case("torch.get_autocast_cpu_dtype", "torch.get_autocast_cpu_dtype()"),
    case("torch.accelerator.device_index", "with torch.accelerator.device_index(None):\n    x = floats(1)\nx"),
    case(
        "torch.distributed.get_default_backend_for_device",
        "[torch.distributed.get_default_backend_for_device(kind) for kind in (torch.device('cpu'), 'cuda')]",
    ),
    case("torch.jit.script", "scripted = torch.jit.script(nn.ReLU())\nscripted.code", expect_mark="T101"),
    case("torch.jit.trace", "torch.jit.trace(nn.ReLU(), floats(1)).graph", expect_mark="T101"),
    case("torch.sym_int", "torch.sym_int(2.5)"),
    case("torch.sym_float", "torch.sym_float(2)"),
    case("torch.int32", "torch.torch.int32, torch.sparse.torch.eye(2), F.torch.ones(1)"),
    case("torch.float32", f"[{', '.join(f'torch.{name}.itemsize' for name in DTYPES.split())}]"),
    case("torch.autograd._is_checkpoint_valid", "torch.autograd._is_checkpoint_valid()"),
    case("torch.autograd.gradcheck", DOUBLING.format(2, "eps=1e-5"), grad=False),
    case("torch.autograd.gradcheck", DOUBLING.format(3, "raise_exception=False"), grad=False, forms=False),
    case("torch.autograd.gradcheck", DOUBLING.format(3, ""), expect_error=True),
    case(
        "torch.autograd.gradcheck",
        "net = seeded(nn.Linear(2, 2)).double()\nx = floats(2, dtype='float64')\n"
        "torch.autograd.gradcheck(lambda x, weight: net(x).tanh(), (x, net.weight))",
        grad=False,
    ),
)
