"""A sentence on where a run stands, and why."""

import numpy as np

from playground.nn import OPTIMIZERS
from playground.texts import Message
from playground.training.run import Run


def divergence_cause(run: Run) -> Message:
    settings = run.settings
    factor = 1 - 2 * settings.learning_rate * settings.l2
    if factor < -1 and OPTIMIZERS[settings.optimizer].gain:
        return Message("run.cause_l2", factor=f"{factor:.3g}".replace("-", "−"))
    if settings.scaling == "none" and np.abs(run.setup.splits["train"].inputs).max() > 50:
        return Message("run.cause_scaling")
    return Message("run.cause_rate", rate=f"{settings.learning_rate:g}")


def _is_bouncing(run: Run) -> bool:
    """Whether, since the last change, J_train has jumped about without beating its start."""
    since = run.marks[-1][0] if run.marks else 0
    j = run.history.figure("j_train")[:, 0].astype(float)
    recent = j[run.history.epochs >= since][-30:]
    if len(recent) < 20 or not np.isfinite(recent).all():
        return False
    typical = np.median(recent)
    return bool(np.abs(np.diff(recent)).mean() > 0.1 * typical and typical > 0.7 * j[0])


def _is_flattened(run: Run) -> bool:
    """Whether a penalty has left the network giving every row much the same answer."""
    if not (run.settings.l1 or run.settings.l2) or run.epoch < 30:
        return False
    return any(w.size and np.abs(w).max() < 0.02 for w in run.network.w)


def _is_stuck(run: Run) -> bool:
    """Whether J_train has stopped falling with many training rows still classed wrongly."""
    history, since = run.history, run.marks[-1][0] if run.marks else 0
    if run.setup.data.task == "regression" or run.epoch - since < 300:
        return False
    j = history.figure("j_train")[:, 0]
    earlier = j[np.searchsorted(history.epochs, run.epoch - 200)]
    return bool(j[-1] > 0.99 * earlier and history.figure("score_train")[-1, 0] < 0.85)


def advice(run: Run) -> Message | None:
    """For a run that is going nowhere, though nothing has gone wrong."""
    if _is_stuck(run):
        return Message("run.stuck" if run.settings.hidden else "run.stuck_on_a_line")
    return None


def explain(run: Run) -> Message | None:
    """The one thing most worth saying, if there is anything."""
    setup, status = run.setup, run.status
    if setup.obstacle:
        return setup.obstacle
    if status == "diverged":
        return Message("run.diverged", epoch=run.epoch, cause=divergence_cause(run))
    if _is_flattened(run):
        return Message("run.flattened", epoch=run.epoch)
    if status != "running":
        best = int(run.fit.state.best_epoch[0])
        return Message(f"run.stopped_{status}", epoch=run.epoch, best=best)
    if _is_bouncing(run):
        return Message("run.bouncing", rate=f"{run.settings.learning_rate:g}")
    if run.settings.patience and not len(setup.splits["cv"].y):
        return Message("run.patience_needs_cv")
    return None
