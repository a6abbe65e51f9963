import pytest
from support.rewriting import assert_converts

PATCHES = "import paddle_shims  # noqa: F401"
CASES = {
    "aliases keep their names": (
        """
        import os, torch  # first
        import torch.nn as nn
        import torch.nn.functional as F
        F.relu(nn.Tanh()(torch.ones(1)))
        """,
        f"{PATCHES}\nimport paddle  # first\nimport os\nimport paddle.nn as nn\n"
        "import paddle.nn.functional as F\nF.relu(nn.Tanh()(paddle.ones(1)))",
    ),
    "names": (
        """
        from torch.nn import Linear, Tanh as T, Softmax
        from torch import cat, optim
        Linear(1, 2), T(), Softmax(dim=1), cat(x), optim.SGD(p, 1)
        """,
        """
        from paddle_shims.nn import Linear
        import paddle
        from paddle.nn import Tanh as T, Softmax
        from paddle_shims import optim
        Linear(1, 2), T(), Softmax(axis=1), paddle.concat(x), optim.SGD(p, 1)
        """,
    ),
    "star": (
        "from torch.nn import *\nfrom torch import *\ndef f(ones): return Tanh(), ones(1), cat(x)\nx = 1",
        f"{PATCHES}\nimport paddle\ndef f(ones): return paddle.nn.Tanh(), ones(1), paddle.concat(x)\nx = 1",
    ),
    "comments of a removed import": (
        "import torch\nfrom torch.nn import (  # a\n    Tanh,  # b\n)  # c\nimport torch.nn  # d\nx = 1",
        f"{PATCHES}\n# a\n# b\n# c\n# d\nx = 1",
    ),
    "lazy": (
        """
        def f(x):
            import torch
            return torch.ones(1), x.max(1)
        def g(x):
            '''Doc.'''
            return x.max(1)
        """,
        "def f(x):\n    import paddle_shims as shims\n    import paddle\n    return paddle.ones(1), shims.max(x, 1)\n"
        "def g(x):\n    '''Doc.'''\n    import paddle_shims as shims\n    return shims.max(x, 1)",
    ),
    "guarded": (
        "try:\n    import torch\nexcept ImportError:\n    torch = None\nif torch:\n    torch.ones(1)",
        """
        try:
            import paddle_shims as torch
            import paddle
        except ImportError:
            torch = None
        if torch:
            paddle.ones(1)
        """,
    ),
    "a block is never left empty": (
        "import torch\nif x:\n    import torch.nn\n    import torch.optim\nif y: import torch.nn; z = 1",
        f"{PATCHES}\nif x:\n    pass\nif y: z = 1",
    ),
    "one line": ("x = 1; import torch; torch.ones(1)", "x = 1; import paddle_shims; import paddle; paddle.ones(1)"),
    "rival bindings": (
        "try:\n    from fast import Softmax\nexcept ImportError:\n    from torch.nn import Softmax\nSoftmax(dim=1)",
        """
        try:
            from fast import Softmax
        except ImportError:
            from paddle_shims.nn import Softmax
        Softmax(dim=1)
        """,
    ),
    "shadowed": (
        """
        import torch.nn.functional as F
        def f(x):
            B, F = x
            return F.relu
        F.relu(1)
        F = 3
        [F.relu for F in x]
        """,
        f"{PATCHES}\nimport paddle.nn.functional as F\n"
        "def f(x):\n    B, F = x\n    return F.relu\nF.relu(1)\nF = 3\n[F.relu for F in x]",
    ),
    "a class body is not a closure": (
        "import torch\nclass A:\n    torch = 1\n    b = torch.ones\n    def f(self): return torch.ones(1)",
        f"{PATCHES}\nimport paddle\n"
        "class A:\n    torch = 1\n    b = torch.ones\n    def f(self): return paddle.ones(1)",
    ),
    "our names are taken": (
        "import torch\ndef f(paddle, shims): return torch.ones(paddle), shims.max(1)",
        """
        import paddle_shims
        import paddle as paddle_
        def f(paddle, shims): return paddle_.ones(paddle), paddle_shims.max(shims, 1)
        """,
    ),
    "Paddle is already imported": (
        "import paddle\nimport torch\ntorch.ones(1)",
        f"import paddle\n{PATCHES}\npaddle.ones(1)",
    ),
    "an alias by assignment": (
        "import torch\nF = torch.nn.functional\nF.relu(x)",
        "import paddle_shims as shims\nimport paddle\nF = shims.nn.functional\npaddle.nn.functional.relu(x)",
    ),
    "exported": (
        "from torch import cat\n__all__ = ['cat']",
        "from paddle_shims import cat\n__all__ = ['cat']",
    ),
    "within reach of eval": ("from torch import nn\neval(name)", "from paddle_shims import nn\neval(name)"),
    "second derivatives": (
        "import torch\nimport os\n\n\ndef f(loss): grad(loss, create_graph=True)",
        """
        import paddle_shims as shims
        import os

        shims.enable_second_derivatives()


        def f(loss): grad(loss, create_graph=True)
        """,
    ),
    "no torch": ("from . import torch\ntorch.cat(x.max(1))",) * 2,
    "only named like torch": ("import torchy\ntorchy.cat(x, dim=1)",) * 2,
    "second derivatives among options": (
        "import torch\nOPTIONS = {'create_graph': True}",
        "import paddle_shims as shims\n\nshims.enable_second_derivatives()\nOPTIONS = {'create_graph': True}",
    ),
    "a variable that is handed to a library": (
        "import torch\nimport pde\nx.requires_grad_()\npde.laplacian(net(x), x)",
        "import paddle_shims as shims\nimport pde\n\nshims.enable_second_derivatives()\nx.requires_grad_()\n"
        "pde.laplacian(net(x), x)",
    ),
    "a variable that is only shown, or only mapped": (
        "import torch\nimport pde, logging\nx.requires_grad_()\nlogging.info('%s', x)\npde.smooth(x, 2)",
        "import paddle_shims  # noqa: F401\nimport pde, logging\nx.requires_grad_()\nlogging.info('%s', x)\n"
        "pde.smooth(x, 2)",
    ),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_imports(before, after):
    assert_converts(f"{before.rstrip()}\n", f"{after.rstrip()}\n")
