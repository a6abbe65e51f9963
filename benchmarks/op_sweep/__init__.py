"""The parts of `benchmarks/op_db.py`."""
