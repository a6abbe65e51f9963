"""TensorBoard's reader must find the same in the files of both frameworks."""

import textwrap

from support.cases import case, table
from support.sides import on_paddle

WRITER = "torch.utils.tensorboard.SummaryWriter"


def program(code, options="", read="board(folder)"):
    return f"""
import tempfile
from boards import board, events, pixels
from torch.utils.tensorboard import SummaryWriter
with tempfile.TemporaryDirectory() as folder:
    with SummaryWriter(folder{options}) as writer:
{textwrap.indent(textwrap.dedent(code).strip(), " " * 8)}
    result = {read}
"""


def adding(method, *calls, **options):
    code = "\n".join(f"writer.{method}({arguments})" for arguments in calls)
    return case(f"{WRITER}.{method}", program(code), grad=False, **options)


def picture(*shape):
    return f"floats({', '.join(map(str, shape))}, low=-0.2, high=1.2)"


GRAPH = """
net = nn.Sequential(nn.Linear(3, 2), nn.Sequential(nn.BatchNorm1d(2), nn.Tanh()))
writer.add_graph(net, floats(4, 3, grad=False))
"""
FIGURE = """
from matplotlib.figure import Figure
figure = Figure((1, 1), dpi=20)
figure.add_subplot().plot([1, 3, 2])
writer.add_figure("one", figure, 2, False)
writer.add_figure("two", [figure, figure])
"""

LOGGED = """
from torch.utils.tensorboard.summary import hparams
first, *others = hparams({'lr': 0.1, 'net': 'a'}, {'top': 1})
writer._get_file_writer().add_summary(first, 2)
for summary in others:
    writer.file_writer.add_summary(summary, 2)
"""

test_writer = table(
    case("torch.utils.tensorboard.summary.hparams", program(LOGGED), grad=False),
    case(
        WRITER,
        program("writer.add_scalar('a', 1)", ", purge_step=3, filename_suffix='.x'"),
        skip_forms=["defaults omitted"],
    ),
    case(f"{WRITER}.get_logdir", program("same = writer.get_logdir() == folder", read="same")),
    case(f"{WRITER}.flush", program("writer.add_scalar('a', 1)\nwriter.flush()\nseen = board(folder)", read="seen")),
    case(f"{WRITER}.close", program("writer.add_scalar('a', 1)\nwriter.close()\nseen = board(folder)", read="seen")),
    adding(
        "add_scalar",
        "'loss/träin', floats(1), array(7)",
        "'big', 1e300, -2",
        "'half', array(0.5, 'bfloat16'), 2**40",
        "'new', np.int64(3), new_style=True",
        "'exact', 0.1, 1, 12.5, True, True",
    ),
    adding("add_scalar", "'a', floats(2)", expect_error=True),
    adding("add_scalars", "'a/b', {'x': 1, 'y': array(2.5)}, 3"),
    adding("add_text", "'note', 'naïve <b>\\n', 4"),
    adding(
        "add_tensor",
        "'i', ints(2, low=-5)",
        "'b', bools(2)",
        "'d', floats(2, dtype='float64')",
        "'f', floats(2, 3).T, 1",
    ),
    adding("add_histogram", "'a', floats(50)", "'b', ints(9), bins='auto'", "'c', floats(4, 9), 1, 7, 3.5, 3"),
    adding("add_histogram_raw", "'h', 0, 2.5, 3, 4, 9.25, [1, 3], [2, 1], 5"),
    adding(
        "add_image",
        f"'grey', {picture(1, 4, 5)}",
        f"'flat', {picture(4, 5)}, dataformats='WH'",
        "'bytes', ints(4, 5, 4, high=256, dtype='uint8'), 2, dataformats='HWC'",
    ),
    adding("add_images", f"'grid', {picture(11, 3, 2, 3)}, 1", f"'row', {picture(2, 1, 2, 3)}"),
    adding("add_image_with_boxes", f"'box', {picture(3, 12, 12)}, array([[1.0, 2, 8, 9]]), 1, rescale=2"),
    case(f"{WRITER}.add_figure", program(FIGURE), forms=False),
    adding("add_audio", "'sound', floats(1, 20), 2, 8000"),
    adding(
        "add_pr_curve",
        "'a', bools(30), floats(30, low=0, high=1), 1, 5, np.arange(30.0)",
        "'b', array([1]), array([0.3])",
    ),
    adding("add_pr_curve_raw", "'raw', [2, 1], [3, 0], [0, 3], [0, 1], [0.4, 1], [1, 0.5], 1, 2"),
    adding("add_mesh", "'m', floats(1, 4, 3), ints(1, 4, 3), ints(1, 2, 3, high=4), {'b': 1, 'a': 2}, 3"),
    adding("add_custom_scalars", "{'c': {'lines': ['Multiline', ['a', 'b']], 'band': ['Margin', ['a', 'b', 'c']]}}"),
    adding("add_custom_scalars_multilinechart", "['a', 'b'], 'group'"),
    adding("add_custom_scalars_marginchart", "['a', 'b', 'c'], title='band'"),
    adding(
        "add_hparams",
        "{'lr': 0.1, 'net': 'a', 'on': True, 'no': None, 't': array([2.0])}, {'top': 1}, {'net': ['a', 'b']}, 'run', 2",
        skip_forms=["defaults omitted"],  # the run is then named after the time
    ),
    adding(
        "add_embedding",
        f"floats(4, 2), ['a', 'b', 3, 'd'], {picture(4, 3, 2, 2)}, 5, 'e/\"f'",
        "floats(2, 2), [[1, 'x'], [2, 'y']], metadata_header=['n', 's']",
    ),
    case(
        f"{WRITER}.add_graph",
        program(
            GRAPH,
            read="sum(bool(event.graph_def) for event in events(folder)), net.training, net[1][0].running_mean",
        ),
        forms=False,
    ),
)


def test_a_graph_leads_from_the_input_through_the_layers_to_the_output():
    walk = """
from tensorboard.compat.proto.graph_pb2 import GraphDef
inputs = {node.name: list(node.input) for node in GraphDef.FromString(events(folder)[-1].graph_def).node}
path = ["output/0"]
while inputs[path[-1]]:
    path.append(inputs[path[-1]][0])
"""
    scopes = on_paddle(program(GRAPH + walk, read="' '.join(dict.fromkeys(name.rpartition('/')[0] for name in path))"))
    inner = "Sequential/Sequential[1]"
    assert scopes == f"output {inner}/Tanh[1] {inner}/BatchNorm1d[0] Sequential/Linear[0] input"


def test_a_video_is_an_animated_image():
    """torch needs moviepy for this."""
    code = "writer.add_video('v', torch.arange(3).view(1, 3, 1, 1, 1).expand(2, 3, 1, 4, 5) / 2)"
    read = "pixels(events(folder)[-1].summary.value[0].image.encoded_image_string)"
    frames = on_paddle(program(code, read=f"str([{read}.shape, {read}[:, 0, 0, 0].tolist()])"))
    assert frames == "[(3, 4, 10, 4), [0, 127, 255]]"
