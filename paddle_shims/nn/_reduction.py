"""`torch.nn._reduction`: the three ways to name how a loss is reduced."""

from __future__ import annotations

_NUMBERS = {"none": 0, "mean": 1, "elementwise_mean": 1, "sum": 2}


def get_enum(reduction: str) -> int:
    if reduction not in _NUMBERS:
        raise ValueError(f"the reduction must be 'none', 'mean' or 'sum', not {reduction!r}")
    return _NUMBERS[reduction]


def legacy_get_string(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> str:
    """The converted program is not warned that torch has deprecated these flags."""
    if reduce is not None and not reduce:
        return "none"
    return "mean" if size_average is None or size_average else "sum"


def legacy_get_enum(size_average: bool | None, reduce: bool | None, emit_warning: bool = True) -> int:
    return get_enum(legacy_get_string(size_average, reduce))


def chosen(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """Either of the old flags overrides `reduction`."""
    return reduction if size_average is None and reduce is None else legacy_get_string(size_average, reduce)
