"""Native Polars on one thread. All other answers are checked against its answers, and its time is the best to hope for."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import polars as pl

Question = Callable[[], pl.DataFrame]
_TRIES = 2


def _best_time(question: Question) -> float:
    assert pl.thread_pool_size() == 1
    seconds = []
    for _ in range(_TRIES):
        started = time.perf_counter()
        question()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


def native_seconds(questions: Sequence[Question]) -> list[float]:
    """In a process of its own, since Polars fixes its number of threads when it is imported."""
    with ProcessPoolExecutor(1, get_context("spawn"), os.putenv, ("POLARS_MAX_THREADS", "1")) as process:
        return list(process.map(_best_time, questions))
