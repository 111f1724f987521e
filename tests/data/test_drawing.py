import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.data.distortions import DISTORTIONS, distort, resample
from playground.data.drawing import INK, MOST_POINTS, bitmap, block_counts, read_strokes
from playground.data.real import digits
from playground.data.synthetic_digits import stock
from playground.texts import Problem
from tests.drawings import DRAWINGS, placed

point = st.tuples(st.floats(0, 1), st.floats(0, 1))


def test_blocks_are_counted_row_by_row_from_the_top_left():
    picture = np.zeros((32, 32), bool)
    picture[:4, 4:8] = picture[29:, 0] = True
    counts = block_counts(picture)
    assert (counts[1], counts[56], counts.sum()) == (16, 3, 19)


def test_prepared_drawings_have_the_data_sets_height_width_and_ink():
    real = digits().x.reshape(-1, 8, 8)
    ours = block_counts(np.array([bitmap(s) for _, s in DRAWINGS])).reshape(-1, 8, 8)
    assert pytest.approx(real.sum(axis=(1, 2)).mean(), abs=1) == INK
    assert np.abs(ours.sum(axis=(1, 2)) - INK).max() < real.sum(axis=(1, 2)).std()
    assert ours[:, [0, -1]].sum(axis=2).all()
    np.testing.assert_allclose(ours.mean(axis=(0, 1)), real.mean(axis=(0, 1)), atol=1.5)


@given(st.sampled_from(DRAWINGS), st.floats(0.05, 1), point, st.integers(1, 5))
def test_size_place_and_pen_speed_make_no_difference(drawing, height, centre, dawdle):
    moved = [np.repeat(s, dawdle, axis=0) for s in placed(drawing[1], height, centre)]
    assert (bitmap(moved) != bitmap(drawing[1])).sum() <= 4


def test_a_slanted_stroke_is_set_upright():
    upright, slanted = (bitmap([np.array([[x, 0], [0, 1.0]])]) for x in (0, 0.5))
    assert (upright != slanted).sum() <= 8


@given(st.lists(st.lists(point, min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_scribble_or_dot_gives_a_valid_image(strokes):
    counts = block_counts(bitmap(read_strokes(strokes)))
    assert counts.shape == (64,) and counts.min() >= 0 and 0 < counts.max() <= 16


@pytest.mark.parametrize(
    "given",
    [
        None,
        "7",
        [3],
        [[]],
        [[[0.5]]],
        [[[0, 2]]],
        [[[0, float("nan")]]],
        [[[0, 0], [1]]],
        [{"x": 1}],
    ],
)
def test_what_is_not_a_drawing_is_refused(given):
    with pytest.raises(Problem, match="Clear it"):
        read_strokes(given)


def test_too_many_points_are_refused_by_naming_the_limit():
    assert bitmap(read_strokes([[[0.5, n / MOST_POINTS]] for n in range(MOST_POINTS)])).any()
    with pytest.raises(Problem, match="4,000"):
        read_strokes([[[0, 0]] * (MOST_POINTS + 1)])


def test_synthetic_digits_are_balanced_and_all_differ():
    images, labels = stock()
    assert np.bincount(labels).tolist() == [100] * 10
    assert len(np.unique(images, axis=0)) > 0.97 * len(images)


def test_resampling_blends_neighbours_and_reads_blank_outside():
    image = np.arange(64.0)[None]
    rows, columns = np.divmod(np.arange(64), 8)
    half_right = resample(image, (columns - 3 + 1j * (rows - 3.5))[None]).reshape(8, 8)
    assert half_right[1].tolist() == [8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 7.5]


@pytest.mark.parametrize("kind", DISTORTIONS)
def test_a_copy_differs_from_its_original_but_still_looks_most_like_it(kind):
    images, rng = digits().x[:10], np.random.default_rng(0)
    copies = distort(images, [kind], rng)
    distances = np.square(copies[:, None] - images).sum(axis=2)
    assert distances.diagonal().mean() > 10
    assert distances.argmin(axis=1).tolist() == list(range(10))
    assert set(copies.ravel()) <= set(range(17))
    assert (distort(images, [kind], rng, strength=0) == images).all()
