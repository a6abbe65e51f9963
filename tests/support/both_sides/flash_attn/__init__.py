"""Stands in for `flash_attn`, which needs a GPU: its documented results in torch, one query at a time."""

from .flash_attn_interface import *  # noqa: F403

__version__ = "2.8.3"
