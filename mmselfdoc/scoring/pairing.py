"""COCO's pairing of predictions with true regions, for many pages at once.

A group is one class on one page. Shapes: D predictions, P pairs, 10 IoU thresholds.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as rle

from mmselfdoc.core.boxes import area, intersection
from mmselfdoc.core.region import PageLayout

IOUS = np.linspace(0.5, 0.95, 10)
Indices = NDArray[np.intp]


class Rows(NamedTuple):
    """Regions by group, the best score first. `rank` counts within a group."""

    regions: NDArray[np.object_]
    group: Indices
    rank: Indices
    box: NDArray[np.float64]
    score: NDArray[np.float64]
    crowd: NDArray[np.bool_]

    @classmethod
    def of(cls, pages: Sequence[PageLayout], classes: Sequence[str], most: float) -> "Rows":
        labels = {name: label for label, name in enumerate(classes)}
        regions = np.array([region for page in pages for region in page.regions], object)
        numbers = np.repeat(np.arange(len(pages)), [len(page.regions) for page in pages])
        table = np.reshape([(labels[r.label], r.score, r.crowd, *r.box) for r in regions], (-1, 7))
        group = numbers * len(classes) + table[:, 0].astype(np.intp)
        order = np.lexsort((-table[:, 1], group))
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        order, rank = order[rank < most], rank[rank < most]
        table = table[order].astype(float)
        return cls(regions[order], group[order], rank, table[:, 3:], table[:, 1], table[:, 2] > 0)


def outcomes(found: Rows, true: Rows, sizes: Sequence[tuple[int, int]] | None) -> NDArray[np.int8]:
    """(D, 10): 1 right, -1 wrong, 0 on a crowd.

    With `sizes`, the height and width of each group's page, outlines are compared and not boxes.
    """
    guess, target, iou = _touching_pairs(found, true)
    if sizes is not None:
        iou = _outline_overlaps(found, true, guess, target, sizes)
    result = np.full((len(found.group), len(IOUS)), -1, np.int8)
    enough, crowd = iou[:, None] >= IOUS, true.crowd[target]
    pairs, levels = np.nonzero(enough & crowd[:, None])
    result[guess[pairs], levels] = 0

    # Predictions of one rank are in different groups, so they can all choose at once.
    order = np.lexsort((-target, -iou, guess, found.rank[guess]))
    order = order[enough[order, 0] & ~crowd[order]]
    free = np.ones((len(true.group), len(IOUS)), bool)
    for turn in np.split(order, 1 + np.flatnonzero(np.diff(found.rank[guess[order]]))):
        pairs, levels = np.nonzero(enough[turn] & free[target[turn]])
        _, best = np.unique(guess[turn[pairs]] * len(IOUS) + levels, return_index=True)
        chosen, levels = turn[pairs[best]], levels[best]
        free[target[chosen], levels] = False
        result[guess[chosen], levels] = 1
    return result


def _touching_pairs(found: Rows, true: Rows) -> tuple[Indices, Indices, NDArray[np.float64]]:
    """With their boxes' IoU. On a crowd, that is the share of the prediction that lies in it."""
    first = np.searchsorted(true.group, found.group)
    counts = np.searchsorted(true.group, found.group, "right") - first
    guess = np.repeat(np.arange(len(counts)), counts)
    target = np.arange(len(guess)) + np.repeat(first - (counts.cumsum() - counts), counts)
    a, b = found.box[guess], true.box[target]
    shared, own, other = intersection(a, b), area(a), area(b)
    union, touch = np.where(true.crowd[target], own, own + other - shared), shared > 0
    return guess[touch], target[touch], shared[touch] / union[touch]


def _outline_overlaps(
    found: Rows, true: Rows, guess: Indices, target: Indices, sizes: Sequence[tuple[int, int]]
) -> NDArray[np.float64]:
    @cache
    def mask(is_true: bool, row: int) -> Any:
        rows = true if is_true else found
        parts = rle.frPyObjects(list(rows.regions[row].outline), *sizes[rows.group[row]])
        return [rle.merge(parts)] if len(parts) > 1 else parts

    pairs = zip(guess.tolist(), target.tolist(), true.crowd[target].tolist(), strict=True)
    return np.array([rle.iou(mask(False, g), mask(True, t), [c])[0, 0] for g, t, c in pairs])
