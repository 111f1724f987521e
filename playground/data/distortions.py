"""Distorted copies of 8 × 8 digits. There is no mirroring: it changes what a digit is."""

from collections.abc import Callable, Collection

import numpy as np

from playground.nn import Array

SIDE, FULL = 8, 16
# Each pixel's place as a complex number, column + i·row, from the image's centre.
_AXIS = np.arange(SIDE) - (SIDE - 1) / 2
_PLACES = (_AXIS + 1j * _AXIS[:, None]).ravel()

# Each takes the places (images, 64) that pixels are read from, and a source of n random numbers
# per image, each within ± the strength.
Draw = Callable[[int], Array]


def _shift(at: Array, draw: Draw) -> Array:
    return np.asarray(at + 0.5 * (draw(1) + 1j * draw(1)))


def _zoom(at: Array, draw: Draw) -> Array:
    return np.asarray(at.real * np.exp(0.15 * draw(1)) + 1j * at.imag * np.exp(0.08 * draw(1)))


def _rotate(at: Array, draw: Draw) -> Array:
    return np.asarray(at * np.exp(1j * np.radians(10) * draw(1)))


def _warp(at: Array, draw: Draw) -> Array:
    """Pull at nine pins, each of which drags the pixels near it along."""
    pins = 3 * np.add.outer([-1j, 0, 1j], [-1, 0, 1]).ravel()
    reach = np.exp(-np.square(np.abs(pins[:, None] - _PLACES) / 2.2))
    return np.asarray(at + 0.7 * (draw(9) + 1j * draw(9)) @ (reach / reach.sum(axis=0)))


_MOVES = {"shift": _shift, "zoom": _zoom, "rotate": _rotate, "warp": _warp}
DISTORTIONS = (*_MOVES, "noise")


def resample(images: Array, at: Array) -> Array:
    """Read images (n, 64) at places (n, 64), blending the nearest pixels. Outside is blank."""
    down, across = (
        np.maximum(0, 1 - np.abs(part[..., None] - _AXIS)) for part in (at.imag, at.real)
    )
    return np.asarray(((down @ images.reshape(-1, SIDE, SIDE)) * across).sum(axis=-1))


def distort(
    images: Array, kinds: Collection[str], rng: np.random.Generator, strength: float = 1.0
) -> Array:
    """One copy of each image (n, 64), with every distortion in `kinds` drawn afresh for each."""

    def draw(count: int) -> Array:
        return rng.uniform(-strength, strength, (len(images), count))

    at = np.broadcast_to(_PLACES, images.shape)
    for name, move in _MOVES.items():
        if name in kinds:
            at = move(at, draw)
    copies = resample(images, at)
    if "noise" in kinds:
        copies += 4 * draw(SIDE * SIDE)
    return np.asarray(copies.clip(0, FULL).round())
