"""Write the expected output of every program in tests/code_library/torch_code. Review the diff afterwards."""

from pathlib import Path

from torch2paddle import convert_source

LIBRARY = Path(__file__).resolve().parents[1] / "tests" / "code_library"

if __name__ == "__main__":
    for program in sorted((LIBRARY / "torch_code").glob("*.py")):
        converted = convert_source(program.read_text(encoding="utf-8")).code
        (LIBRARY / "paddle_code" / program.name).write_text(converted, encoding="utf-8")
