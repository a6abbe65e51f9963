import json
from pathlib import Path

import pytest
from support.projects import CONVERTED_CALL, command

CALL = "torch.cat([a, b], dim=1)"


def notebook(*sources, language="python"):
    output = {"output_type": "stream", "name": "stdout", "text": ["torch.cat é 1.0e-05\n"]}
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [f"import torch; {CALL}"]}]
    cells += [
        {"cell_type": "code", "metadata": {"source": 1}, "outputs": [output], "source": source.splitlines(True)}
        for source in sources
    ]
    return {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4, "nbformat_minor": 4}


@pytest.fixture
def converted(project):
    def convert(*sources, **more):
        project({"n.ipynb": json.dumps(notebook(*sources), indent=1), **more})
        ran = command("-i", "src", "-o", "out")
        cells = json.loads(Path("out/n.ipynb").read_text())["cells"][1:]
        return ["".join(cell["source"]) for cell in cells], ran

    return convert


def test_imports_carry_between_cells(converted):
    cells, ran = converted("import os\nimport torch as th", "", "x = th.cat([a, b], dim=1);\n", "await f()")
    assert ran.status == 0
    assert cells[0] == "import os\nimport paddle_shims  # noqa: F401\nimport paddle"
    assert cells[1:] == ["", f"x = {CONVERTED_CALL};\n", "await f()"]
    assert command("--check", "out").status == 0


def test_a_notebook_shares_names_with_the_project_but_not_its_own_name(converted):
    cells, _ = converted("from n import *", "th.cat([a, b], dim=1)", **{"n.py": "import torch as th\n"})
    assert cells[1] == CONVERTED_CALL


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n{}",
        "!echo don't (\nfiles = !ls -l\nhere = %pwd\n{}",
        "for i in x:\n    !echo $i \\\n        more\n    {}",
        "y = (5\n% 2)\ntext = '''\n!not a command\n'''\n{}\nlen?",
        "pip install numpy\n{}",
        "%%time\nx = {}",
        "%time x = {}\n%timeit -n 3 -r1 {}",
        "%cd ..\r\n{}\r\n",
    ],
)
def test_magics_stay(converted, cell):
    cells, ran = converted("import torch", cell.replace("{}", CALL))
    assert ran.status == 0
    assert cells[1] == cell.replace("{}", CONVERTED_CALL)


def test_what_stays_on_torch_is_reported_by_cell(converted):
    sources = ["import torch", "!pip install torch", "%%writefile m.py\nimport torch", "def (", "\ntorch.no_such_api()"]
    cells, ran = converted(*sources)
    assert cells[1:4] == sources[1:4]
    lines = Path("src/n.ipynb").read_text().splitlines()
    found = [
        (lines[int(line.split(":")[1]) - 1].strip(), line.split()[1], line[-16:]) for line in ran.out.splitlines()[:4]
    ]
    assert found == [
        ('"!pip install torch"', "T203", "(cell 3, line 1)"),
        ('"import torch"', "T206", "(cell 4, line 2)"),
        ('"def ("', "T001", "(cell 5, line 1)"),
        ('"torch.no_such_api()"', "T101", "(cell 6, line 2)"),
    ]


@pytest.mark.parametrize(
    "write",
    [
        lambda document: json.dumps(document, indent=1, ensure_ascii=False).encode() + b"\n",
        lambda document: json.dumps(document, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda document: json.dumps(document).encode(),
    ],
)
def test_everything_but_the_changed_code_stays_byte_for_byte(project, write):
    project({"n.ipynb": write(notebook("import torch", f"# é\n{CALL}"))})
    command("-i", "src", "-o", "out")
    imports = "".join(json.loads(Path("out/n.ipynb").read_bytes())["cells"][1]["source"])
    assert Path("out/n.ipynb").read_bytes() == write(notebook(imports, f"# é\n{CONVERTED_CALL}"))


def test_source_as_one_string_and_other_languages(project):
    document = notebook()
    document["cells"].append({"cell_type": "code", "source": f"import torch\n{CALL}"})
    other = json.dumps(notebook(f'torch = pyimport("torch")\n{CALL}', language="julia"))
    project({"n.ipynb": json.dumps(document), "other.ipynb": other})
    assert command("-i", "src", "-o", "out").status == 0
    assert json.loads(Path("out/n.ipynb").read_text())["cells"][1]["source"].endswith(CONVERTED_CALL)
    assert Path("out/other.ipynb").read_text() == other


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cells": [', "not valid JSON"),
        ("", "not valid JSON"),
        ("[]", "no cells"),
        ('{"worksheets": []}', "format 3"),
        pytest.param(json.dumps(notebook("import torch", language="sage")), "'sage' as its language", id="language"),
        ('{"cells": [1]}', "cell 1 is not an object"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "source of cell 1 is not text"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_notebook_is_reported_and_copied(project, text, cause):
    project({"n.ipynb": text})
    ran = command("-i", "src", "-o", "out")
    assert ran.status == 1
    assert ran.out.startswith("src/n.ipynb:1:") and " T001 " in ran.out and cause in ran.out
    assert Path("out/n.ipynb").read_text() == text
