"""The projects of `projects.py`, and what runs them."""
