"""Real files, against the readings in the manifest beside them."""

import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from playground.data.tables import Choices, interpret, parse, read_table
from playground.experiment.edits import Experiment
from playground.experiment.settings import Settings
from playground.training.run import Run
from playground.training.scores import score_splits

FILES = [
    "advertising.csv", "Default.txt", "default_r_table.txt", "heart.csv", "ex2data1.txt",
    "ex2data2.txt", "testSet.txt", "svm_trailing_tab.txt", "datingTestSet.txt",
    "horseColicTest.txt", "winequality-red.csv", "Auto.data", "titanic.csv", "iris.data",
    "watermelon_gbk.csv", "watermelon_bom.csv", "watermelon_bom_noheader.csv", "ENB2012_data.xlsx",
]  # fmt: skip
NAMED_TARGETS = {"Auto.data": "mpg"}  # nothing in the file says so


@pytest.fixture(params=FILES)
def sample(request, samples):
    expected = json.loads((samples / "MANIFEST.json").read_text("utf-8"))["files"][request.param]
    return samples / request.param, expected, {"target": NAMED_TARGETS.get(request.param, ())}


def test_a_sample_reads_as_its_manifest_says(sample):
    path, expected, choices = sample
    table = parse(path.read_bytes(), Choices())
    reading = interpret(table, path.name, Choices(**choices))
    keys = expected["column_names"] or list(range(expected["columns"]))
    fields = dict(zip(keys, table.fields, strict=True))

    assert (table.rows, table.header) == (expected["rows"], expected["header"])
    assert table.separator == expected["separator"]
    if table.header:
        assert [f.name if f.named else "" for f in table.fields] == keys
    assert [k for k, f in fields.items() if f.kind == "text"] == expected["text_columns"]
    assert {k: f.missing for k, f in fields.items() if f.missing} == expected["missing_by_column"]
    first = expected["first_numeric_column"]
    assert fields[first["column"]].mean == pytest.approx(first["mean"], rel=1e-9)
    numbering = expected["row_number_column"]
    identifiers = [c for c, role in enumerate(reading.roles) if role == "identifier"]
    assert identifiers == ([numbering["position"]] if numbering else [])
    target = expected["target"]
    assert reading.roles.index("target") == target["position"]
    assert reading.data.task in target["task"]
    assert (reading.class_counts or None) == target["class_counts"]


def test_a_sample_trains(sample):
    path, _, choices = sample
    data = read_table(path.read_bytes(), path.name, **choices)
    run = Run(Experiment(Settings(dataset="upload", epochs=8), table=data))
    before = score_splits(run.setup, run.network)["train"]["loss"]
    assert score_splits(run.setup, run.advance().network)["train"]["loss"] < before


def test_a_sample_saved_again_by_a_spreadsheet_is_the_same_data(sample):
    path, expected, choices = sample
    options = dict(expected["pandas"])
    if expected["format"] == "xlsx":
        options["engine"] = "openpyxl"
    frame = getattr(pd, options.pop("function"))(path, **options).iloc[
        :: 1 + expected["rows"] // 800
    ]
    names = [str(name).replace("Unnamed: 0", "") for name in frame.columns]
    head = [names] if expected["header"] else []
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()

    def as_text(rows, separator):
        out = io.StringIO()
        csv.writer(out, delimiter=separator).writerows(rows)
        return out.getvalue()

    commas = [[str(c).replace(".", ",") if type(c) is float else c for c in row] for row in rows]
    empty = [None] * len(names)
    titled = [["Results", *empty[1:]], empty, *head, *rows[:5], empty, *rows[5:], empty]
    capitals = [[c.upper() if isinstance(c, str) else c for c in row] for row in head + rows]
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for row in titled:
        book.active.append(row)
    book.save(workbook)

    clean = read_table(as_text(head + rows, ",").encode(), "clean", **choices)
    for content in (
        as_text(head + commas, ";").encode("utf-8-sig"),
        as_text(titled, "\t").encode("utf-16"),
        as_text(capitals, ",").encode(),
        workbook.getvalue(),
    ):
        data = read_table(content, "again", **choices)
        np.testing.assert_allclose(data.x, clean.x, rtol=1e-14)
        np.testing.assert_allclose(data.y, clean.y, rtol=1e-14)
