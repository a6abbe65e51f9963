"""Run the converter from a checkout, without installing it: `python cli.py -i SRC -o OUT`."""

import sys

from converter.cli import main

if __name__ == "__main__":
    sys.exit(main())
