"""Time rivals side by side, and print the result as Markdown."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

Rows = Iterator[list[str]]


def race(
    *runners: Callable[[], Any], seconds: float = 4, repeat: int = 1
) -> tuple[list[float], list[Any]]:
    """Return each runner's best time for one call, and its answer.

    The runners take turns, so that a busy spell hits them alike. There are at least two rounds,
    and more (up to nine) while `seconds` last. A turn is `repeat` calls.
    """
    best: list[float] = [float("inf")] * len(runners)
    answers: list[Any] = [None] * len(runners)
    deadline = time.perf_counter() + seconds
    for done in range(9):
        if done >= 2 and time.perf_counter() > deadline:
            break
        for i, runner in enumerate(runners):
            # BLAS and OpenMP threads spin for a while after their work, which would slow the next.
            time.sleep(0.12)
            start = time.perf_counter()
            for _ in range(repeat):
                answers[i] = runner()
            best[i] = min(best[i], (time.perf_counter() - start) / repeat)
    return best, answers


def duration(seconds: float) -> str:
    """Write a time in the unit that suits it."""
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 0.9995e-3 else f"{seconds * 1e6:.3g} µs"


def require(agreed: Any, what: str) -> None:
    if not agreed:
        sys.exit(f"The answers disagree: {what}.")


def beside(peer: float, ours: float) -> str:
    return f"{duration(peer)} ({peer / ours:.1f}×)"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it has been measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
