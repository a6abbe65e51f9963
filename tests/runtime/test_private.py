"""One test for each part of Paddle that `paddle_shims/_private.py` names. They tell what a new release has changed."""

import ast

import pytest
from support.sides import on_plain_paddle
from torch2paddle.shim_sources import SHIM_SOURCES

SETUP = """
import sys, types, weakref
from paddle_shims._private import *
x, leaf = paddle.arange(6.0).reshape([2, 3]), paddle.ones([2]).requires_grad_()
y, log = leaf * 2, []
def in_graph(function):
    paddle.jit.to_static(function, full_graph=True)(x)
    return log
"""
TWICE = """
class Twice(paddle.autograd.PyLayer):
    forward = staticmethod(lambda ctx, x: (log.append(ctx), x * 2)[1])
    backward = staticmethod(lambda ctx, gradient: gradient * 2)
z = Twice.apply(leaf)
"""
PROGRAM = """
layer = nn.Linear(3, 2)
program, inputs, outputs, held = static_program(layer.forward, [paddle.static.InputSpec([None, 3], name="x")])
"""
SAVED = f"""{PROGRAM}
import tempfile
with tempfile.TemporaryDirectory() as folder:
    save_program(folder + "/net", program, inputs, outputs, dict(w0=held[0], w1=held[1]))
    loaded = paddle.jit.load(folder + "/net")
"""
HOLDS = {
    "kernels": "kernels.scale(x, 2.0, 0.0, True).tolist() == (x * 2).tolist()",
    "eager_kernels": """
x_by_weight = eager_kernels.linear_v2(x, x, leaf, True).tolist() == [[6, 15], [15, 51]]
x_by_weight and type(eager_kernels.add) is types.BuiltinFunctionType""",
    "address": "address(x[1]) == address(x) + 12",
    "holds_dense_memory": "is_held = holds_dense_memory(x) and not holds_dense_memory(x.to_sparse_coo(2))\n"
    "x._clear_data()\nis_held and not holds_dense_memory(x)",
    "count_write": "row = x[1]\ncount_write(row)\nx.inplace_version == row.inplace_version == 1",
    "copy_as_array": "copy_as_array(x.T[1:]).tolist() == [[1, 4], [2, 5]] and copy_as_array(x).flags.writeable",
    "first_element": "first_element(x.T[2, 1]).item() == 5",
    "on_same_memory": "z = on_same_memory(x[1])\nkernels.fill_(z, 7.0)\n"
    "x[1].tolist() == [7] * 3 and x.inplace_version == 0 and on_same_memory(y).stop_gradient",
    "CallableSize": "size = int.__new__(CallableSize, 6)\nsize.as_shape = [2, 3]\n"
    "size() == [2, 3] and vars(size).keys() == vars(CallableSize([2, 3])).keys()",
    "read_row": "z = read_row(x.T, 2, 0)\nkernels.fill_(z, 7.0)\n"
    "x[:, 2].tolist() == [7, 7] and x.inplace_version == 1 and read_row(z, 1, 0).shape == []",
    "set_grad_enabled": "set_grad_enabled(False)\nz = leaf * 2\nset_grad_enabled(True)\nz.stop_gradient",
    "is_grad_enabled": "is_grad_enabled() and not paddle.no_grad()(lambda: is_grad_enabled())()",
    "VIEW_KERNELS": """
strided = {name for name, keys in core._get_registered_phi_kernels("function").items() if "STRIDED" in str(keys)}
# `split` has such kernels, which a flag turns on. The rest are other names of kernels that are listed.
others = {"split_strided", "split_with_num_strided", "strided_slice_raw"}
others |= {"squeeze_with_xshape", "unsqueeze_with_xshape"}
copies = not shares_memory(paddle.split(x, 2)[0], x)
copies and {name for name in strided if "_grad" not in name} - others <= {*VIEW_KERNELS}""",
    "strong_wolfe": """
def probe(origin, length, direction):
    return float((origin + length * direction) ** 2), 2 * (origin + length * direction)
one = paddle.ones([1])
strong_wolfe(probe, one, 1.0, -one, 1.0, 2 * one, -2 * one[0], max_ls=5)[0] == 0""",
    "kernel_types": "(True, 'float64') in kernel_types('relu') and (True, 'int64') not in kernel_types('relu')",
    "shares_memory": "shares_memory(x[1], x) and not shares_memory(x + 0, x)",
    "shares_body": "shares_body(detached(x), x) and not shares_body(x[0], x)",
    "memory_size": "memory_size(x[0]) >= 24",
    "has_memory": "has_memory(x) and not has_memory(paddle.Tensor())",
    "set_body": "z = y.exp()\nset_body(z, z * 0)\nz.sum().backward()\nz.sum() == 0 and leaf.grad.sum() > 29",
    "detached": "detached(y).stop_gradient and shares_memory(detached(y), y)",
    "twin": "twin(y).sum().backward()\ntwin(y) is not y and leaf.grad.tolist() == [2, 2]",
    "read_items": "read_items(x, (1, slice(2))).tolist() == [3, 4]",
    "write_items": "write_items(x, (0,), 7)\nx[0].tolist() == [7] * 3",
    "rebind": "name = x.name\nrebind(x, y)\nx.sum().backward()\nx.name == name and leaf.grad.tolist() == [2, 2]",
    "share_memory_of": "z = paddle.empty([0])\nshare_memory_of(x.T, z)\nz.zero_()\n"
    "z.shape == [3, 2] and x.sum() == 0 and x.inplace_version == 0",
    "start_of_memory": "start_of_memory(x[1]) == x.data_ptr() and start_of_memory(paddle.Tensor()) == 0",
    "on_memory": "data = np.zeros(24, 'uint8')\nz = on_memory(data, [2, 3], paddle.int32)\ndata[4] = 1\n"
    "z.tolist() == [[0, 1, 0], [0, 0, 0]] and z.strides == [3, 1]",
    "general_dtype": "general_dtype(core.VarDesc.VarType.FP32) is general_dtype(x.dtype) is paddle.float32",
    "is_kernel": "import inspect\nis_kernel(inspect.unwrap(kernels.matmul)) and not is_kernel(paddle.seed)",
    "loaded_modules": "kernels in loaded_modules() and core.eager.ops not in loaded_modules()",
    "plain_backward": "set_body(y, paddle.empty([0]))\nplain_backward([y], [paddle.ones([2])], False)\n"
    "leaf.grad.tolist() == [2, 2]",
    "differentiable_kernels": "{'erf', 'erf_', 'multiply', 'full'} - {*differentiable_kernels()} == {'full'}",
    "use_composite_gradients": "import threading\nuse_composite_gradients(True)\n"
    "(other := threading.Thread(target=lambda: log.append(use_composite_gradients(False)))).start()\nother.join()\n"
    "use_composite_gradients(False) and log == [False]",
    "allow_composite_gradients": """
from paddle_shims._core.second_order import COMPOSITE
allow_composite_gradients(COMPOSITE.split())
use_composite_gradients(True)
for result in (leaf.sin(), leaf.tanh()):
    log.append(operator_of(node_of(paddle.grad(result, leaf, create_graph=True)[0])))
use_composite_gradients(False)
log == ["Multiply", "TanhDouble"]""",
    "engine": "engine.run_backward([y], [], True, None)\nleaf.grad.tolist() == [2, 2]",
    "ENGINE_ENTRANCES": "{name for name in dir(engine) if name.startswith('run_')} == ENGINE_ENTRANCES.keys()",
    "home_of_context": f"{TWICE}home_of_context(node_of(z)) > address_of(node_of(z))",
    "context_at": f"{TWICE}context_at(home_of_context(node_of(z))) is log[0]",
    "put_context_back": f"{TWICE}for _ in range(3):\n    z.sum().backward(retain_graph=True)\n"
    "    put_context_back(log[0], home_of_context(node_of(z)))\nleaf.grad.tolist() == [6, 6]",
    "is_same_place": "is_same_place(x.place, y.place)",
    "copied_to": "copied_to(x, paddle.CPUPlace()).tolist() == x.tolist()",
    "checked_lookup": "try:\n    checked_lookup(paddle.zeros([1]), array([1]))\nexcept (IndexError, ValueError):\n"
    "    log.append(1)\nlog == [1]",
    "has_kernel": "has_kernel('concat_grad') and not has_kernel('argmax_grad')",
    "has_half_kernel_on_cards": "not any(map(has_half_kernel_on_cards, ['softmax', 'flash_attn']))",
    # What these do with a card is tested in tests/devices.
    "DEFAULT_PLACE_READERS": "all(one._current_expected_place_ is default_place for one in DEFAULT_PLACE_READERS)",
    "card_count": "card_count('npu') == 0",
    "card_place": "all(issubclass(kind, Place) for kind in (core.CustomPlace, core.XPUPlace, core.CUDAPlace))",
    "general_place": "type(general_place(paddle.CPUPlace())) is type(x.place)",
    "specific_place": "type(specific_place(x.place)) is paddle.CPUPlace",
    "card_of": "card_of(x.place) is None and card_of(paddle.Tensor().place) is None",
    "is_pinned_place": "not is_pinned_place(x.place)",
    "pinned_place": "pinned_place() is None",
    "default_place": "type(default_place()) is paddle.CPUPlace",
    "set_default_place": "before = default_place()\nset_default_place(place := paddle.CPUPlace())\n"
    "is_set = default_place() is place\nset_default_place(before)\nis_set",
    "was_default_place_chosen": "frame = framework.global_var._functional_dygraph_context_manager.gen.gi_frame\n"
    "set_default_place(frame.f_locals['expected_place'])\nwas = was_default_place_chosen()\n"
    "paddle.set_device('cpu')\nwas_default_place_chosen() and not was",
    "running_on": "with running_on(x.place):\n    log.append(x + 1)\nlog[0].place.is_cpu_place()",
    "stored_gradient": "before = stored_gradient(leaf)\ny.sum().backward()\n"
    "before is None and stored_gradient(leaf).sum() == 4",
    "after_accumulation": "after_accumulation(leaf, lambda: log.append(leaf.grad.tolist()))\ny.sum().backward()\n"
    "log == [[2, 2]]",
    "after_backward": "y.register_hook(lambda g: after_backward(lambda: log.append(leaf.grad.tolist())))\n"
    "y.sum().backward()\nlog == [[2, 2]]",
    "add_gradient_hook": "add_gradient_hook(y, lambda g: g + 1)\nadd_gradient_hook(y, lambda g: g * 10)\n"
    "y.sum().backward()\nleaf.grad.tolist() == [40, 40]",
    "TensorHookHandle": "isinstance(y.register_hook(print), TensorHookHandle)",
    "CUSTOM_BACKWARD_CODE": """
class Step(paddle.autograd.PyLayer):
    forward = staticmethod(lambda ctx, x: x + 1)
    backward = staticmethod(lambda ctx, g: log.append(sys._getframe(1).f_code) or g)
Step.apply(y).sum().backward()
log == [CUSTOM_BACKWARD_CODE]""",
    "selected_rows": "layer = nn.Embedding(5, 2, sparse=True)\nlayer(array([3])).sum().backward()\n"
    "selected_rows(stored_gradient(layer.weight)).tolist() == [[1, 1]]",
    "backward_with_graph": "backward_with_graph([y * y], [paddle.ones([2])], True)\nnot stored_gradient(leaf).is_leaf",
    "node_of": "y.register_hook(hook := lambda g: None)\nwitness = weakref.ref(hook)\n"
    "nodes = [node_of(y), node_of(y)]\n"
    "del y, hook\nis_kept = witness() is not None\ndel nodes\nis_kept and witness() is None",
    "walk_graph": "[len(sources) for _, _, sources in walk_graph(node_of(y * y), set())] == [2, 1, 0]",
    "operator_of": "operator_of(node_of(y.exp())) == 'Exp'",
    "address_of": "address_of(node_of(y)) == address_of(node_of(twin(y))) != address_of(node_of(leaf))",
    "LayerHookHandle": "isinstance(nn.ReLU().register_forward_pre_hook(print), LayerHookHandle)",
    "LAYER_RECORDS": "{*LAYER_RECORDS} <= {*map(type, vars(nn.ReLU()).values())}",
    "SUBLAYERS": "list(vars(nn.Sequential(nn.ReLU()))[SUBLAYERS]) == ['0']",
    "FORWARD_HOOKS": "layer = nn.ReLU()\nlayer.register_forward_post_hook(print)\n"
    "[*vars(layer)[FORWARD_HOOKS].values()] == [print]",
    "LAYER_SETTINGS": """
given = {"ChannelShuffle": (2,), "PixelShuffle": (2,), "PixelUnshuffle": (2,), "Unflatten": (0, [2])}
all({*names.values()} <= {*vars(getattr(nn, kind)(*given.get(kind, ())))} for kind, names in LAYER_SETTINGS.items())""",
    "sublayers": "list(sublayers(nn.Sequential(nn.ReLU()))) == ['0']",
    "transient_buffers": "layer = nn.ReLU()\nlayer.register_buffer('a', x, False)\ntransient_buffers(layer) == {'a'}",
    "hook_id": "layer = nn.ReLU()\n[hook_id(layer.register_forward_pre_hook(print))] == [*layer._forward_pre_hooks]",
    "Place": "isinstance(x.place, Place)",
    "Device": "isinstance(x.device, Device) and issubclass(Device, str)",
    "CUDAGraph": "callable(CUDAGraph.capture_begin)",
    "Engine": "isinstance(paddle.seed(1), Engine)",
    "EngineState": "isinstance(cpu_engine().get_state(), EngineState)",
    "set_num_threads": "set_num_threads(1) is None",
    "name_device": "device = str.__new__(Device, 'cuda:3')\nname_device(device, 'cuda', 3)\n"
    "(device.type, device.index) == ('cuda', 3)",
    "cpu_engine": "cpu_engine().manual_seed(3)\nfirst = paddle.rand([2])\npaddle.seed(3)\n"
    "paddle.rand([2]).tolist() == first.tolist()",
    "gpu_engine": "callable(core.default_cuda_generator)",
    "seeded_state": "engine_fields(seeded_state(3)) == engine_fields(paddle.seed(3).get_state())",
    "engine_fields": "fields = engine_fields(seeded_state(3))\nfields[1] == 3 and len(fields[3].split()) in (312, 313)",
    "engine_state": "state, first = engine_state(*engine_fields(cpu_engine().get_state())), paddle.rand([2])\n"
    "for _ in range(2):\n    cpu_engine().set_state(state)\n    log.append(paddle.rand([2]).tolist())\n"
    "log == [first.tolist()] * 2",
    "log_only_errors": "library = ctypes.CDLL(core.libpaddle.__file__)\nlog_only_errors()\n"
    "ctypes.c_int.in_dll(library, '_ZN3fLI17FLAGS_minloglevelE').value == 2",
    "has_flag": "has_flag('FLAGS_use_stride_kernel') and not has_flag('FLAGS_none')",
    "allow_tf32": "all(hasattr(core, f'set_{name}_switch') for name in ('cublas', 'cudnn'))",
    "TCPStore": "all(hasattr(TCPStore, name) for name in ('set', 'get', 'add'))",
    "has_process_group": "has_process_group('Gloo') and not has_process_group('None')",
    "default_store": "default_store() is None",
    "set_default_store": "set_default_store(3)\nfound = default_store()\nset_default_store(None)\nfound == 3",
    "plugin_has_collectives": "'device_type: str, rank: int, world_size: int' in core.ProcessGroupCustom.create.__doc__"
    " and 'op: paddle.base.libpaddle.ReduceOp, sync_op: bool' in core.ProcessGroup.all_reduce.__doc__",
    "start_pod": """
import tempfile
with tempfile.TemporaryDirectory() as folder:
    (process,) = start_pod([(['/bin/sh', '-c', 'exit $STATUS'], {'STATUS': '3'})], folder)
process.wait(30) == 3""",
    "FLOP_COUNT": "getattr(*FLOP_COUNT)(nn.Sequential(nn.Linear(3, 4)), x, {}, False) == 24",
    "FLOP_FORMULAS": "layer = types.SimpleNamespace(weight=paddle.ones([1, 1, 2]), bias=None, _groups=3, total_ops=0)\n"
    "FLOP_FORMULAS[nn.Conv1D](layer, [x], x)\nlayer.total_ops == 12",
    "SUMMARY": "getattr(*SUMMARY)(nn.Linear(3, 4), (2, 3))[1]['total_params'] == 16",
    "KEEPS_FLOAT32": "[getattr(*KEEPS_FLOAT32)(nn.LayerNorm(2), kind) for kind in ('float16', 'bfloat16')] == [1, 0]",
    "LAYER_CAST": "layer = nn.Linear(3, 4)\ngetattr(*LAYER_CAST)(layer, dtype='float64', include_sublayers=False)\n"
    "layer.weight.dtype == paddle.float64",
    "Value": "def f(x):\n    log.append(type(x))\n    return x\nin_graph(f) == [Value]",
    "eager_tracer": "def f(x):\n    log.append(eager_tracer())\n    return x\nin_graph(f) == [None] and eager_tracer()",
    "StaticFunction": "isinstance(paddle.jit.to_static(lambda x: x), StaticFunction)",
    "convert_call": "def f(x):\n    return x\nconvert_call(f) is not f and convert_call(f)(1) == 1",
    "static_shape": "def f(x):\n    log.append(list(static_shape(x)))\n    return x\nin_graph(f) == [[2, 3]]",
    "force_dynamic": "@force_dynamic\ndef g(x):\n    log.append(type(x))\n    return x\n"
    "paddle.jit.to_static(lambda x: g(x + 1), full_graph=False)(x)\nlog == [paddle.Tensor]",
    "run_eagerly": "bytecode_translator()\nnow = sys.modules['paddle_shims._private'].run_eagerly\n"
    "now.__name__ == 'fallback' and now(recursive=True) is run_eagerly(recursive=True) is None",
    "BYTECODE_CALL": "isinstance(paddle.jit.to_static(lambda x: x, full_graph=False), BYTECODE_CALL[0]) and "
    "hasattr(*BYTECODE_CALL)",
    "PARTIAL_GRAPH_WRITE": "z = paddle.zeros([2, 3])\ngetattr(*PARTIAL_GRAPH_WRITE)(z, x)\nz.tolist() == x.tolist()",
    "TRANSLATED_STATEMENTS": """
def f(x):
    assert x.ndim
    if x.ndim:
        x = x + 1
    return x
code = paddle.jit.to_static(f, full_graph=True).code
all(f"_jst.{name}(" in code and hasattr(TRANSLATED_STATEMENTS, name) for name in ("IfElse", "Assert"))""",
    "static_program": f"{PROGRAM}[v.shape for v in (*inputs, *outputs)] == [[-1, 3], [-1, 2]] and len(held) == 2",
    "save_program": f"{SAVED}paddle.allclose(loaded(x), layer(x))",
    "loaded_names": f"{SAVED}loaded._parameters[loaded_names(loaded)['w1']].shape == held[1][0].shape",
    "replace_operators": f"{PROGRAM}replace_operators(program, dict(add=lambda options, a, b: [a - b]))\n"
    "'pd_op.subtract' in str(program)",
    "constant_of": "def f(x):\n    log.extend([constant_of(paddle.full([], 3)), constant_of(x)])\n    return x\n"
    "in_graph(f) == [3, None]",
    "record_successor": "def f(x):\n    record_successor(x, x + 1)\n    return x * 1\n"
    "paddle.jit.to_static(f, full_graph=True)(x).tolist() == (x + 1).tolist()",
    "successor": "def f(x):\n    log.append(successor(x))\n    return x\nin_graph(f) == [None]",
    "leave_untranslated": "class Call:\n    def __call__(self): ...\nleave_untranslated(Call)\n"
    "not TransformOptions.check_fn_need_transform(Call(), TransformOptions.ToStaticMode.AST)",
    "bytecode_translator": "callable(bytecode_translator().OpcodeExecutorBase.load_method)",
}


def test_every_name_has_a_test():
    names = set()
    for statement in ast.parse((SHIM_SOURCES / "_private.py").read_bytes()).body:
        stored = [node for node in ast.walk(statement) if isinstance(getattr(node, "ctx", None), ast.Store)]
        is_function = isinstance(statement, ast.FunctionDef)
        names.update([statement.name] if is_function else (node.id for node in stored if isinstance(node, ast.Name)))
    assert {name for name in names if not name.startswith("_")} == HOLDS.keys()


@pytest.mark.parametrize("name", HOLDS)
def test_part(name):
    *steps, claim = HOLDS[name].strip().split("\n")
    assert on_plain_paddle("\n".join([SETUP, *steps, f"bool({claim})"]), is_patched=True) is True
