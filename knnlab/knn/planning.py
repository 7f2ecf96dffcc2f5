"""Guess the quickest way to search. A bad guess costs time, and never changes an answer."""

from math import ceil, log
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.knn.boxes import cut_up
from knnlab.knn.distances import Metric
from knnlab.knn.lowest import LONGEST_IN_FLOAT32
from knnlab.knn.measuring import BLOCK
from knnlab.knn.memory import Memory, Neighbours
from knnlab.knn.threads import chunks, cores

# With fewer values than this to measure, finding out which to skip takes longer than it saves.
WORTH_SKIPPING = 2000


class Job:
    """Find k neighbours for each of q queries, among n points in p columns."""

    def __init__(
        self, queries: np.ndarray, memory: Memory, metric: Metric, k: int, rough: bool
    ) -> None:
        self.queries, self.memory, self.metric, self.k = queries, memory, metric, k
        self.q, self.n, self.p = len(queries), len(memory.points), metric.dimensions
        self.rough = rough and not memory.merged and self.q * k * self.p > WORTH_SKIPPING
        self.needed = ceil(k / memory.fewest_copies)  # This many points are sure to hold k rows.


class Plan(NamedTuple):
    """How to shortlist, and how many points to put on each list."""

    method: str  # "all", "line", "tree", "scan", "sieve" or "boxes"
    width: int
    microseconds: float = 1  # for each query
    fine: bool = False  # whether to score in float64


def first_plan(job: Job) -> Plan:
    """Choose the method that should finish first."""
    if job.p == 0 or job.q * job.n * (job.p + 12) < 12_000:
        return Plan("all", job.n)
    if job.p == 1:
        return _line(job)
    best = min(_tree(job), _scan(job), _sieve(job), key=lambda plan: plan.microseconds)
    # Boxes must win clearly. That depends on the data, so look at it only if they might.
    to_beat = 0.9 * best.microseconds
    if job.q > 100 and _boxes(job, 2).microseconds < to_beat:
        boxes = _boxes(job, _dimensions(job))
        return boxes if boxes.microseconds < to_beat else best
    return best


def second_try(job: Job, plan: Plan, unsure: Neighbours, floor: np.ndarray) -> Plan:
    """Plan again for queries whose lists may have missed a neighbour."""
    in_float32 = plan.method not in ("line", "tree") and not (plan.fine or job.metric.manhattan)
    # Without rounding, no floor would be far under the end of its list.
    last = (unsure.distances * (unsure.counts > 0)).max(axis=1)
    if in_float32 and np.mean(floor < 0.95 * last) > 0.2:
        return plan._replace(fine=True)
    return plan._replace(width=3 * max(plan.width, unsure.points.shape[1]))


def blocks(job: Job, plan: Plan) -> list[np.ndarray]:
    """Share out the queries: some milliseconds' worth to a block, in bounded memory."""
    order = np.arange(job.q)
    if job.q * plan.microseconds < 2000:  # too little work to be worth sharing
        return bounded(order, plan)
    size = 4096 if plan.method == "boxes" else min(max(int(20_000 / plan.microseconds), 1024), 4096)
    threads = cores()
    count = threads * ceil(len(bounded(order, plan, size)) / threads)
    if job.q > {"boxes": 3000, "tree": 10_000}.get(plan.method, np.inf):
        # Queries that lie together look at the same points, which are then in the cache.
        parts = max(count, 16) if plan.method == "tree" else count
        most = max(3 * job.q // (2 * parts), 200)
        order = np.concatenate(cut_up(job.metric.locate(job.queries), order, most))
    return bounded(order, plan, ceil(job.q / count))


def bounded(which: np.ndarray, plan: Plan, size: int = 4096) -> list[np.ndarray]:
    """Cut the queries into blocks whose shortlists take little memory."""
    return [which[part] for part in chunks(len(which), min(size, 2 * BLOCK // plan.width))]


def _dimensions(job: Job) -> float:
    """About how many dimensions the points fill, which can be far fewer than their columns.

    In d dimensions, going m times as far down a list goes m^(1/d) times as far away.
    """
    if job.p <= 4:
        return job.p
    points = job.metric.locate(job.memory.points[:: job.n // 400 + 1])
    distances = np.sort(cdist(points[:: len(points) // 12 + 1], points), axis=1)
    far = len(points) // 6 + 1
    growth = np.median(distances[:, far] / np.maximum(distances[:, 1], 1e-100))
    # Columns with few values count for less, since they leave gaps between the boxes.
    coarse = np.mean(points[1:] == points[:-1])
    return min(job.p, log(far) / log(max(growth, 1.01)) * max(1 - coarse, 0.5))


# The times below, in microseconds for each query, are rough fits to measurements.


def _line(job: Job) -> Plan:
    width = _with_room_for_ties(job)
    return Plan("line", width, 0.15 + 0.01 * width + _measuring(job, width))


def _tree(job: Job) -> Plan:
    width = _with_room_for_ties(job)
    visited = 0.08 * (width + 7) ** 0.6 * 1.8 ** min(job.p, 30) * job.n**0.44
    walking = 0.15 + 0.07 * width + 0.0009 * (job.p + 3) * min(visited, job.n)
    # A handful of queries is often the first of many, which share the cost of building.
    building = (80 + 0.15 * job.n) / job.q if job.q > 100 else 0
    return Plan("tree", width, walking + building + _measuring(job, width))


def _scan(job: Job) -> Plan:
    # Spare places are cheap here, and allow for rounding as well as for ties.
    width = job.needed + 1 + job.needed // 16 + (job.p > 16) + 2 * job.memory.values_repeat
    picking = min(0.00008 * (width - 2), 0.0004) if job.n <= LONGEST_IN_FLOAT32 else 0.0012
    scoring = 0.15 + 0.003 * width + job.n * (_pair(job) + picking)
    starting = min(30 + job.q / 3, 150) / job.q
    return Plan("scan", width, starting + scoring + _measuring(job, width))


def _sieve(job: Job) -> Plan:
    scoring = 1 + 0.06 * job.needed + job.n * _pair(job) + min(200 + job.q, 600) / job.q
    return Plan("sieve", job.needed, scoring + _measuring(job, job.needed))


def _boxes(job: Job, dimensions: float) -> Plan:
    box = 5 * job.n**0.5
    visited = min(box * (1.33 + 0.04 * log(job.needed + 1)) ** dimensions, job.n)
    scoring = 0.7 + 0.05 * job.needed + (1.2 * visited + 80 * job.n / box) * _pair(job)
    building = (2000 + job.n * (0.13 + 0.011 * job.p)) / job.q
    return Plan("boxes", job.needed, scoring + building + _measuring(job, job.needed))


def _with_room_for_ties(job: Job) -> int:
    return job.needed + job.memory.values_repeat * (2 + job.needed // 4)


def _pair(job: Job) -> float:
    """The time to score one point for one query."""
    return 0.0005 + 0.00035 * job.p if job.metric.manhattan else 0.00035 + 0.000017 * job.p


def _measuring(job: Job, width: int) -> float:
    return 0.1 + (0.008 * width if job.rough else width * (0.015 + 0.0015 * job.p))
