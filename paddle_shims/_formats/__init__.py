"""Checkpoint file formats. `torch2paddle weights` shares them, so they import only numpy and the standard library."""
