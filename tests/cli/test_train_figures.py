import json

import pytest

from playground.experiment.settings import Settings
from playground.training.run import Run


def train(cli, flags):
    code, out, _ = cli("train", "--json", *flags.split())
    assert code == 0
    return json.loads(out)


def test_logistic_regression_on_credit_reaches_the_maximum_likelihood_coefficients(cli):
    result = train(
        cli,
        "--dataset credit --hidden none --split 100/0/0 --batch-size full --learning-rate 0.1"
        " --epochs 1500",
    )
    slopes = {"balance": 0.00564710295031649, "income": 2.0808975528986938e-05}
    assert result["coefficients"]["slopes"] == pytest.approx(slopes, rel=0.01)
    assert result["coefficients"]["intercept"] == pytest.approx(-11.540468449934577, rel=0.01)
    assert result["train"]["loss"] == pytest.approx(0.07894831350981467, rel=1e-5)
    assert result["cv"]["rows"] == 0 and result["cv"]["loss"] is None


def test_the_command_line_gives_the_page_s_numbers(cli):
    result = train(cli, "--dataset spiral --hidden 8,8 --epochs 40 --seed 3")
    figures = Run(Settings(dataset="spiral", hidden="8,8", seed=3)).advance(epoch=40).fit.figures()
    assert (result["task"], result["status"], result["epochs"]) == ("binary", "finished", 40)
    assert [result[s][k] for k in ("loss", "accuracy") for s in ("train", "cv")] == pytest.approx(
        figures[0], rel=1e-5
    )


def test_divergence_is_a_status_with_its_cause(cli):
    result = train(cli, "--dataset slope --hidden none --optimizer sgd --learning-rate 10")
    assert result["status"] == "diverged" and "too high" in result["message"]


@pytest.mark.parametrize(
    "flags, words", [("--noise 2000", "from 0 to 1"), ("--dataset blank", "no training rows")]
)
def test_bad_flags_get_one_line_and_a_failing_exit_code(cli, flags, words):
    code, out, error = cli("train", *flags.split())
    assert (code, out) == (2, "") and words in error and error.count("\n") == 1
