"""One side of the benchmark. For each line `module.loop`, it runs that loop once and answers with a line of JSON."""

import importlib
import json
import sys
import time

import numpy as np

side, loops = sys.argv[1], {}
for line in sys.stdin:
    name, *arguments = line.split()
    if is_new := line not in loops:
        module, _, function = name.partition(".")
        loops = {line: getattr(importlib.import_module(f"{side}.{module}"), function)(*map(int, arguments))}
    start = time.process_time()
    results = loops[line]()
    seconds = time.process_time() - start
    values = {key: np.asarray(value.tolist() if hasattr(value, "tolist") else value) for key, value in results.items()}
    print(json.dumps([seconds, values if is_new else None], default=np.ndarray.tolist), flush=True)
