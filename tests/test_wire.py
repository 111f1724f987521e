from pathlib import Path

import numpy as np
import pytest

from playground.charts.wire import pack

MESSAGE = {
    "text": 'ŷ 中文 "quoted" 😀',
    "plain": (1, -2.5, True, None),
    "scalars": [np.float32(0.5), np.int64(7), np.False_],
    "flags": np.array([True, False, True]),
    "empty": np.empty(0, np.float32),
    "nested": [{"losses": np.array([0.25, np.nan, -np.inf], np.float32)}, np.array([0.1, 1e300])],
    "transposed": np.arange(6, dtype=np.int16).reshape(2, 3).T,
    "extremes": [
        np.array([np.iinfo(kind).min, np.iinfo(kind).max], kind)
        for kind in ("u1", "i1", "u2", "i2", "u4", "i4")
    ],
}


def test_pack_writes_the_bytes_that_the_browser_code_is_tested_on():
    assert pack(MESSAGE) == (Path(__file__).parent / "js/packed.bin").read_bytes()


@pytest.mark.parametrize("dtype", ["i8", "f2", ">f4", "U1", "O"])
def test_an_array_that_the_browser_cannot_read_is_refused(dtype):
    with pytest.raises(TypeError, match="no typed array"):
        pack({"rows": np.zeros(2, dtype)})
