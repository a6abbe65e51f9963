"""With this folder on `PYTHONPATH`, every Python process starts beside the simulated accelerator."""

import os

import simulator

if kind := os.environ.get(simulator.KIND_VARIABLE):
    simulator.start(kind)
