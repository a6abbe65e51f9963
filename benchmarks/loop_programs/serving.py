"""One side of the benchmark. For each line `module.loop`, it runs that loop and answers with a line of JSON."""

import importlib
import json
import sys
import time

import numpy as np

RUNS = 3  # the first finds the caches filled by another side
side, loops = sys.argv[1], {}
for line in sys.stdin:
    name, *arguments = line.split()
    if is_new := line not in loops:
        module, _, function = name.partition(".")
        if arguments:  # the height of a table, of which one is kept at a time
            loops.clear()
        loops[line] = getattr(importlib.import_module(f"{side}.{module}"), function)(*map(int, arguments))
    times = []
    for _ in range(1 if is_new else RUNS):
        start = time.process_time()
        results = loops[line]()
        times.append(time.process_time() - start)
    values = {key: np.asarray(value.tolist() if hasattr(value, "tolist") else value) for key, value in results.items()}
    print(json.dumps([min(times), values if is_new else None], default=np.ndarray.tolist), flush=True)
