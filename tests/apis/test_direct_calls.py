"""Base classes and decorators, whose other tests never call them, so that there is a call to write in every form."""

from support.cases import case, table

CONVOLUTION = "2, 4, (3,), (1,), (0,), (1,), {}, (0,), 2, True, 'zeros'"
STATE = "{name: value.shape for name, value in made.state_dict().items()}"
SGD = "torch.optim.SGD([leaf(1.0)], lr=0.5)"


def called(name, arguments, facts):
    """`facts` are read from the result, `made`."""
    module, _, leaf = f"torch.{name}".rpartition(".")
    return case(f"torch.{name}", f"from {module} import {leaf}\nmade = {leaf}({arguments})\n{facts}", grad=False)


def decorator(name, more=""):
    code = f"""
        from torch.{name.rpartition(".")[0]} import {name.rpartition(".")[2]} as decorated
        def double(context, x):
            return x * 2
        decorated(double{more})(type("Context", (), {{}})(), ints(2))
    """
    return case(f"torch.{name}", code)


test_base_classes = table(
    called("nn.modules.conv._ConvNd", CONVOLUTION.format(False), f"made.groups, {STATE}"),
    *(
        called(f"nn.modules.conv.{name}", CONVOLUTION.format(True), f"made.transposed, {STATE}")
        for name in ("_ConvTransposeNd", "_ConvTransposeMixin")
    ),
    called("nn.modules.dropout._DropoutNd", "0.2, True", "made.p, made.inplace"),
    called("nn.modules.loss._Loss", "False, True", "made.reduction"),
    *(
        called(f"nn.modules.{name}", "3, 0.1, 0.2, True, False", f"made.eps, made.momentum, {STATE}")
        for name in ("batchnorm._NormBase", "batchnorm._BatchNorm", "instancenorm._InstanceNorm")
    ),
    called("nn.modules.pooling._MaxPoolNd", "3, 2, 1, 1, True", "made.stride, made.padding, made.return_indices"),
    called("nn.modules.pooling._AdaptiveAvgPoolNd", "3", "made.output_size"),
    called("nn.modules.pooling._AdaptiveMaxPoolNd", "3, True", "made.output_size, made.return_indices"),
    called("nn.utils.prune.PruningContainer", "", "len(made)"),
    called("nn.utils.weight_norm.WeightNorm", "'weight', 1", "made.name, made.dim"),
    called("nn.utils.spectral_norm.SpectralNorm", "'own', 2, 1, 0.1", "made.name, made.n_power_iterations, made.eps"),
    called("autograd.function.InplaceFunction", "True", "made.inplace"),
    called("utils.data.Sampler", "", "isinstance(made, torch.utils.data.Sampler)"),
    called("optim.Optimizer", "[leaf(1.0)], {'lr': 0.5}", "made.defaults, made.param_groups[0]['lr']"),
    *(
        called(f"distributions.{name}", "(2,), (3,), False", "tuple(made.batch_shape), tuple(made.event_shape)")
        for name in ("Distribution", "ExponentialFamily")
    ),
    called("multiprocessing.ProcessContext", "[], []", "made.pids(), made.join()"),
    called("multiprocessing.ProcessRaisedException", "'why', 1, 2", "str(made), made.error_index"),
    called("multiprocessing.ProcessExitedException", "'why', 1, 2, 3, 'SIGINT'", "made.exit_code, made.signal_name"),
    case(
        "torchvision.models.GoogLeNetOutputs",
        "import vision_samples\nfrom torchvision import models\n[*models.GoogLeNetOutputs(1, 2, 3)]",
    ),
)

test_decorators = table(
    *(decorator(f"jit.{name}") for name in ("export", "unused", "script_if_tracing")),
    decorator("autograd.function.once_differentiable"),
    case(
        "torch.cuda.amp.custom_bwd",
        """
        class Double(torch.autograd.Function):
            forward = staticmethod(torch.cuda.amp.custom_fwd(lambda context, x: x * 2))
            backward = staticmethod(torch.cuda.amp.custom_bwd(lambda context, grad: grad * 3))
        Double.apply(floats(2))
        """,
    ),
    decorator("cuda.amp.custom_fwd", ", cast_inputs=torch.float32"),
    decorator("distributed.elastic.multiprocessing.errors.record"),
    called("distributions.utils.lazy_property", "lambda self: 3", "type('Own', (), {'size': made})().size"),
    called("optim.optimizer._use_grad_for_differentiable", "lambda self: torch.is_grad_enabled()", f"made({SGD})"),
    case("torch.fx.wrap", "import torch.fx\ntorch.fx.wrap('len')"),
    case("torch.jit.annotate", "torch.jit.annotate(list[int], [1])"),
    case("torch.testing.assert_allclose", "torch.testing.assert_allclose(array([1.0]), array([1.0 + 1e-7]), 0.1, 0.1)"),
)
