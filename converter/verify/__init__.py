"""Run a program on torch and its conversion on Paddle, and compare them. Needs both frameworks and numpy."""

from .apibase import APIBase

__all__ = ["APIBase"]
