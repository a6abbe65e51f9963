"""Recurrent layers and their cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.autocasting import card_dtype, is_autocasting, lowered_to
from .._core.dtypes import DType, cast, widened
from .._core.tensors import is_eager, is_tensor
from .._ops import cells
from . import init
from ._module import Module
from ._parameter import empty_parameter
from ._recurrence import GATES, Weights, run_layers
from .functional._attention import size_of
from .functional._dropout import checked_probability
from .utils.rnn import PackedSequence, packed_rows, padded_rows

__all__ = ["GRU", "LSTM", "RNN", "GRUCell", "LSTMCell", "RNNBase", "RNNCell", "RNNCellBase"]


def _initialise(layer: Module) -> None:
    bound = 1 / math.sqrt(layer.hidden_size) if layer.hidden_size > 0 else 0.0
    for parameter in layer.parameters():
        init.uniform_(parameter, -bound, bound)


def _described(layer: Module, **defaults: Any) -> str:
    changed = [
        f"{name}={value}" for name in defaults if (value := getattr(layer, name, None)) not in (defaults[name], None)
    ]
    return ", ".join([str(layer.input_size), str(layer.hidden_size), *changed])


def _require_nonlinearity(nonlinearity: str) -> None:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"the nonlinearity must be 'tanh' or 'relu', not {nonlinearity!r}")


class RNNBase(Module):
    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if mode not in GATES:
            raise ValueError(f"the mode must be one of {list(GATES)}, not {mode!r}")
        if hidden_size <= 0 or num_layers <= 0:
            raise ValueError(f"hidden_size ({hidden_size}) and num_layers ({num_layers}) must be positive")
        if proj_size and (mode != "LSTM" or not 0 < proj_size < hidden_size):
            raise ValueError(f"only an LSTM takes a proj_size, which must lie below hidden_size; it is {proj_size}")
        self.mode, self.input_size, self.hidden_size, self.num_layers = mode, input_size, hidden_size, num_layers
        self.bias, self.batch_first, self.dropout = bias, batch_first, checked_probability(dropout)
        self.bidirectional, self.proj_size = bidirectional, proj_size
        self._all_weights: list[list[str]] = []
        gates, emitted = GATES[mode] * hidden_size, proj_size or hidden_size
        suffixes = ("", "_reverse") if bidirectional else ("",)
        for layer in range(num_layers):
            shapes = {
                "weight_ih": [gates, emitted * len(suffixes) if layer else input_size],
                "weight_hh": [gates, emitted],
            }
            shapes |= {"bias_ih": [gates], "bias_hh": [gates]} if bias else {}
            shapes |= {"weight_hr": [proj_size, hidden_size]} if proj_size else {}
            for suffix in suffixes:
                self._all_weights.append([f"{role}_l{layer}{suffix}" for role in shapes])
                for name, shape in zip(self._all_weights[-1], shapes.values(), strict=True):
                    setattr(self, name, empty_parameter(*shape, device=device, dtype=dtype))
        self._flat_weights_names = [name for names in self._all_weights for name in names]
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _initialise(self)

    def flatten_parameters(self) -> None:
        """On torch this only moves the weights into one block of memory. Paddle's kernel takes them as they lie."""

    _init_flat_weights = _update_flat_weights = flatten_parameters

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """Looked up by name each time, since `weight_norm` and weight dropout replace them between calls."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> list[Tensor | None]:
        return [getattr(self, name, None) for name in self._flat_weights_names]

    @_flat_weights.setter
    def _flat_weights(self, weights: Sequence[Tensor | None]) -> None:
        for name, weight in zip(self._flat_weights_names, weights, strict=True):
            if weight is not getattr(self, name, None):
                self.__dict__[name] = weight

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        if input.ndim != (3 if batch_sizes is None else 2) or input.shape[-1] != self.input_size:
            raise RuntimeError(f"an input of shape {list(input.shape)} does not fit an input_size of {self.input_size}")

    def get_expected_hidden_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, int, int]:
        batch = size_of(input, 0 if self.batch_first else 1) if batch_sizes is None else int(batch_sizes[0])
        return len(self._all_weights), batch, self.proj_size or self.hidden_size

    def check_hidden_size(
        self, hx: Tensor, expected_hidden_size: Sequence[int], msg: str = "the state needs the shape {}, not {}"
    ) -> None:
        if is_eager(hx) and list(hx.shape) != list(expected_hidden_size):
            raise RuntimeError(msg.format(tuple(expected_hidden_size), list(hx.shape)))

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        self.check_input(input, batch_sizes)
        for part, shape in zip(self._parts(hidden), self._state_shapes(input, batch_sizes), strict=True):
            self.check_hidden_size(part, shape)

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        if permutation is None:
            return hx
        return self._whole([paddle.index_select(part, permutation, 1) for part in self._parts(hx)])

    def _parts(self, hx: Any) -> list[Tensor]:
        return [hx[0], hx[1]] if self.mode == "LSTM" else [hx]

    def _whole(self, parts: list[Tensor]) -> Any:
        return tuple(parts) if self.mode == "LSTM" else parts[0]

    def _state_shapes(self, input: Tensor, batch_sizes: Tensor | None) -> list[list[int]]:
        count, batch, size = self.get_expected_hidden_size(input, batch_sizes)
        return [[count, batch, size], [count, batch, self.hidden_size]][: 2 if self.mode == "LSTM" else 1]

    def _run(self, steps: Tensor, hx: Any, lengths: Tensor | None) -> tuple[Tensor, Any]:
        """The kernel trusts its operands, so their shapes and dtypes have to be checked before."""
        state, groups = self._parts(hx), self.all_weights
        dtypes = {tensor.dtype for tensor in (steps, *state, *(weight for group in groups for weight in group))}
        if len(dtypes) > 1 and not is_autocasting():
            raise ValueError(
                f"the input, the state and the weights need one dtype, but have {sorted(map(str, dtypes))}"
            )
        weights = [
            Weights(**{name.rpartition("_l")[0]: widened(group[place]) for place, name in enumerate(names)})
            for names, group in zip(self._all_weights, groups, strict=True)
        ]
        directions, dropout_p = 2 if self.bidirectional else 1, self.dropout if self.training else 0.0
        state = [widened(part) for part in state]
        dtype = card_dtype(steps) or steps.dtype
        with lowered_to(None, "cuda"):
            output, state = run_layers(self.mode, widened(steps), state, weights, directions, dropout_p, lengths)
        return cast(output, dtype), self._whole([cast(part, dtype) for part in state])

    def _checked_state(self, input: Tensor, hx: Any, batch_sizes: Tensor | None) -> Any:
        if hx is None:
            hx = self._whole([paddle.zeros(shape, input.dtype) for shape in self._state_shapes(input, batch_sizes)])
        RNNBase.check_forward_args(self, input, hx, batch_sizes)
        return hx

    def _forward_packed(self, input: PackedSequence, hx: Any) -> tuple[PackedSequence, Any]:
        start = self._checked_state(input.data, hx, input.batch_sizes)
        start = start if hx is None else self.permute_hidden(start, input.sorted_indices)
        steps, lengths = padded_rows(input.data, input.batch_sizes)
        output, final = self._run(steps, start, lengths)
        packed = PackedSequence(packed_rows(output, input.batch_sizes), *input[1:])
        return packed, self.permute_hidden(final, input.unsorted_indices)

    def forward(self, input: Any, hx: Any = None) -> tuple[Any, Any]:
        if not is_tensor(input):
            return self._forward_packed(input, hx)
        if input.ndim not in (2, 3):
            raise ValueError(f"{type(self).__name__} needs an input of 2 or 3 dimensions, not {input.ndim}")
        is_batched, batch_axis = input.ndim == 3, 0 if self.batch_first else 1
        if not is_batched:
            input = input.unsqueeze(batch_axis)
            hx = None if hx is None else self._whole([part.unsqueeze(1) for part in self._parts(hx)])
        if input.shape[1 - batch_axis] == 0:
            raise RuntimeError(f"{type(self).__name__} needs a sequence of at least one step")
        steps = paddle.transpose(input, [1, 0, 2]) if self.batch_first else input
        output, final = self._run(steps, self._checked_state(input, hx, None), None)
        if not is_batched:
            return output.squeeze(1), self._whole([part.squeeze(1) for part in self._parts(final)])
        return paddle.transpose(output, [1, 0, 2]) if self.batch_first else output, final

    def extra_repr(self) -> str:
        return _described(self, proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0, bidirectional=False)


class RNN(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        _require_nonlinearity(nonlinearity)
        super().__init__(f"RNN_{nonlinearity.upper()}", input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class LSTM(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", *args, **kwargs)

    def get_expected_cell_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, ...]:
        return tuple(self._state_shapes(input, batch_sizes)[1])


class GRU(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", *args, **kwargs)


class RNNCellBase(Module):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool, num_chunks: int, device: Any = None, dtype: DType = None
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates = num_chunks * hidden_size
        self.weight_ih = empty_parameter(gates, input_size, device=device, dtype=dtype)
        self.weight_hh = empty_parameter(gates, hidden_size, device=device, dtype=dtype)
        for name in ("bias_ih", "bias_hh"):
            self.register_parameter(name, empty_parameter(gates, device=device, dtype=dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _initialise(self)

    def _checked_state(self, input: Tensor, state: Tensor | None) -> Tensor:
        if input.ndim not in (1, 2):
            raise ValueError(f"{type(self).__name__} needs an input of 1 or 2 dimensions, not {input.ndim}")
        shape = [size_of(input, 0), self.hidden_size] if input.ndim == 2 else [self.hidden_size]
        if state is None:
            return paddle.zeros(shape, input.dtype)
        if is_eager(state) and list(state.shape) != shape:
            raise RuntimeError(f"the state needs the shape {shape}, not {list(state.shape)}")
        return state

    def extra_repr(self) -> str:
        return _described(self, bias=True, nonlinearity="tanh")


class RNNCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        _require_nonlinearity(self.nonlinearity)
        cell = cells.rnn_tanh_cell if self.nonlinearity == "tanh" else cells.rnn_relu_cell
        return cell(input, self._checked_state(input, hx), self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)


class LSTMCell(RNNCellBase):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: Sequence[Tensor] | None = None) -> tuple[Tensor, Tensor]:
        state = [self._checked_state(input, None if hx is None else hx[part]) for part in (0, 1)]
        return cells.lstm_cell(input, state, self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)


class GRUCell(RNNCellBase):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: DType = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        state = self._checked_state(input, hx)
        return cells.gru_cell(input, state, self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)
