"""Model-drawn digits for the tests, made apart from the product's own synthetic styles."""

import numpy as np


def arc(x, y, across, down, start, stop):
    """Part of an ellipse. Angles are in degrees, clockwise from three o'clock."""
    angles = np.radians(np.linspace(start, stop, 14))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


# (digit, strokes), in a box 60 wide and 100 high.
_SHAPES = [
    (0, [arc(30, 50, 30, 50, -90, -450)]),
    (0, [arc(30, 50, 42, 48, -70, -410)]),
    (1, [[(30, 0), (30, 100)]]),
    (1, [[(45, 0), (20, 100)]]),
    (1, [[(10, 25), (35, 0), (35, 100)], [(10, 100), (60, 100)]]),
    (2, [[*arc(30, 26, 27, 26, 190, 400), (0, 100), (62, 100)]]),
    (2, [[(5, 8), (30, 0), (52, 10), (45, 45), (4, 95), (30, 92), (65, 97)]]),
    (3, [arc(28, 24, 26, 24, 200, 450) + arc(28, 74, 32, 26, -90, 160)]),
    (3, [[(3, 0), (56, 0), *arc(26, 70, 33, 30, -90, 150)]]),
    (4, [[(45, 100), (45, 0), (0, 68), (64, 68)]]),
    (4, [[(8, 0), (3, 55), (62, 55)], [(48, 3), (48, 100)]]),
    (5, [[(56, 0), (10, 0), *arc(26, 68, 33, 32, -125, 145)]]),
    (5, [[(12, 3), (9, 42), *arc(25, 71, 30, 29, -100, 140)], [(12, 3), (66, 0)]]),
    (6, [arc(45, 65, 43, 65, -85, -180) + arc(30, 73, 28, 27, 180, -170)]),
    (6, [[(42, 0), (14, 40), *arc(28, 76, 25, 24, 190, -140)]]),
    (7, [[(0, 0), (60, 0), (22, 100)]]),
    (7, [[(0, 3), (56, 0), (28, 100)], [(18, 52), (66, 50)]]),
    (8, [arc(30, 23, 24, 23, 90, 450), arc(30, 73, 30, 27, -90, 270)]),
    (8, [[(30 - 28 * np.sin(2 * a), 50 - 50 * np.cos(a)) for a in np.linspace(0, 6.28, 30)]]),
    (9, [[*arc(29, 25, 27, 25, -10, -370), (52, 100)]]),
    (9, [arc(30, 27, 28, 27, 0, -360) + arc(25, 55, 33, 45, 0, 130)]),
]
DRAWINGS = [(digit, [np.array(s, float) for s in strokes]) for digit, strokes in _SHAPES]


def placed(strokes, height=0.7, centre=(0.5, 0.5), width=1.0, slant=0.0):
    """On a pad that runs from 0 to 1."""
    frame = np.array([[width, 0], [-slant, 1]]) * height / 100
    return [(stroke - (30, 50)) @ frame + centre for stroke in strokes]
