"""Modules of real projects, run on torch and, converted, on Paddle."""
