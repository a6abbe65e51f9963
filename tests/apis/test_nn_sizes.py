from support.cases import case, table

UTILS = "torch.nn.modules.utils"
ANNOTATIONS = {
    **{f"_size_{kind}_t": "int" for kind in (1, 2, 3, 4, 5, 6, "any", "2_opt", "3_opt", "any_opt")},
    **{f"_ratio_{kind}_t": "float" for kind in (2, 3, "any")},
    "_tensor_list_t": "torch.Tensor",
    "_maybe_indices_t": "torch.Tensor",
}

test_utilities = table(
    *(
        case(f"{UTILS}.{name}", f"{UTILS}.{name}([1, 2]), {UTILS}.{name}(3)")
        for name in ("_single", "_pair", "_triple", "_quadruple")
    ),
    case(f"{UTILS}._ntuple", f"from {UTILS} import _ntuple\n_ntuple(5)(2)"),
    case(f"{UTILS}._reverse_repeat_tuple", f"{UTILS}._reverse_repeat_tuple((1, 2), 2)"),
    case(f"{UTILS}._list_with_default", f"{UTILS}._list_with_default((None, 2), (3, 4, 5))"),
    case(
        f"{UTILS}.consume_prefix_in_state_dict_if_present",
        f"""
        state = nn.ModuleDict({{"module": seeded(nn.Linear(1, 1)), "other": nn.BatchNorm1d(1)}}).state_dict()
        {UTILS}.consume_prefix_in_state_dict_if_present(state, "module.")
        dict(state), list(state._metadata)
        """,
    ),
)

test_annotations = table(
    *(
        case(
            f"torch.nn.common_types.{name}",
            f"""
            import typing
            from torch.nn.common_types import {name}
            {single} in typing.get_args({name}), len(typing.get_args({name}))
            """,
        )
        for name, single in ANNOTATIONS.items()
    )
)
