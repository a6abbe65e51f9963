"""Sparse tensors. `parts` spells out a result, since the comparison would see only its dense values."""

import textwrap

from support.cases import case, table

_PRELUDE = """\
INDEX = array([[2, 0, 2, 1, 0], [3, 1, 3, 0, 2]])  # unsorted, and one place twice
def coo(*inner, **options): return torch.sparse_coo_tensor(INDEX, floats(5, *inner, **options), (3, 4, *inner))
def other(): return torch.sparse_coo_tensor([[0, 2, 2], [1, 0, 3]], floats(3), (3, 4))
def holes(*shape, grad=True): return floats(*shape, grad=grad) * bools(*shape)
def csr(grad=False): return holes(3, 4, grad=grad).to_sparse_csr()
def parts(x):
    if not x.is_sparse:
        return str(x.layout), x.to_dense()
    x = x.coalesce()
    return x.shape, x.indices(), x.values()
"""


def program(name, code, **options):
    return case(f"torch.{name}", _PRELUDE + textwrap.dedent(code).strip("\n"), **{"forms": False, **options})


def forms(name, code, **options):
    return program(name, code, forms=True, **options)


TYPES = {"Float": "float32", "Double": "float64", "Half": "float16", "BFloat16": "bfloat16", "Long": "int64"}
TYPES |= {"Int": "int32", "Short": "int16", "Char": "int8", "Byte": "uint8"}

test_construction = table(
    forms(
        "sparse_coo_tensor",
        "parts(torch.sparse_coo_tensor(INDEX, floats(5), (3, 5), dtype=torch.float64, device='cpu'))",
    ),
    program("sparse_coo_tensor", "parts(torch.sparse_coo_tensor([[0, 1], [2, 0]], [3, 4])), parts(coo(2))"),
    program("sparse_coo_tensor", "parts(torch.sparse_coo_tensor(np.array([[0, 1]]), np.ones(2), torch.Size([4])))"),
    program("sparse_coo_tensor", "parts(torch.sparse_coo_tensor(INDEX.float(), bools(5)))"),
    program(
        "sparse_coo_tensor",
        "x = torch.sparse_coo_tensor(size=(2, 3))\nparts(x), x.to_dense(), x @ floats(3, 2), parts(x.t())",
    ),
    program(
        "sparse_coo_tensor", "parts(torch.sparse_coo_tensor([[2**30 + 1, 5], [7, 2**30]], [1.0, 2], (2**31, 2**31)))"
    ),
    program("sparse_coo_tensor", "coo().to_dense(), coo(2).to_dense()"),
    program(
        "sparse_coo_tensor",
        "torch.sparse_coo_tensor(INDEX, floats(5), (2, 4), check_invariants=True)",
        expect_error=True,
    ),
    program("sparse_coo_tensor", "torch.sparse_coo_tensor(INDEX, floats(4))", expect_error=True),
    forms(
        "sparse_csr_tensor",
        "parts(torch.sparse_csr_tensor([0, 2, 2, 3], [0, 3, 1], [1.0, 2, 3], (3, 5), dtype=torch.float64))",
    ),
    program(
        "sparse_csr_tensor", "torch.sparse_csr_tensor([0, 2, 3, 3], [0, 3, 1], floats(3, grad=False)) @ floats(4, 2)"
    ),
    forms("sparse_csc_tensor", "parts(torch.sparse_csc_tensor([0, 2, 2, 3], [0, 3, 1], [1.0, 2, 3], (5, 3)))"),
    program(
        "sparse_csc",
        "csr().t().layout == torch.sparse_csc, parts(holes(3, 4).to_sparse(layout=torch.sparse_csc))",
        grad=False,
    ),
    *(
        program(
            f"sparse.{name}Tensor",
            f"""
            x = torch.sparse.{name}Tensor(INDEX, ints(5, dtype={dtype!r}), torch.Size([3, 4]))
            parts(x), x.type(), [isinstance(y, torch.sparse.{name}Tensor) for y in (x, x.to_dense())]
            """,
        )
        for name, dtype in TYPES.items()
    ),
    program(
        "sparse.FloatTensor", "parts(torch.sparse.FloatTensor(INDEX, floats(5))), parts(torch.sparse.FloatTensor(2, 3))"
    ),
    program("sparse.FloatTensor", "parts(torch.sparse.FloatTensor(INDEX, floats(5, dtype='float64'), (3, 4)))"),
    forms(
        "Tensor.to_sparse",
        "parts(holes(3, 4, 2).to_sparse(2))",
        skip_forms=["all keyword", "keywords shuffled", "**kwargs"],
    ),
    program(
        "Tensor.to_sparse",
        "[parts(x.to_sparse()) for x in (holes(3, 4), bools(5), torch.zeros(2), array([1e-20, 0]), coo())]",
    ),
    forms("Tensor.to_sparse_coo", "parts(holes(3, 4).to_sparse_coo()), parts(csr().to_sparse_coo())"),
    forms("Tensor.to_sparse_csr", "parts(coo().detach().to_sparse_csr()), parts(holes(3, 4).to_sparse_csr())"),
    forms("Tensor.to_sparse_csc", "holes(3, 4).to_sparse_csc().values().detach(), parts(csr().to_sparse_csc())"),
    forms("Tensor.to_dense", "floats(2).to_dense(), coo().to_dense()"),
    forms("Tensor.sparse_mask", "parts(floats(3, 4).sparse_mask(coo().coalesce().detach()))"),
    program("Tensor.sparse_mask", "parts(other().sparse_mask(coo().coalesce()))", grad=False),
)

test_reading = table(
    *(
        forms(f"Tensor.{name}", f"coo(2).{name}()")
        for name in ("_indices", "_values", "_nnz", "sparse_dim", "dense_dim")
    ),
    *(forms(f"Tensor.{name}", f"coo().coalesce().{name}()") for name in ("indices", "values")),
    *(forms(f"Tensor.{name}", f"csr().{name}()") for name in ("crow_indices", "col_indices")),
    *(forms(f"Tensor.{name}", f"csr().to_sparse_csc().{name}()") for name in ("ccol_indices", "row_indices")),
    forms("Tensor.coalesce", "coo().coalesce()._values()"),
    forms("Tensor.is_coalesced", "[x.is_coalesced() for x in (coo(), coo().coalesce(), holes(3, 4).to_sparse())]"),
    program("Tensor.sparse_dim", "floats(2, 3).sparse_dim(), floats(2, 3).dense_dim()"),
    program(
        "Tensor.values", "x = floats(2, 3)\nx.max(1).values, x.topk(2).indices, list({1: 2}.values()), csr().values()"
    ),
    program("Tensor.is_sparse", "[x.is_sparse for x in (floats(2), coo(), csr())], torch.ones(1).is_sparse"),
    program("Tensor.is_sparse_csr", "[x.is_sparse_csr for x in (floats(2), coo(), csr())]"),
    program(
        "sparse_coo_tensor",
        """
        x = torch.sparse_coo_tensor(INDEX, floats(5))
        [(y.size(), y.size(1), y.shape[0], y.dim(), y.numel(), len(y), y.dtype, y.device, y.requires_grad, y.is_cuda,
          y.layout == torch.sparse_coo, torch.is_tensor(y), isinstance(y, torch.Tensor)) for y in (x, [x][0])]
        """,
    ),
)

test_products = table(
    forms(
        "sparse.mm",
        "torch.sparse.mm(coo(), floats(4, 2))",
        skip_forms=["all keyword", "keywords shuffled", "**kwargs", "mixed"],
    ),
    program("sparse.mm", "parts(torch.sparse.mm(coo(), other().t())), torch.sparse.mm(floats(2, 3), floats(3, 2))"),
    program("sparse.mm", "[torch.sparse.mm(csr(), floats(4, 2), how) for how in ('sum', 'mean', 'amax', 'amin')]"),
    program("sparse.mm", "torch.sparse.mm(coo(), floats(3, 2))", expect_error=True),
    program(
        "sparse.mm", "torch.sparse.mm(coo(grad=False), floats(4, 2)), torch.sparse.mm(coo(), floats(4, 2, grad=False))"
    ),
    program(
        "sparse.mm",
        """
        x = leaf(np.linspace(0, 1, 8, dtype="float32").reshape(4, 2))
        (slope,) = torch.autograd.grad(torch.sparse.mm(coo(grad=False), x).pow(2).sum(), x, create_graph=True)
        slope
        """,
    ),
    program(
        "sparse.mm",
        """
        index = ints(2, 9000, high=50)
        torch.sparse.mm(torch.sparse_coo_tensor(index, floats(9000, dtype="float64")), floats(50, 600, dtype="float64"))
        """,
    ),
    program("mm", "torch.spmm(coo(), floats(4, 2)), torch.mm(coo(), floats(4, 2)), torch.dsmm(coo(), floats(4, 1))"),
    program(
        "matmul", "coo() @ floats(4, 2), torch.matmul(coo(), floats(4, 2)), floats(2, 3) @ coo(), csr() @ floats(4, 2)"
    ),
    program("Tensor.mm", "coo().mm(floats(4, 2)), coo().t().matmul(floats(3, 2)), floats(2, 3).mm(coo())"),
    program("mv", "torch.mv(coo(grad=False), floats(4)), coo(grad=False) @ floats(4)"),
    program("bmm", "torch.bmm(torch.stack([coo(grad=False), coo(grad=False)]), floats(2, 4, 2))"),
    program("mm", "torch.mm(coo(grad=False).long(), ints(4, 2)), parts(csr() @ csr().t().to_sparse_csr())"),
    program("addmm", "torch.addmm(floats(2), coo(grad=False), floats(4, 2), alpha=2)"),
    program("nn.Linear", "seeded(nn.Linear(4, 2))(coo(grad=False))"),
    forms(
        "sparse.addmm",
        "torch.sparse.addmm(floats(3, 2), coo(), floats(4, 2), beta=0.5, alpha=2)",
        skip_forms=["all keyword", "keywords shuffled", "**kwargs"],
    ),
    forms(
        "sparse.sampled_addmm",
        "torch.sparse.sampled_addmm(csr().detach(), floats(3, 2), floats(2, 4), beta=0.5, alpha=2).to_dense()",
    ),
    forms("hspmm", "parts(torch.hspmm(other().detach(), floats(4, 2, grad=False)))"),
    forms("smm", "parts(torch.smm(other().detach(), floats(4, 2, grad=False)))"),
    forms(
        "sspaddmm",
        "torch.sspaddmm(coo().detach(), other().detach(), floats(4, 4, grad=False), beta=2, alpha=3).to_dense()",
    ),
)

OPERATIONS = [
    *("x.t()", "x.T", "x.transpose(0, 1)", "torch.transpose(x, 1, 0)", "torch.t(x)", "x.permute(1, 0)"),
    *(
        "x * 2",
        "2.5 * x",
        "np.float64(2) * x",
        "x / 4",
        "-x",
        "x.mul(3)",
        "x.div(2)",
        "torch.mul(x, 2)",
        "x ** 2",
        "x.pow(2)",
    ),
    *(
        "x + other()",
        "x - other()",
        "(x * other()).to_dense()",
        "torch.add(x, other(), alpha=2)",
        "x * floats(3, 4)",
        "floats(4) * x",
    ),
    *(
        "floats(3, 4) + x",
        "floats(3, 4) - x",
        "torch.add(floats(3, 4), x)",
        "torch.mul(floats(3, 1), x)",
        "x * floats()",
    ),
    *(
        "x.abs()",
        "x.abs().sqrt()",
        "torch.tanh(x)",
        "torch.relu(x)",
        "F.relu(x)",
        "x.sum()",
        "torch.sum(x)",
        "x.sum(1)",
    ),
    *("torch.sum(x, dim=0, keepdim=True)", "x.unsqueeze(0)", "torch.unsqueeze(x, 2)", "x[2]", "x[2, 3]", "x[:, 0]"),
    *("x.index_select(0, array([2, 2, 0]))", "torch.index_select(x, 1, array([3, 1]))", "x.select(1, -1)"),
    *("torch.cat([x, other()], dim=1)", "torch.stack([x, other()])", "x.clone()", "x.detach()", "x.data", "x.double()"),
    *(
        "x.to('cpu')",
        "x.to(torch.float64)",
        "x.float().cpu()",
        "x.bool()",
        "x.type_as(other().double())",
    ),
    *("torch.zeros_like(x)", "x.type(torch.sparse.DoubleTensor)"),
]
test_operations = table(
    *(
        program(
            "sparse_coo_tensor",
            f"x = torch.sparse_coo_tensor(INDEX, floats(5))\nknown = {use}\nx = coo()\nparts(known), parts({use})",
            grad=False,
        )
        for use in OPERATIONS
    ),
    program("sparse_coo_tensor", "((coo() * 2 + other()).t() * floats(4, 3)).to_dense(), (coo() * other()).to_dense()"),
    program("sparse_coo_tensor", "x = y = coo().detach()\nx += other().detach()\nx *= 2\nx.div_(3)\nparts(y)"),
    program(
        "sparse_coo_tensor", "x = floats(3, 4, grad=False)\nx += coo().detach()\nx.add_(other().detach(), alpha=2)"
    ),
    program("sparse_coo_tensor", "torch.exp(coo())", expect_error=True),
    forms("sparse.sum", "parts(torch.sparse.sum(coo(2), 1))"),
    program("sparse.sum", "[parts(torch.sparse.sum(coo(2), dim)) for dim in (None, 0, -1, [0, 1], (0, 2))]"),
    program(
        "sparse.sum", "torch.sparse.sum(coo().detach(), dtype=torch.float64), torch.sparse.sum(coo(), dim=1).to_dense()"
    ),
    forms("sparse.softmax", "parts(torch.sparse.softmax(coo(), 1))"),
    program("sparse.softmax", "[parts(torch.sparse.softmax(coo(2) * 30, dim)) for dim in (0, 2)]"),
    forms("sparse.log_softmax", "parts(torch.sparse.log_softmax(coo(), 0))"),
)

test_programs = table(
    program(
        "sparse_coo_tensor",
        """
        x = torch.sparse_coo_tensor(INDEX, floats(5, grad=False), requires_grad=True)
        torch.sparse.mm(x, floats(4, 2, grad=False)).sum().backward()
        y = holes(3, 4, grad=False).to_sparse().requires_grad_()
        torch.sparse.sum(y * 2).backward()
        x.is_leaf, y.grad.to_dense(), x.grad.is_sparse, x.grad.to_dense()[:2]
        """,
        grad=False,
    ),
    program(
        "sparse.FloatTensor",
        """
        import copy, io
        class Convolution(nn.Module):
            def __init__(self, edges):
                super().__init__()
                graph = torch.sparse.FloatTensor(edges, torch.ones(edges.size(1)), torch.Size([4, 4]))
                graph = (graph + graph.t() + torch.eye(4).to_sparse()).coalesce()
                scale = torch.sparse.sum(graph, dim=1).to_dense().pow(-0.5)
                rows, columns = graph.indices()
                weights = graph.values() * scale[rows] * scale[columns]
                self.register_buffer("graph", torch.sparse_coo_tensor(graph.indices(), weights, graph.size()))
                self.fixed = nn.Parameter(graph, requires_grad=False)
                self.linear = nn.Linear(3, 2)
            def forward(self, x):
                return torch.spmm(self.graph, self.linear(x)) + self.fixed @ x[:, :2]
        model = Convolution(INDEX).to("cpu").double()
        seeded(model.linear)
        optimizer, x = torch.optim.SGD(model.parameters(), lr=0.01), floats(4, 3, dtype="float64", grad=False)
        for _ in range(3):
            optimizer.zero_grad()
            model(x).pow(2).sum().backward()
            optimizer.step()
        torch.save(model.state_dict(), file := io.BytesIO())
        file.seek(0)
        second = Convolution(INDEX[:, :2]).double()
        second.load_state_dict(torch.load(file))
        model(x), second(x), parts(copy.deepcopy(model.graph)), sorted(model.state_dict())
        """,
        grad=False,
    ),
    program(
        "sparse_coo_tensor",
        """
        class Attend(torch.autograd.Function):
            @staticmethod
            def forward(ctx, edges, weights, features):
                matrix = torch.sparse_coo_tensor(edges, weights, (3, 4))
                ctx.save_for_backward(matrix, features)
                return torch.matmul(matrix, features)
            @staticmethod
            def backward(ctx, gradient):
                matrix, features = ctx.saved_tensors
                rows, columns = matrix._indices()
                return None, gradient.matmul(features.t())[rows, columns], matrix.t().matmul(gradient)
        Attend.apply(INDEX, floats(5), floats(4, 2))
        """,
    ),
)
