import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.sharing.spreadsheet import to_csv


def cells(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", [object, "str", "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t1", "\r1", " =1", "＝1"])
def test_a_formula_stays_text_in_a_cell_and_in_a_header(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text], dtype=dtype)})
    assert cells(frame) == [[f"'{text}"], [f"'{text}"]]
    assert frame.iloc[0, 0] == frame.columns[0] == text


def test_numbers_are_untouched_even_when_held_as_text():
    frame = pd.DataFrame({"a": [-1.5, np.nan], "b": ["-1", "+2.5e-3"], "c": [-3, "=x"]})
    assert cells(frame)[1:] == [["-1.5", "-1", "-3"], ["", "+2.5e-3", "'=x"]]


def test_columns_of_the_same_name_are_each_made_safe():
    assert cells(pd.DataFrame([["=a", "=b"]], columns=["x", "x"])) == [["x", "x"], ["'=a", "'=b"]]


def test_excel_is_told_that_the_text_is_utf_8():
    assert to_csv(pd.DataFrame({"类别": ["好"]})) == b"\xef\xbb\xbf" + "类别\r\n好\r\n".encode()


@given(st.lists(st.text('=+-@,;"\r\n a好', min_size=1), min_size=1, max_size=5))
def test_no_text_can_break_out_of_its_cell(texts):
    rows = cells(pd.DataFrame({"text": texts, "n": 1}))[1:]
    assert [(text.removeprefix("'"), n) for text, n in rows] == [(text, "1") for text in texts]
    assert not any(text.lstrip().startswith(tuple("=+-@")) for text, _ in rows)
