"""The short-time Fourier transform, its inverse, and their windows."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method
from .._core.autocasting import wide_on_host
from .._core.computing import own, require_floats
from .._core.dtypes import COMPLEX, DType, cast, promoted
from .._core.factories import as_int, factory
from .._core.tensors import is_eager
from ..nn.functional._padding import pad
from ..signal import windows

__all__ = ["bartlett_window", "blackman_window", "hamming_window", "hann_window", "istft", "kaiser_window", "stft"]

_SMALLEST_ENVELOPE = 1e-11  # below this, torch too refuses to divide by the overlapped windows


@factory
def bartlett_window(window_length: int, periodic: bool = True, *, dtype: DType) -> Tensor:
    return windows.bartlett(window_length, sym=not periodic, dtype=dtype)


@factory
def blackman_window(window_length: int, periodic: bool = True, *, dtype: DType) -> Tensor:
    return windows.blackman(window_length, sym=not periodic, dtype=dtype)


@factory
def hamming_window(
    window_length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: DType
) -> Tensor:
    return windows.general_cosine(window_length, a=[alpha, beta], sym=not periodic, dtype=dtype)


@factory
def hann_window(window_length: int, periodic: bool = True, *, dtype: DType) -> Tensor:
    return windows.hann(window_length, sym=not periodic, dtype=dtype)


@factory
def kaiser_window(window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: DType) -> Tensor:
    return windows.kaiser(window_length, beta=abs(beta), sym=not periodic, dtype=dtype)


def _framing(
    input: Tensor, n_fft: int, hop_length: int | None, win_length: int | None, window: Tensor | None
) -> tuple[int, int, Tensor]:
    """The size of a frame, the hop, and the window centred in a frame."""
    size = as_int(n_fft)
    hop = size // 4 if hop_length is None else as_int(hop_length)
    width = size if win_length is None else as_int(win_length)
    if hop < 1 or not 0 < width <= size:
        raise RuntimeError(f"expected hop_length > 0 and 0 < win_length <= n_fft, not {hop}, {width} and {size}")
    window = (
        paddle.ones([width], own.real(input).dtype if input.dtype in COMPLEX else input.dtype)
        if window is None
        else window
    )
    if list(window.shape) != [width]:
        raise RuntimeError(f"expected a window of shape [{width}], not {list(window.shape)}")
    before = (size - width) // 2
    return size, hop, _padded(window, before, size - width - before)


def _padded(signal: Tensor, before: int, after: int, mode: str = "constant") -> Tensor:
    if not before and not after:
        return signal
    if signal.dtype in COMPLEX:
        return own.complex(*(_padded(part(signal), before, after, mode) for part in (own.real, own.imag)))
    return pad(signal.unsqueeze(0), [before, after], mode).squeeze(0)


@or_own_method
@wide_on_host
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    """Without `return_complex`, which torch demands since 2.0, a real signal gives real pairs as it did before."""
    require_floats("stft", input)
    if input.ndim not in (1, 2):
        raise RuntimeError(f"stft() needs a signal or a batch of them, not the shape {list(input.shape)}")
    size, hop, window = _framing(input, n_fft, hop_length, win_length, window)
    if center:
        input = _padded(input, size // 2, size // 2, pad_mode)
    elif align_to_window and win_length is not None:
        input = _padded(input, (size - win_length) // 2, (size - win_length + 1) // 2)
    if 0 <= input.shape[-1] < size:
        raise RuntimeError(f"stft(): n_fft={size} exceeds the length {input.shape[-1]} of the signal")
    frames, window = promoted(paddle.signal.frame(input, size, hop), window)
    is_complex = frames.dtype in COMPLEX
    if is_complex and onesided:
        raise RuntimeError("stft() of a complex signal or window cannot be onesided")
    transform = paddle.fft.fft if is_complex or onesided is False else paddle.fft.rfft
    spectrum = transform(frames * window.unsqueeze(-1), None, -2, "ortho" if normalized else "backward")
    return spectrum if (is_complex if return_complex is None else return_complex) else own.as_real(spectrum)


@or_own_method
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    if input.dtype not in COMPLEX or input.ndim not in (2, 3):
        raise RuntimeError("istft() needs a complex tensor of two or three dimensions, such as stft() gives")
    size, hop, window = _framing(input, n_fft, hop_length, win_length, window)
    bins, norm = input.shape[-2], "ortho" if normalized else "backward"
    onesided = bins != size if onesided is None else onesided
    if bins != (size // 2 + 1 if onesided else size):
        raise RuntimeError(f"istft(): {bins} frequencies do not fit n_fft={size}")
    if (return_complex and onesided) or (window.dtype in COMPLEX and not return_complex):
        raise RuntimeError(
            "istft() gives a complex signal only from a two-sided spectrum, and needs to for a complex window"
        )
    if return_complex:
        frames = paddle.fft.ifft(input, None, -2, norm)
    else:
        frames = paddle.fft.irfft(input[..., : size // 2 + 1, :], size, -2, norm)
    frames, window = promoted(frames, window.unsqueeze(-1))
    signal = paddle.signal.overlap_add(frames * window, hop)
    envelope = paddle.signal.overlap_add(
        paddle.ones_like(frames[0] if frames.ndim == 3 else frames) * window * window, hop
    )
    start = size // 2 if center else 0
    stop = start + as_int(length) if length is not None else -start or None
    signal, envelope = signal[..., start:stop], envelope[start:stop]
    if is_eager(envelope) and own.any(own.abs(envelope) < _SMALLEST_ENVELOPE):
        raise RuntimeError("istft(): the windows do not overlap everywhere, so the signal cannot be recovered")
    signal = signal / cast(envelope, signal.dtype)
    return signal if length is None else _padded(signal, 0, as_int(length) - signal.shape[-1])
