"""Separate random streams, so that changing one setting never disturbs another's draws."""

import zlib

import numpy as np


def stream(seed: int, purpose: str, *position: int) -> np.random.Generator:
    """The generator for one purpose. It depends on its arguments alone, so it needs no saving."""
    return np.random.Generator(np.random.PCG64([seed, zlib.crc32(purpose.encode()), *position]))
