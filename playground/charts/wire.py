"""Bytes for a browser component: JSON, with its arrays kept binary. static/lib/wire.js reads it."""

import json
import struct

import numpy as np

# The dtypes that the browser can read, and what each becomes there.
TYPED_ARRAYS = {
    "b1": "Uint8Array",
    "u1": "Uint8Array",
    "i1": "Int8Array",
    "u2": "Uint16Array",
    "i2": "Int16Array",
    "u4": "Uint32Array",
    "i4": "Int32Array",
    "f4": "Float32Array",
    "f8": "Float64Array",
}


def pack(message: object) -> bytes:
    """The JSON's length, the JSON, then the arrays, each starting on a multiple of 8 bytes.

    An array arrives flat, as the typed array of its dtype. Only arrays may hold NaN.
    """
    blobs: list[bytes] = []
    size = 0

    def stand_in(value: object) -> object:
        nonlocal size
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(type(value))
        order, kind = value.dtype.str[0], value.dtype.str[1:]
        if order == ">" or kind not in TYPED_ARRAYS:
            raise TypeError(f"The browser has no typed array for {value.dtype}")
        blobs.append(value.tobytes() + bytes(-value.nbytes % 8))
        start, size = size, size + len(blobs[-1])
        return {"$array": [kind, start, value.size]}

    head = json.dumps(message, default=stand_in, allow_nan=False, separators=(",", ":")).encode()
    head += b" " * (-len(head) % 8)
    return b"".join([struct.pack("<Q", len(head)), head, *blobs])
