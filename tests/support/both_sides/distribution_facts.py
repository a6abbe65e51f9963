"""What a distribution or a transform answers, on either framework. Test programs import this module unconverted."""

import numpy as np
from samples import array

DRAWS = 20000


def answer(question):
    try:
        return question()
    except NotImplementedError:
        return "not implemented"


def facts(distribution, value, leave=()):
    """Everything deterministic, and the shape, dtype and gradient flag of the samples."""
    d = distribution
    questions = {
        **{name: lambda name=name: getattr(d, name) for name in ("mean", "mode", "variance", "stddev")},
        **{name: getattr(d, name) for name in ("entropy", "perplexity", "enumerate_support")},
        "parameters": lambda: {name: getattr(d, name) for name in sorted(d.arg_constraints)},
        "kind": lambda: [d.batch_shape, d.event_shape, d.has_rsample, d.has_enumerate_support, type(d).__name__],
        "support": lambda: [d.support.is_discrete, d.support.event_dim, d.support.check(value)],
        "log_prob": lambda: d.log_prob(value),
        "cdf": lambda: d.cdf(value),
        "icdf": lambda: d.icdf(array(0.3)),
        "sample": lambda: [_form(d.sample()), _form(d.sample((3, 1))), bool(d.support.check(d.sample((9,))).all())],
        "rsample": lambda: _form(d.rsample([2])),
        "expand": lambda: _expanded(d, value),
    }
    return {name: answer(question) for name, question in questions.items() if name not in leave}


def _form(tensor):
    return tuple(tensor.shape), tensor.dtype, tensor.requires_grad


def _expanded(distribution, value):
    wide = distribution.expand((2, *distribution.batch_shape))
    return wide.batch_shape, wide.log_prob(value), _form(wide.sample((3,)))


def spread(distribution, points):
    """The share of draws up to each point and, with `rsample`, a smooth one whose gradient is the pathwise one."""
    draw = distribution.rsample if distribution.has_rsample else distribution.sample
    draws = draw((DRAWS,))
    points = points[0] if points.ndim == draws.ndim else points
    numbers, limits = (tensor.detach().numpy().astype("float64") for tensor in (draws, points))
    gaps = (numbers - limits).reshape(DRAWS, -1)
    shares = np.append((gaps <= 0).mean(0), (gaps.sum(1) <= 0).mean())
    return shares, (draws - points.detach()).sigmoid().mean(0) if distribution.has_rsample else None


def transform_facts(transform, x):
    t, y = transform, transform(x)
    questions = {
        "y": lambda: y,
        "back": lambda: t.inv(y.clone()),
        "jacobian": lambda: [t.log_abs_det_jacobian(x, y), t.inv.log_abs_det_jacobian(y, x)],
        "sign": lambda: t.sign,
        "shapes": lambda: [tuple(t.forward_shape(x.shape)), tuple(t.inverse_shape(y.shape))],
        "sets": lambda: [t.bijective, t.domain.event_dim, t.codomain.event_dim],
        "inside": lambda: [t.domain.check(x), t.codomain.check(y)],
        "cached": lambda: (cached := t.with_cache(1)).inv(cached(x)),
        "equal": lambda: [t == t, t.inv == t.inv, t.inv.inv == t, t != t.inv],
    }
    return {name: answer(question) for name, question in questions.items()}
