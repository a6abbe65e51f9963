"""The parts of `module_db.py`."""
