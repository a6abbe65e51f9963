"""Each program in torch_code/ converts to its namesake in paddle_code/, and both leave the same `result`.

After an intended change of the output, `python tools/update_code_library.py` rewrites paddle_code/ for review.
"""

from pathlib import Path

import pytest
from support.cases import BOTH_SIDES
from torch2paddle.verify import APIBase

TORCH_CODE, PADDLE_CODE = Path(__file__).with_name("torch_code"), Path(__file__).with_name("paddle_code")


@pytest.mark.parametrize("name", sorted({path.name for path in (*TORCH_CODE.glob("*.py"), *PADDLE_CODE.glob("*.py"))}))
def test_pair(name):
    program, expected = ((folder / name).read_text(encoding="utf-8") for folder in (TORCH_CODE, PADDLE_CODE))
    assert APIBase(name, path=[BOTH_SIDES]).run(program, ["result"], expect_code=expected)
