"""On the search path, this makes `import torch` fail, in child processes too."""

import sys

sys.modules["torch"] = sys.modules["torchvision"] = None
