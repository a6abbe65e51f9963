"""`SummaryWriter`."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import _graph, _media, _projector, _summaries
from ._events import EventFile, nested

Step = int | None
Time = float | None


class SummaryWriter:
    """Writes each event at once, so `max_queue`, `flush_secs`, `flush` and `close` have nothing to do."""

    def __init__(
        self,
        log_dir: str | os.PathLike[str] | None = None,
        comment: str = "",
        purge_step: int | None = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        filename_suffix: str = "",
    ) -> None:
        self.log_dir = log_dir or os.path.join(
            "runs", f"{time.strftime('%b%d_%H-%M-%S')}_{socket.gethostname()}{comment}"
        )
        if "://" in os.fspath(self.log_dir):
            raise ValueError(f"{self.log_dir}: events can be written only to a local folder")
        self.max_queue, self.flush_secs, self.filename_suffix = max_queue, flush_secs, filename_suffix
        self.default_bins = _summaries.default_bins()
        self._runs = {"": EventFile(os.fspath(self.log_dir), filename_suffix, purge_step)}
        self._embeddings: list[str] = []

    def __enter__(self) -> SummaryWriter:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def flush(self) -> None:
        """Every event is in its file already."""

    def close(self) -> None:
        """No file is held open."""

    def get_logdir(self) -> Any:
        return self.log_dir

    def _get_file_writer(self) -> SummaryWriter:
        return self

    file_writer = property(_get_file_writer)

    def add_summary(self, summary: Any, global_step: Step = None, walltime: Time = None) -> None:
        """Of the file writer. It takes what `summary.hparams` gives, or one of TensorBoard's own messages."""
        self._add(summary if isinstance(summary, bytes) else summary.SerializeToString(), global_step, walltime)

    def _add(self, values: bytes, step: Step = None, walltime: Time = None, run: str = "") -> None:
        if run not in self._runs:
            self._runs[run] = EventFile(os.path.join(self.log_dir, run), self.filename_suffix)
        self._runs[run].add(nested(5, values), step, walltime)

    def add_scalar(
        self,
        tag: str,
        scalar_value: Any,
        global_step: Step = None,
        walltime: Time = None,
        new_style: bool = False,
        double_precision: bool = False,
    ) -> None:
        self._add(_summaries.scalar(tag, scalar_value, new_style, double_precision), global_step, walltime)

    def add_scalars(
        self, main_tag: str, tag_scalar_dict: Mapping[str, Any], global_step: Step = None, walltime: Time = None
    ) -> None:
        for tag, number in tag_scalar_dict.items():
            self._add(_summaries.scalar(main_tag, number), global_step, walltime, f"{main_tag.replace('/', '_')}_{tag}")

    def add_tensor(self, tag: str, tensor: Any, global_step: Step = None, walltime: Time = None) -> None:
        self._add(_summaries.tensor(tag, tensor), global_step, walltime)

    def add_text(self, tag: str, text_string: str, global_step: Step = None, walltime: Time = None) -> None:
        self._add(_summaries.text(tag, text_string), global_step, walltime)

    def add_histogram(
        self,
        tag: str,
        values: Any,
        global_step: Step = None,
        bins: Any = "tensorflow",
        walltime: Time = None,
        max_bins: int | None = None,
    ) -> None:
        bins = self.default_bins if isinstance(bins, str) and bins == "tensorflow" else bins
        self._add(_summaries.histogram(tag, values, bins, max_bins), global_step, walltime)

    def add_histogram_raw(
        self,
        tag: str,
        min: Any,
        max: Any,
        num: Any,
        sum: Any,
        sum_squares: Any,
        bucket_limits: Any,
        bucket_counts: Any,
        global_step: Step = None,
        walltime: Time = None,
    ) -> None:
        moments = (min, max, num, sum, sum_squares)
        self._add(_summaries.raw_histogram(tag, moments, bucket_limits, bucket_counts), global_step, walltime)

    def add_image(
        self, tag: str, img_tensor: Any, global_step: Step = None, walltime: Time = None, dataformats: str = "CHW"
    ) -> None:
        self._add(_media.image(tag, img_tensor, dataformats), global_step, walltime)

    def add_images(
        self, tag: str, img_tensor: Any, global_step: Step = None, walltime: Time = None, dataformats: str = "NCHW"
    ) -> None:
        self._add(_media.image(tag, img_tensor, dataformats), global_step, walltime)

    def add_image_with_boxes(
        self,
        tag: str,
        img_tensor: Any,
        box_tensor: Any,
        global_step: Step = None,
        walltime: Time = None,
        rescale: float = 1,
        dataformats: str = "CHW",
        labels: Any = None,
    ) -> None:
        labels = [labels] if isinstance(labels, str) else labels
        labels = labels if labels is not None and len(labels) == len(box_tensor) else None  # as torch has it
        self._add(_media.image(tag, img_tensor, dataformats, box_tensor, labels, rescale), global_step, walltime)

    def add_figure(
        self, tag: str, figure: Any, global_step: Step = None, close: bool = True, walltime: Time = None
    ) -> None:
        images = np.stack([_media.drawn(one, close) for one in (figure if isinstance(figure, list) else [figure])])
        self._add(_media.image(tag, images, "NHWC"), global_step, walltime)

    def add_video(
        self, tag: str, vid_tensor: Any, global_step: Step = None, fps: float = 4, walltime: Time = None
    ) -> None:
        self._add(_media.video(tag, vid_tensor, fps), global_step, walltime)

    def add_audio(
        self, tag: str, snd_tensor: Any, global_step: Step = None, sample_rate: int = 44100, walltime: Time = None
    ) -> None:
        self._add(_media.audio(tag, snd_tensor, sample_rate), global_step, walltime)

    def add_pr_curve(
        self,
        tag: str,
        labels: Any,
        predictions: Any,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: Time = None,
    ) -> None:
        self._add(_summaries.pr_curve(tag, labels, predictions, num_thresholds, weights), global_step, walltime)

    def add_pr_curve_raw(
        self,
        tag: str,
        true_positive_counts: Any,
        false_positive_counts: Any,
        true_negative_counts: Any,
        false_negative_counts: Any,
        precision: Any,
        recall: Any,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Any = None,  # torch does not use it either
        walltime: Time = None,
    ) -> None:
        counts = [true_positive_counts, false_positive_counts, true_negative_counts, false_negative_counts]
        self._add(_summaries.raw_pr_curve(tag, [*counts, precision, recall], num_thresholds), global_step, walltime)

    def add_mesh(
        self,
        tag: str,
        vertices: Any,
        colors: Any = None,
        faces: Any = None,
        config_dict: Mapping[str, Any] | None = None,
        global_step: Step = None,
        walltime: Time = None,
    ) -> None:
        self._add(_summaries.mesh(tag, vertices, faces, colors, config_dict), global_step, walltime)

    def add_custom_scalars(self, layout: Mapping[str, Mapping[str, Sequence[Any]]]) -> None:
        self._add(_summaries.custom_scalars(layout))

    def add_custom_scalars_multilinechart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        self.add_custom_scalars({category: {title: ["Multiline", tags]}})

    def add_custom_scalars_marginchart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        self.add_custom_scalars({category: {title: ["Margin", tags]}})

    def add_hparams(
        self,
        hparam_dict: dict[str, Any],
        metric_dict: dict[str, Any],
        hparam_domain_discrete: Mapping[str, Any] | None = None,
        run_name: str | None = None,
        global_step: Step = None,
    ) -> None:
        run = run_name or str(time.time())
        for values in _summaries.hparams(hparam_dict, metric_dict, hparam_domain_discrete or {}):
            self._add(values, global_step, run=run)
        for tag, number in metric_dict.items():
            self._add(_summaries.scalar(tag, number), global_step, run=run)

    def add_embedding(
        self,
        mat: Any,
        metadata: Any = None,
        label_img: Any = None,
        global_step: Step = None,
        tag: str = "default",
        metadata_header: Sequence[str] | None = None,
    ) -> None:
        root, step = Path(self.log_dir), int(global_step or 0)
        self._embeddings.append(_projector.write_embedding(root, tag, step, mat, metadata, metadata_header, label_img))
        (root / "projector_config.pbtxt").write_text("".join(self._embeddings), "utf-8")

    def add_graph(
        self, model: Any, input_to_model: Any = None, verbose: bool = False, use_strict_trace: bool = True
    ) -> None:
        """`use_strict_trace` lifts a restriction of torch's tracer that there is not here."""
        nodes = _graph.graph_of(model, input_to_model)
        if verbose:
            print("\n".join(f"{name} = {kind}({', '.join(inputs)})" for name, kind, inputs in nodes))
        self._runs[""].add(_graph.encoded(nodes))
