"""Find each query's neighbours, quickly and exactly.

1. A quick method shortlists some points, and gives a floor that no other point can be under.
2. The shortlisted points are measured with care, from the raw values.
3. If the floor is beyond the k-th distance and all that ties with it, nothing was missed.
   Otherwise that query is tried again, with a longer list or a finer method.

So the quick method decides how long a search takes, and never what it finds.

Where neighbours all count alike, step 2 passes over those that the quick method has already shown
to be among the k nearest.
"""

from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from typing import Any

import numpy as np

from knnlab.knn import planning, ties
from knnlab.knn.distances import Metric
from knnlab.knn.measuring import BLOCK, like_with_like, measure
from knnlab.knn.memory import Memory, Neighbours
from knnlab.knn.planning import Job, Plan
from knnlab.knn.screens import Scan, Sieve
from knnlab.knn.threads import run_all
from knnlab.knn.trees import Line, Tree

METHODS: dict[str, Callable[..., Line | Tree | Scan | Sieve]] = {
    "line": Line,
    "tree": Tree,
    "scan": Scan,
    "sieve": partial(Sieve, boxed=False),
    "boxes": partial(Sieve, boxed=True),
}


class Search:
    """The one way in to the neighbours, whichever method finds them."""

    def __init__(self, memory: Memory, metric: Metric) -> None:
        self.memory, self.metric = memory, metric
        self._methods: dict[tuple[str, bool], Line | Tree | Scan | Sieve] = {}

    def answer(
        self,
        queries: np.ndarray,
        k: int,
        decide: Callable[[Neighbours], np.ndarray],
        room: int = 1,
        rough: bool = False,
    ) -> np.ndarray:
        """Find the neighbours a block at a time, and stack what `decide` makes of each block.

        `room` is how many numbers `decide` holds for each query, if that can be large. `rough`
        says that it needs to know only who the neighbours are, and not how far away. Those that
        are surely among the k nearest may then come unmeasured, at distance 0.
        """
        job = Job(queries, self.memory, self.metric, int(k), rough)
        plan = planning.first_plan(job)
        if plan.width < job.n:
            self._method(plan)  # Build it now, or each thread would build its own.
        most = min(BLOCK // job.k, 8 * BLOCK // room)
        result, lock = np.empty(0), Lock()

        def work(which: np.ndarray) -> None:
            nonlocal result
            for near in self._neighbours(job, which, plan, most):
                answers = decide(near)
                with lock:
                    if len(result) == 0:  # The first answers show what shape the rest will be.
                        result = np.empty((len(queries), *answers.shape[1:]), answers.dtype)
                    result[near.queries] = answers

        blocks = planning.blocks(job, plan)
        run_all(work, blocks, "Finding neighbours" if len(blocks) > 50 else "")
        return result

    def measured(self, near: Neighbours, queries: np.ndarray) -> Neighbours:
        """Fill in the distances that a rough search left out."""
        if self.memory.merged:  # Then no search is rough.
            return near
        points = np.where(near.counts > 0, near.points, len(self.memory.points))
        return measure(self.memory, self.metric, queries, near.queries, points)

    def _neighbours(
        self, job: Job, which: np.ndarray, plan: Plan, most: int
    ) -> Iterator[Neighbours]:
        """Yield the neighbours of the queries at positions `which`, at `most` so many at a time."""
        to_try = [(which, plan)]
        while to_try:
            which, plan = to_try.pop()
            lists, floors, known = self._shortlist(job, which, plan)
            # A caller may unpack every point into as many as k rows.
            rows = lists.shape[1] * min(job.k, self.memory.most_copies)
            size = min(most, 8 * BLOCK // rows)
            for some, points, skip in like_with_like(lists, known, job.k, job.n, size):
                near = measure(self.memory, self.metric, job.queries, which[some], points, skip)
                # A list is sure if nothing off it could beat its k-th row, or tie with it.
                kth = ties.kth_distance(near.distances, near.counts, job.k)[:, 0]
                sure = ties.tied_with(kth)[1] < floors[some]
                if not sure.all():
                    unsure, near = near.select(~sure), near.select(sure)
                    again = planning.second_try(job, plan, unsure, floors[some[~sure]])
                    to_try += [(block, again) for block in planning.bounded(unsure.queries, again)]
                if len(near.queries):
                    yield near

    def _shortlist(self, job: Job, which: np.ndarray, plan: Plan) -> tuple[np.ndarray, ...]:
        """Return the lists, their floors, and how many points on each need not be measured."""
        known = np.zeros(len(which), int)
        if plan.width >= job.n:
            return np.arange(job.n)[None].repeat(len(which), axis=0), known + np.inf, known
        queries = job.queries.take(which, axis=0)
        located = self.metric.locate(queries)
        found = self._method(plan).shortlist(located, plan.width)
        share, amount = self.metric.rounding(queries, located, len(self.memory.y))
        if job.rough:
            # A point well under the least distance of the (k + 1)-th has a place of its own.
            well_under = found.at_least(job.k) * (1 - 2 * share - 3 * ties.TOLERANCE) - 2 * amount
            known = found.count_under(well_under, job.k)
        return found.points, found.at_least(-1) * (1 - share) - amount, known

    def _method(self, plan: Plan) -> Line | Tree | Scan | Sieve:
        """Build a method when it is first needed, and keep it."""
        key = plan.method, plan.fine
        if key not in self._methods:
            options = {"fine": True} if plan.fine else {}
            self._methods[key] = METHODS[plan.method](self.memory.points, self.metric, **options)
        return self._methods[key]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_methods": {}}  # A saved model need not carry what it can rebuild.
