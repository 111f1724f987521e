"""From pen strokes to an 8 × 8 image like those of the digits data set.

Its images are 32 × 32 bitmaps, normalised by NIST's programs, whose ink was counted in blocks of
4 × 4. The bundled rows show what the normalising did: every digit fills the height and about 20
columns, holds about the same amount of ink, and has its top above its foot.
"""

from collections.abc import Sequence

import numpy as np

from playground.nn import Array
from playground.texts import Problem

Strokes = Sequence[Array]  # each (points, 2): x to the right and y downwards, in any unit

SIDE, BLOCK = 32, 4
WIDTH = 20
INK = 312  # the data set's mean count of pixels that are on
MOST_POINTS = 4_000
_NARROW = 0.4  # width over height below which a drawing is not stretched to the full width
_END = 0.08  # the share of the height that counts as the top, or the foot
_WIDEST_PEN = 5.5  # as a radius
_SAMPLES = 120
_CENTRES = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2


def read_strokes(given: object) -> list[Array]:
    """Check strokes from outside: lists of [x, y], each from 0 to 1."""
    try:
        if not isinstance(given, list | tuple):
            raise TypeError
        if sum(map(len, given)) > MOST_POINTS:
            raise Problem("digits.too_much_ink", most=MOST_POINTS)
        strokes = [np.array(stroke, float) for stroke in given]
    except (TypeError, ValueError, OverflowError):
        raise Problem("digits.bad_drawing") from None
    if not all(s.shape[1:] == (2,) and ((s >= 0) & (s <= 1)).all() for s in strokes):
        raise Problem("digits.bad_drawing")
    return strokes


def _along(strokes: Strokes) -> Array:
    """Evenly spaced points on the strokes, so that the pen's speed makes no difference."""
    distances = [np.append(0, np.hypot(*np.diff(s, axis=0).T).cumsum()) for s in strokes]
    step = sum(d[-1] for d in distances) / _SAMPLES or 1.0
    points = []
    for stroke, distance in zip(strokes, distances, strict=True):
        at = np.linspace(0, distance[-1], 2 + round(distance[-1] / step))
        points.append([np.interp(at, distance, values) for values in stroke.T])
    return np.hstack(points)


def _upright(x: Array, y: Array) -> tuple[Array, Array]:
    """Shear the top's left end to above the foot's, then stretch both ways to span -0.5 to 0.5."""
    height = max(np.ptp(y), np.ptp(x) / 4) or 1.0  # a dash stays a dash
    x, y = x / height, (y - (y.min() + y.max()) / 2) / height
    x = x + y * (x[y <= y.min() + _END].min() - x[y >= y.max() - _END].min())
    return (x - (x.min() + x.max()) / 2) / max(np.ptp(x), _NARROW), y


def bitmap(strokes: Strokes) -> Array:
    """(32, 32) booleans. Where the drawing was, how large and in what pen are all forgotten."""
    if not len(strokes):
        return np.zeros((SIDE, SIDE), bool)
    x, y = (values.astype(np.float32)[:, None] for values in _upright(*_along(strokes)))
    radius = 2.5
    # The pen is as wide as it takes to lay down the usual ink, and the box must allow for the pen.
    for _ in range(2):
        across = np.square(x * (WIDTH - 2 * radius) - _CENTRES)
        down = np.square(y * (SIDE - 1.4 * radius) - _CENTRES)  # cut flat at the top and the foot
        squared = (down[:, :, None] + across[:, None, :]).min(axis=0)
        radius = min(float(np.partition(squared, INK, axis=None)[INK]) ** 0.5, _WIDEST_PEN)
    return np.asarray(squared <= radius**2 + 1e-3)  # rounding must not split a tie


def block_counts(bitmaps: Array) -> Array:
    """(..., 64) counts from 0 to 16, as the data set holds them, for bitmaps (..., 32, 32)."""
    lead, side = bitmaps.shape[:-2], SIDE // BLOCK
    blocks = bitmaps.reshape(*lead, side, BLOCK, side, BLOCK)
    return np.asarray(blocks.sum(axis=(-3, -1)).reshape(*lead, side * side), float)
