"""`inspect`, `predict` and `--data`."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from playground.sharing.files import load_run

X = np.random.default_rng(1).normal(size=(80, 2)).round(3)
FRAME = pd.DataFrame(
    {
        "id": [f"{i:03}" for i in range(80)],
        "sold": np.where(X.sum(axis=1) > 0, "yes", "no"),
        "floor area": X[:, 0],
        "town": ["Bath", "York", "York", "Hull"] * 20,
        "age": X[:, 1],
    }
)


@pytest.fixture
def file(tmp_path):
    def write(content, name="table.csv"):
        words = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_text(words, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def model(cli, file, tmp_path):
    def train(frame=FRAME, *flags):
        path = tmp_path / "model.json"
        words = ["--data", file(frame, "train.csv"), *(flags or ["--target", "sold"])]
        code, _, error = cli("train", *words, "--epochs", 5, "--save", path)
        assert code == 0, error
        return path

    return train


def test_inspect_reports_the_reading_as_json(cli, file):
    code, out, _ = cli("inspect", file("1 10 No\n2 ? Yes\n6 30 No\n"), "--json")
    result = json.loads(out)
    assert code == 0
    assert [result[k] for k in ("rows", "header", "target", "task")] == [3, False, "x3", "binary"]
    found = [(c["kind"], c["missing"], c["mean"]) for c in result["columns"]]
    assert found == [("number", 0, 3), ("number", 1, 20), ("text", 0, None)]


def test_inspect_names_the_flag_that_corrects_a_guess_or_a_refusal(cli, file):
    assert (
        "is a guess. Check that it is the column to predict. [--target]"
        in cli("inspect", file(FRAME))[1]
    )
    code, _, error = cli("inspect", file("a;b\n1,234;0\n2,500;1\n"))
    assert (code, error.split()[-1]) == (2, "[--decimal]")


def test_a_name_cannot_steer_the_terminal(cli, file):
    assert "\x1b" not in cli("inspect", file("\x1b[2Ja,y\n1,\x1b]0;b\n2,c\n3,c\n"))[1]


def test_positions_count_the_files_columns(cli, file):
    flags = ["--target", 2, "--features", "5,3,3*5", "--hidden", "none", "--scaling", "none"]
    code, out, error = cli("train", "--data", file(FRAME), *flags, "--epochs", 1, "--json")
    assert code == 0
    assert list(json.loads(out)["coefficients"]["slopes"]) == [
        "age",
        "floor area",
        "floor area*age",
    ]
    assert "identifier: id" in error


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target", "y"], "--data FILE"),
        (["--data", "absent.csv"], "No such file"),
        (["--data", "absent.csv", "--dataset", "xor"], "not both"),
    ],
)
def test_table_flags_need_one_table(cli, flags, cause):
    code, _, error = cli("train", *flags)
    assert code == 2 and cause in error


def test_training_on_built_in_data_does_not_import_pandas():
    script = (
        "import sys; from playground.cli import main;"
        "main(['train', '--epochs', '1']); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_predict_matches_columns_by_name_in_any_order_case_and_spacing(cli, file, model):
    path = model()
    run = load_run(path)
    expected = run.predict(run.setup.data.x)[:, 0]
    shuffled = FRAME[["age", "town", "id", "floor area"]].rename(
        columns={"floor area": "FloorArea"}
    )
    code, out, _ = cli("predict", path, file(shuffled.assign(town=FRAME.town.str.upper())))
    result = pd.read_csv(io.StringIO(out))
    assert (code, list(result)) == (0, ["prediction", "p(yes)"])
    np.testing.assert_allclose(result["p(yes)"], expected, rtol=1e-12)
    assert result.prediction.tolist() == np.where(expected >= 0.5, "yes", "no").tolist()


def test_predict_fills_missing_cells_and_says_which_categories_are_new(cli, file, model):
    path = model()
    run = load_run(path)
    area = np.median(run.setup.splits["train"].x[:, 0])
    new = file("id,floor area,town,age\n007,,York,1\n008,1,Rome,1\n009,1,,1\n")
    code, out, error = cli("predict", path, new, "--keep", "id")
    result = pd.read_csv(io.StringIO(out), dtype={"id": str})
    expected = run.predict(np.array([[area, 2, 1], [1, -1, 1], [1, 2, 1]]))[:, 0]
    assert (code, result.id.tolist()) == (0, ["007", "008", "009"])
    np.testing.assert_allclose(result["p(yes)"], expected, rtol=1e-6)
    assert "never saw (Rome; rows: 1)" in error


def test_predict_reads_a_category_that_looks_like_a_number(cli, file, model):
    path = model(FRAME.assign(town=["1", "2", "3+", "3+"] * 20))
    _, out, error = cli("predict", path, file("floor area,town,age\n1,2.0,1\n"))
    expected = load_run(path).predict(np.array([[1.0, 1, 1]]))[0, 0]
    assert (float(out.split(",")[-1]), error) == (pytest.approx(expected), "")


def test_predict_names_the_columns_that_are_absent(cli, file, model):
    code, out, error = cli("predict", model(), file(FRAME.drop(columns="age")))
    assert (code, out) == (2, "") and "lacks: age." in error


@pytest.mark.parametrize(
    ("target", "header"), [("age", "prediction"), ("town", "prediction,p(Bath),p(Hull),p(York)")]
)
def test_predict_gives_values_or_a_probability_for_each_class(cli, file, model, target, header):
    path = model(FRAME, "--target", target)
    out = cli("predict", path, file(FRAME))[1]
    run = load_run(path)
    assert out.splitlines()[0] == header
    numbers = pd.read_csv(io.StringIO(out)).select_dtypes("number")
    np.testing.assert_allclose(numbers, run.predict(run.setup.data.x), rtol=1e-12)


def test_a_built_in_sets_model_predicts_a_headerless_file(cli, file, tmp_path):
    cli("train", "--dataset", "credit", "--epochs", 1, "--save", path := tmp_path / "m.json")
    _, out, error = cli("predict", path, file("2000 40000\n100 30000\n"))
    expected = load_run(path).predict(np.array([[2000, 40000, 0.0], [100, 30000, 0]]))[:, 0]
    np.testing.assert_allclose(pd.read_csv(io.StringIO(out))["p(Yes)"], expected, rtol=1e-12)
    assert "in this order: balance, income" in error


def test_names_with_markup_and_formulas_stay_text_in_predictions(cli, file, model):
    frame = FRAME.rename(columns={"age": '<b>"a",{0}</b>', "town": "=HYPERLINK(1)"})
    frame["sold"] = frame.sold.map({"yes": "=1+1", "no": '@x,"y"'})
    path = model(frame, "--target", "sold", "--positive", "=1+1")
    header, *rows = csv.reader(io.StringIO(cli("predict", path, file(frame), "--keep", 4)[1]))
    assert header == ["'=HYPERLINK(1)", "prediction", "p(=1+1)"]
    assert {row[1] for row in rows} == {"'=1+1", '\'@x,"y"'}
