"""A softmax over very many classes, of which the rare ones share smaller layers."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import DType
from .._ops.probabilities import log_softmax
from ._containers import ModuleList, Sequential
from ._linear import Linear
from ._module import Module
from .functional._class_losses import cross_entropy
from .functional._reducing import require_classes

__all__ = ["AdaptiveLogSoftmaxWithLoss"]

ASMoutput = namedtuple("ASMoutput", ["output", "loss"])


class AdaptiveLogSoftmaxWithLoss(Module):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.cutoffs = [*cutoffs, n_classes]
        if not len(cutoffs) or any(low >= high or int(high) != high for low, high in pairwise([0, *self.cutoffs])):
            raise ValueError(f"the cutoffs must be rising whole numbers from 1 to {n_classes - 1}, not {cutoffs}")
        self.in_features, self.n_classes, self.div_value, self.head_bias = in_features, n_classes, div_value, head_bias
        self.shortlist_size, self.n_clusters = self.cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (low, high) in enumerate(pairwise(self.cutoffs), 1):
            sizes = pairwise([in_features, int(in_features // div_value**depth), high - low])
            self.tail.append(Sequential(*(Linear(*pair, False, device, dtype) for pair in sizes)))

    def reset_parameters(self) -> None:
        for layer in (self.head, *(layer for cluster in self.tail for layer in cluster)):
            layer.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> ASMoutput:
        if target_.ndim > 1 or list(input_.shape)[:-1] != list(target_.shape):
            raise RuntimeError(f"a target of shape {list(target_.shape)} does not fit an input of {list(input_.shape)}")
        rows, target = input_.reshape([-1, self.in_features]), target_.reshape([-1])
        require_classes(target, self.n_classes)
        head_target, surprises = target, paddle.zeros(target.shape, rows.dtype)
        for number, (low, high) in enumerate(pairwise(self.cutoffs)):
            is_member = (target >= low) & (target < high)
            members = paddle.nonzero(is_member).reshape([-1])
            if members.shape[0]:
                scores = self.tail[number](paddle.index_select(rows, members))
                within = cross_entropy(scores, paddle.index_select(target, members) - low, reduction="none")
                surprises = surprises + paddle.scatter_nd(members.unsqueeze(1), within, target.shape)
                head_target = paddle.where(
                    is_member, paddle.full_like(target, self.shortlist_size + number), head_target
                )
        surprises = surprises + cross_entropy(self.head(rows), head_target, reduction="none")
        return ASMoutput(-surprises.reshape(target_.shape), paddle.mean(surprises))

    def log_prob(self, input: Tensor) -> Tensor:
        head = log_softmax(self.head(input), 1)
        tails = [
            log_softmax(cluster(input), 1) + head[:, place : place + 1]
            for place, cluster in enumerate(self.tail, self.shortlist_size)
        ]
        return paddle.concat([head[:, : self.shortlist_size], *tails], 1)

    def predict(self, input: Tensor) -> Tensor:
        with paddle.no_grad():
            best = paddle.argmax(self.head(input), 1)
            # No class of a cluster is likelier than the cluster.
            return best if paddle.all(best < self.shortlist_size) else paddle.argmax(self.log_prob(input), 1)
