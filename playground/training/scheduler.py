"""Shares the processor between visitors, in turns of a few milliseconds.

One thread runs every light task: a thread per run would spend its time fighting for the GIL. Tasks
whose single turn is long move to a second thread, where large products release the GIL.
"""

import logging
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from threadpoolctl import threadpool_limits

from playground.texts import Message, Problem
from playground.training.memory import check_memory

T = TypeVar("T")
LEASE = 3.0  # seconds that work goes on after anyone last asked about it
HEAVY_TURN = 0.025

_log = logging.getLogger(__name__)


class TurnLock:
    """A re-entrant lock that a task's turns take only while nobody else wants it.

    Turns follow one another so closely that a plain lock would leave a page waiting, and a page
    that held it for long would stall the scheduler, and with it every other visitor.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._wanted: list[None] = []  # a count that threads can change safely

    def __enter__(self) -> None:
        self._wanted.append(None)
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()
        self._wanted.pop()

    @contextmanager
    def if_idle(self) -> Iterator[bool]:
        held = not self._wanted and self._lock.acquire(blocking=False)
        try:
            yield held
        finally:
            if held:
                self._lock.release()


class Task:
    """Work that is done in turns for as long as someone keeps calling `touch`."""

    def __init__(self, owner: Hashable) -> None:
        self.owner = owner  # one visitor's tasks together get one visitor's share
        self.problem: Message | None = None
        self.asked = 0.0
        self.wake_at = 0.0
        self.turn_seconds = 0.0  # a running average

    def turn(self) -> float | None:
        """Do a few milliseconds' work. Return the seconds to wait, or None if nothing is left."""
        raise NotImplementedError

    def touch(self) -> None:
        self.asked = time.monotonic()
        SCHEDULER.add(self)


class Job(Task, Generic[T]):
    """Runs a generator in the background. Each value that it yields is its result so far.

    The generator should yield every few milliseconds, and never change what it has yielded.
    """

    def __init__(self, owner: Hashable, steps: Iterator[T]) -> None:
        super().__init__(owner)
        self._steps = steps
        self._latest: T | None = None
        self.done = False
        self.cancelled = False
        self.touch()

    def poll(self) -> T | None:
        """The result so far. Polling keeps the job going; unpolled, it waits."""
        if not self.done:
            self.touch()
        return self._latest

    def cancel(self) -> None:
        if not self.done:
            self.cancelled = self.done = True
            self._steps = iter(())

    def turn(self) -> float | None:
        try:
            if self._latest is None:
                check_memory()
            self._latest = next(self._steps)
        except StopIteration:
            self.done = True
        except Exception as error:
            self.problem, self.done = _explain(error), True
        return None if self.done else 0.0


def _explain(error: Exception) -> Message:
    if isinstance(error, Problem):
        return error.message
    _log.error("A background task failed", exc_info=error)
    return Message("run.failed")


class Scheduler:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tasks: dict[Task, bool] = {}  # in order of waiting; True while taking its turn
        self._used: dict[Hashable, float] = {}  # each owner's seconds, to serve the least served
        self._started = False

    def add(self, task: Task) -> None:
        with self._changed:
            if not self._started:
                self._started = True
                threadpool_limits(1)
                for heavy in (False, True):
                    name = "heavy turns" if heavy else "light turns"
                    threading.Thread(
                        target=self._serve, args=[heavy], name=name, daemon=True
                    ).start()
            self._tasks.setdefault(task, False)
            self._used.setdefault(task.owner, min(self._used.values(), default=0.0))
            self._changed.notify_all()

    @property
    def busy_owners(self) -> int:
        """How many visitors have work under way."""
        return len(self._used)

    def _next(self, heavy: bool) -> Task:
        with self._changed:
            while True:
                now = time.monotonic()
                for task in [
                    t for t, on in self._tasks.items() if not on and now > t.asked + LEASE
                ]:
                    self._remove(task)
                lane = [
                    task
                    for task, on in self._tasks.items()
                    if not on and (task.turn_seconds > HEAVY_TURN) == heavy
                ]
                if ready := [task for task in lane if task.wake_at <= now]:
                    task = min(ready, key=lambda t: self._used[t.owner])
                    self._tasks[task] = True
                    return task
                self._changed.wait(min(t.wake_at for t in lane) - now if lane else None)

    def _remove(self, task: Task) -> None:
        del self._tasks[task]
        if all(other.owner != task.owner for other in self._tasks):
            del self._used[task.owner]

    def _serve(self, heavy: bool) -> None:
        while True:
            self._take_turn(self._next(heavy), heavy)

    def _take_turn(self, task: Task, heavy: bool) -> None:
        asked, start, cpu = task.asked, time.monotonic(), time.thread_time()
        try:
            wait = task.turn()
        except Exception as error:
            task.problem, wait = _explain(error), None
        cpu = time.thread_time() - cpu
        with self._changed:
            task.turn_seconds += 0.3 * (cpu - task.turn_seconds)
            # An owner who has been resting may not bank more than a few turns' credit.
            self._used[task.owner] = (
                max(self._used[task.owner], max(self._used.values()) - 0.05) + cpu
            )
            if wait is None and task.asked == asked:
                self._remove(task)
                return
            del self._tasks[task]
            self._tasks[task], task.wake_at = False, start + wait if wait else 0.0
            if (task.turn_seconds > HEAVY_TURN) != heavy:
                self._changed.notify_all()


SCHEDULER = Scheduler()
