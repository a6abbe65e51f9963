"""Numbers, text and settings as the values of a summary."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ._events import double, integer, integers, nested, single

# The code of each type, and the field of a tensor that holds its elements.
_TYPES = {
    "float32": (1, 5),
    "float64": (2, 6),
    "complex64": (8, 9),
    "complex128": (18, 12),
    "int32": (3, 7),
    "uint8": (4, 7),
    "int16": (5, 7),
    "int8": (6, 7),
    "int64": (9, 10),
    "bool": (10, 11),
}
_STRING = 7
_TINY = 1e-7


def as_array(data: Any) -> np.ndarray:
    if isinstance(data, Tensor):
        return np.asarray((data.astype("float32") if data.dtype == paddle.bfloat16 else data).detach().numpy())
    if isinstance(data, np.ndarray) or (np.isscalar(data) and not isinstance(data, str)):
        return np.asarray(data)
    raise NotImplementedError(f"expected a tensor, a numpy array or a number, not a {type(data).__name__}")


def value(tag: str, *content: bytes) -> bytes:
    return nested(1, nested(1, tag), *content)


def _for_plugin(name: str, *content: bytes) -> bytes:
    return nested(9, nested(1, nested(1, name), nested(2, *content)))


def _shape(sizes: Sequence[int]) -> bytes:
    return nested(2, *(nested(2, integer(1, size)) for size in sizes))


def _tensor(array: np.ndarray, with_shape: bool = True) -> bytes:
    array = array.astype("float32") if array.dtype == np.float16 else array
    code, field = _TYPES[array.dtype.name]
    elements = nested(field, array.tobytes()) if array.dtype.kind in "fc" else integers(field, array.flat)
    return nested(8, integer(1, code), _shape(array.shape) * with_shape, elements)


def _number(data: Any) -> float:
    array = as_array(data)
    if array.size != 1:
        raise AssertionError(f"a scalar must have one element, not the shape {array.shape}")
    return float(array.item())


def scalar(tag: str, data: Any, new_style: bool = False, double_precision: bool = False) -> bytes:
    if not new_style:
        return value(tag, single(2, _number(data)))
    number = np.array(_number(data), "float64" if double_precision else "float32")
    return value(tag, _tensor(number, with_shape=False), _for_plugin("scalars"))


def tensor(tag: str, data: Any) -> bytes:
    return value(tag, _tensor(as_array(data)), _for_plugin("tensor"))


def text(tag: str, string: str) -> bytes:
    content = nested(8, integer(1, _STRING), _shape([1]), nested(8, string))
    return value(f"{tag}/text_summary", content, _for_plugin("text"))


def default_bins() -> list[float]:
    """Edges that grow by a tenth, from 1e-12 to 1e20 on either side of zero."""
    edges = [1e-12]
    while edges[-1] * 1.1 < 1e20:
        edges.append(edges[-1] * 1.1)
    return [*(-edge for edge in reversed(edges)), 0, *edges]


def histogram(tag: str, data: Any, bins: Any, max_bins: int | None) -> bytes:
    values = as_array(data).astype("float64").ravel()
    if not values.size:
        raise ValueError(f"the histogram {tag!r} has no values")
    counts, edges = np.histogram(values, bins)
    if max_bins is not None and len(counts) > max_bins:
        starts = np.arange(0, len(counts), len(counts) // max_bins)
        counts, edges = np.add.reduceat(counts, starts), np.append(edges[starts], edges[-1])
    if not (filled := np.flatnonzero(counts)).size:
        raise ValueError(f"no value of the histogram {tag!r} lies within its bins")
    # Only right edges are stored, so an empty bucket in front gives the first its left edge.
    first, last = filled[0], filled[-1] + 1
    moments = (values.min(), values.max(), values.size, values.sum(), values.dot(values))
    return raw_histogram(tag, moments, edges[first : last + 1], [0, *counts[first:last]])


def raw_histogram(tag: str, moments: Sequence[Any], limits: Any, counts: Any) -> bytes:
    if len(limits) != len(counts):
        raise ValueError(f"the histogram {tag!r} has {len(limits)} limits for {len(counts)} counts")
    numbers = (double(field, _number(moment)) for field, moment in enumerate(moments, 1))
    lists = (nested(field, np.array(items, "<f8").tobytes()) for field, items in ((6, limits), (7, counts)))
    return value(tag, nested(5, *numbers, *lists))


def pr_curve(tag: str, labels: Any, predictions: Any, thresholds: int, weights: Any) -> bytes:
    thresholds = min(thresholds, 127)
    buckets = np.floor(as_array(predictions) * (thresholds - 1))
    truth, weights = as_array(labels).astype("float64"), 1.0 if weights is None else as_array(weights)
    true, false = (
        np.histogram(buckets, thresholds, (0, thresholds - 1), weights=share * weights)[0][::-1].cumsum()[::-1]
        for share in (truth, 1 - truth)
    )
    precision, recall = true / np.maximum(true + false, _TINY), true / max(true[0], _TINY)
    return raw_pr_curve(tag, [true, false, false[0] - false, true[0] - true, precision, recall], thresholds)


def raw_pr_curve(tag: str, rows: Sequence[Any], thresholds: int) -> bytes:
    table = np.stack([np.asarray(row, "float32") for row in rows])
    return value(tag, _tensor(table), _for_plugin("pr_curves", integer(2, min(thresholds, 127))))


def mesh(tag: str, vertices: Any, faces: Any, colors: Any, config: Mapping[str, Any] | None) -> bytes:
    given = {(1, "VERTEX"): vertices, (2, "FACE"): faces, (3, "COLOR"): colors}
    parts = {kind: as_array(data).astype("float32") for kind, data in given.items() if data is not None}
    settings, present = json.dumps(config or {}, sort_keys=True), sum(1 << code for code, _ in parts)

    def about(code: int, array: np.ndarray) -> bytes:
        facts = (integer(3, code), nested(5, settings), integers(6, array.shape), integer(7, present))
        return _for_plugin("mesh", nested(2, tag), *facts)

    return b"".join(value(f"{tag}_{name}", _tensor(array), about(code, array)) for (code, name), array in parts.items())


def _chart(title: str, kind: str, tags: Sequence[str]) -> bytes:
    if kind != "Margin":
        return nested(2, nested(1, title), nested(2, *(nested(1, tag) for tag in tags)))
    if len(tags) != 3:
        raise AssertionError(f"the margin chart {title!r} needs three tags: a value and its two bounds")
    return nested(2, nested(1, title), nested(3, nested(1, *map(nested, (1, 2, 3), tags))))


def custom_scalars(layout: Mapping[str, Mapping[str, Sequence[Any]]]) -> bytes:
    categories = (
        nested(2, nested(1, name), *(_chart(title, *chart) for title, chart in charts.items()))
        for name, charts in layout.items()
    )
    content = nested(8, integer(1, _STRING), _shape([]), nested(8, *categories))
    return value("custom_scalars__config__", content, _for_plugin("custom_scalars"))


def _setting(data: Any) -> bytes:
    if not isinstance(data, str | int | float | Tensor):
        raise ValueError(f"a hyperparameter must be a number, a string or a tensor, not a {type(data).__name__}")
    return nested(3, data) if isinstance(data, str) else double(2, as_array(data).flat[0])


def hparams(settings: Mapping[str, Any], metrics: Mapping[str, Any], domains: Mapping[str, Any]) -> list[bytes]:
    """The experiment, the start of its session, and the end."""
    settings = {name: data for name, data in settings.items() if data is not None}
    kinds = [
        nested(
            4,
            nested(1, name),
            integer(4, 1 if isinstance(data, str) else 3),
            nested(5, *(nested(1, _setting(option)) for option in domains[name])) if name in domains else b"",
        )
        for name, data in settings.items()
    ]
    parts = {
        "experiment": nested(2, *kinds, *(nested(5, nested(1, nested(2, name))) for name in metrics)),
        "session_start_info": nested(
            3, *(nested(1, nested(1, k), nested(2, _setting(v))) for k, v in settings.items())
        ),
        "session_end_info": nested(4, integer(1, 1)),
    }
    return [value(f"_hparams_/{name}", _for_plugin("hparams", content)) for name, content in parts.items()]
