"""The log of edits as one short word for a link. docs/formats.md gives the layout."""

import base64
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from playground import limits
from playground.data.plane import Point
from playground.experiment.edits import Change, Edit, Points, SetWeight
from playground.nn import Array
from playground.sharing.arrays import inflate
from playground.sharing.checks import LOGGED_POINTS, parse_json, require, spellings
from playground.sharing.sections import read_edits, write_edit

_MOST_BYTES = 16 * 2**20


def _planes(values: Sequence[int] | Array) -> Iterator[bytes]:
    """How many bytes the largest needs; then every value's low byte, every next byte, and so on.

    Bytes of one kind then lie together, and the predictable ones compress to almost nothing.
    """
    column = np.array(values, "<u8")
    width = (int(column.max(initial=0)).bit_length() + 7) // 8
    yield bytes([width])
    for plane in column.view(np.uint8).reshape(-1, 8).T[:width]:
        yield plane.tobytes()


class _Columns:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def read(self, count: int) -> list[int]:
        width = self.data[self.at]
        require(0 <= count <= LOGGED_POINTS and width <= 8)
        cells = np.zeros((count, 8), np.uint8)
        planes = np.frombuffer(self.data, np.uint8, width * count, self.at + 1)
        cells[:, :width] = planes.reshape(width, count).T
        self.at += 1 + width * count
        values: list[int] = cells.view("<u8").ravel().tolist()
        return values


def pack_log(edits: Sequence[Edit], start: Mapping[str, str]) -> str:
    """`start` holds the first values of the settings that the edits change."""
    others = [write_edit(edit) for edit in edits if not isinstance(edit, Points)]
    for entry in others:
        del entry["step"]
    head = {"count": len(edits), "start": dict(start), "edits": others}
    moves = [edit for edit in edits if isinstance(edit, Points)]
    points = chain.from_iterable(edit.add + edit.drop for edit in moves)
    columns: list[Sequence[int] | Array] = [
        [isinstance(edit, Points) for edit in edits],
        np.diff([0, *(edit.step for edit in edits)]).astype(np.uint64),  # a fall wraps round
        [len(edit.add) for edit in moves],
        [len(edit.drop) for edit in moves],
        [len(edit.erase) for edit in moves],
        [len(edit.restore) for edit in moves],
        *np.fromiter(chain.from_iterable(points), np.int64).reshape(-1, 4).T,
        [row for edit in moves for row in edit.erase + edit.restore],
    ]
    parts = [json.dumps(head, separators=(",", ":")).encode() + b"\n"]
    parts += chain.from_iterable(map(_planes, columns))
    # Looking for repeats pays for moved points and changes, but costs bits on random labels.
    packed = min((_deflate(parts, way) for way in (zlib.Z_DEFAULT_STRATEGY, zlib.Z_RLE)), key=len)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _deflate(parts: Sequence[bytes], strategy: int) -> bytes:
    packer, packed = zlib.compressobj(strategy=strategy), b""
    for part in parts:
        packed += packer.compress(part)
        if len(part) > 100:  # a block of its own gets a code of its own
            packed += packer.flush(zlib.Z_BLOCK)
    return packed + packer.flush()


def unpack_log(word: str) -> tuple[tuple[Edit, ...], dict[str, str]]:
    """The edits and `start`. Call it inside `checks.damaged`."""
    packed = base64.b64decode(word + "=" * (-len(word) % 4), b"-_")
    line, _, rest = inflate(packed, _MOST_BYTES).partition(b"\n")
    head, columns = parse_json(line, 12 * limits.EDITS), _Columns(rest)
    require(head["count"] <= limits.EDITS)
    is_move, gaps = columns.read(head["count"]), columns.read(head["count"])
    require(set(is_move) <= {0, 1} and is_move.count(0) == len(head["edits"]))
    sizes = [columns.read(is_move.count(1)) for _ in range(4)]
    fields = [columns.read(sum(sizes[0]) + sum(sizes[1])) for _ in range(4)]
    rows = iter(columns.read(sum(sizes[2]) + sum(sizes[3])))
    require(columns.at == len(rest))

    points = (Point(u, v, label, bool(cv)) for u, v, label, cv in zip(*fields, strict=True))
    counts, others = zip(*sizes, strict=True), iter(head["edits"])
    edits: list[Edit] = []
    step = 0
    for move, gap in zip(is_move, gaps, strict=True):
        step = (step + gap) % 2**64
        if move:
            add, drop, erase, restore = next(counts)
            placed = tuple(islice(points, add)), tuple(islice(points, drop))
            erased = tuple(islice(rows, erase)), tuple(islice(rows, restore))
            edits.append(Points(*placed, *erased, step))
        else:
            edits += read_edits([{**next(others), "step": step}])
            require(isinstance(edits[-1], Change | SetWeight))
    return tuple(edits), spellings(head["start"])
