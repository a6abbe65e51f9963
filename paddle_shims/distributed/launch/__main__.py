import sys

from ..run._ranks import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], "python -m paddle_shims.distributed.launch", passes_local_rank=True))
