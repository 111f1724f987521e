import math
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from playground.texts import text
from playground.texts.numbers import fixed, number, percent


@pytest.mark.parametrize("kind", [float, np.float32, np.float64])
def test_37_of_80_is_46_point_3_percent_in_any_precision(kind):
    share = kind(37) / kind(80)
    assert (percent(share), number(share), fixed(-share, 3)) == ("46.3%", "0.463", "−0.463")
    assert "46.3%" in text("digits.transfer.before_low", accuracy=share)
    assert "0.463" in text("threshold.out_of_reach", split="cv", best=share)


def test_every_share_of_some_rows_is_rounded_as_on_paper():
    for rows in (8, 16, 80, 160, 333, 400, 2000):
        for right in range(rows + 1):
            exact = (Decimal(100 * right) / rows).quantize(Decimal("0.1"), ROUND_HALF_UP)
            copies = right / rows, np.float32(right / rows), 1 - (rows - right) / rows
            assert {percent(share) for share in copies} == {f"{exact}%"}


def test_a_figure_and_its_float32_copy_read_the_same():
    rng = np.random.default_rng(0)
    ties = (rng.integers(10, 10_000, 2000) + 0.5) / 10.0 ** rng.integers(0, 8, 2000)
    for value in ties * (1 + rng.normal(0, 5e-8, 2000)):
        assert number(value) == number(np.float32(value))


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0, "0.000"),
        (-0.0, "0.000"),
        (0.0625, "0.063"),
        (0.4624, "0.462"),
        (-1.5, "−1.500"),
        (99.9996, "100"),
        (1234.5, "1,235"),
        (1_234_567.49, "1,234,567"),
        (9_999_999.5, "1.0e+7"),
        (-1.25e60, "−1.3e+60"),
        (0.000999, "0.001"),
        (0.000125, "0.00013"),
        (-0.0000125, "−1.3e−5"),
        (1.24e-60, "1.2e−60"),
        (None, "–"),
        (math.nan, "–"),
        (math.inf, "–"),
    ],
)
def test_a_number_has_the_digits_that_suit_its_size(value, written):
    assert number(value) == written


def test_a_sign_is_shown_on_request_and_zero_is_never_negative():
    assert (number(0.5, "+"), number(2e-6, "+")) == ("+0.500", "+2.0e−6")
    assert (percent(0.125, 0, "+"), percent(-0.0001), fixed(-0.04, 1)) == ("+13%", "0.0%", "0.0")
