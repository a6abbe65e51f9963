from support.cases import case, table


def gradients_of(rank):
    input, weight = (2, 4, *(9, 8, 7)[:rank]), (6, 2, *(3, 2, 2)[:rank])
    output = f"F.conv{rank}d(torch.zeros{input}, torch.zeros{weight}, None, 3, 1, 2, 2).shape"
    for name, arguments in (("input", f"{input}, floats{weight}"), ("weight", f"floats{input}, {weight}")):
        api = f"torch.nn.grad.conv{rank}d_{name}"
        yield case(api, f"{api}({arguments}, floats(*{output}), 3, 1, 2, 2)", skip_forms=["defaults omitted"])


test_api = table(*(entry for rank in (1, 2, 3) for entry in gradients_of(rank)))
