"""A whole diagnosis in one call, for scripts."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from playground.analysis.diagnosis.baseline import Baseline
from playground.analysis.diagnosis.evidence import gather
from playground.analysis.diagnosis.remedies import Ranking, try_remedies
from playground.analysis.diagnosis.subject import Subject
from playground.analysis.diagnosis.verdict import Verdict, judge, remedies_for
from playground.analysis.groups import Train, one_by_one
from playground.analysis.learning_curve import LearningCurve

T = TypeVar("T")


class Diagnosis(NamedTuple):
    verdict: Verdict
    curve: LearningCurve
    ranking: Ranking


def last(steps: Iterable[T]) -> T:
    return deque(steps, maxlen=1)[0]


def diagnose(
    subject: Subject, typed: Baseline | None = None, train: Train = one_by_one
) -> Diagnosis:
    evidence = last(gather(subject, typed, train))
    verdict = judge(evidence, typed)
    names = remedies_for(subject, verdict)
    ranking = last(try_remedies(subject, evidence.outcomes, names, train))
    return Diagnosis(verdict, evidence.curve, ranking)
