from support.cases import case, table
from support.sides import on_paddle

SETUP = """
from collections import OrderedDict, defaultdict, deque, namedtuple
from torch.utils import _pytree as pytree
Pair = namedtuple("Pair", "a b")
class Box:
    def __init__(self, item, label):
        self.item, self.label = item, label
tree = {"z": [1, (2, 3)], "a": Pair(4, OrderedDict(k=5)), "d": defaultdict(list, k=6), "q": deque([7], 3)}
"""


def using(name, code, **options):
    return case(f"torch.utils._pytree.{name}", SETUP + code, **options)


test_api = table(
    using(
        "register_pytree_node",
        "pytree.register_pytree_node(Box, lambda b: ([b.item], b.label), lambda items, label: Box(*items, label),"
        " serialized_type_name=f'Box{id(Box)}')\n"
        "vars(pytree.tree_map(lambda n: n + 1, [Box((1, 2), 'kept')])[0])",
    ),
    using("tree_structure", "repr(pytree.tree_structure(tree).unflatten(range(7)))"),
    using("_get_node_type", "[pytree._get_node_type(part).__name__ for part in (*tree.values(), 1)]"),
    using("_dict_flatten", "pytree._dict_flatten({'b': 1, 'a': 2})"),
    using("_dict_unflatten", "pytree._dict_unflatten([1, 2], ['b', 'a'])"),
    using("SUPPORTED_NODES", "Box in pytree.SUPPORTED_NODES, pytree.SUPPORTED_NODES[dict].flatten_fn({'a': 1})"),
    using("TreeSpec", "pytree.tree_unflatten([1], pytree.TreeSpec(dict, ['k'], [pytree.tree_structure(0)]))"),
    using("LeafSpec", "pytree.tree_unflatten([1], pytree.LeafSpec())"),
    using("PyTree", "str(pytree.PyTree)"),
    using("Context", "str(pytree.Context)"),
)


def test_an_outline_that_the_first_release_pickled():
    code = "old = pytree.TreeSpec.__new__(pytree.TreeSpec)\n"
    code += "old.__setstate__({'outline': {'a': [object(), object()]}, 'num_leaves': 2})\n"
    assert on_paddle(SETUP + code + "pytree.tree_unflatten([1, 2], old)['a']") == [1, 2]
