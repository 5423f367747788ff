"""Which predictions are right, by COCO's rule, kept so that pages can be weighted afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mmselfdoc.core.region import PageLayout
from mmselfdoc.scoring.pairing import IOUS, Rows, outcomes

_RECALLS = np.linspace(0, 1, 101)
_MOST_PER_CLASS = 100
_PAGES_AT_ONCE = 100  # Dense pages have many pairs.
_THRESHOLDS = np.arange(0.2, 0.91, 0.05).round(2)


@dataclass(frozen=True)
class Matches:
    """One row a prediction, best score first. `right` and `wrong` have a column for each IoU.

    A prediction on a crowd region is neither.
    """

    page: NDArray[np.intp]
    label: NDArray[np.intp]
    score: NDArray[np.float64]
    right: NDArray[np.bool_]
    wrong: NDArray[np.bool_]
    true_boxes: NDArray[np.intp]  # (pages, classes)

    @classmethod
    def of(
        cls,
        truth: Sequence[PageLayout],
        predictions: Sequence[PageLayout],
        classes: Sequence[str],
        kind: str = "bbox",
    ) -> "Matches":
        """`kind` is COCO's "bbox" or "segm"."""
        parts, counted = [], []
        for start in range(0, max(len(truth), 1), _PAGES_AT_ONCE):
            some, offset = slice(start, start + _PAGES_AT_ONCE), start * len(classes)
            true = Rows.of(truth[some], classes, np.inf)
            found = Rows.of(predictions[some], classes, _MOST_PER_CLASS)
            sizes = [(page.height, page.width) for page in truth[some] for _ in classes]
            outcome = outcomes(found, true, {"bbox": None, "segm": sizes}[kind])
            parts.append((offset + found.group, found.score, outcome))
            counted.append(offset + true.group[~true.crowd])
        group, score, outcome = map(np.concatenate, zip(*parts, strict=True))
        order, shape = np.argsort(-score, kind="stable"), (len(truth), len(classes))
        page, label = np.divmod(group[order], len(classes))
        true_boxes = np.bincount(np.concatenate(counted), minlength=np.prod(shape)).reshape(shape)
        return cls(page, label, score[order], outcome[order] > 0, outcome[order] < 0, true_boxes)

    def average_precisions(self, weights: NDArray[np.floating]) -> NDArray[np.float64]:
        """(classes, IoUs), of a set that holds each page `weights` times. NaN without boxes."""
        averages = np.full((self.true_boxes.shape[1], len(IOUS)), np.nan)
        for label, boxes in enumerate(weights @ self.true_boxes):
            if boxes:
                own = self.label == label
                counted = weights[self.page[own], None]
                right, wrong = (
                    (counted * flags[own]).cumsum(0) for flags in (self.right, self.wrong)
                )
                precision = right / np.maximum(right + wrong, 1e-12)
                best = np.maximum.accumulate(precision[::-1])[::-1]
                best = np.vstack([best, np.zeros(len(IOUS))])
                for iou, recall in enumerate((right / boxes).T):
                    averages[label, iou] = best[np.searchsorted(recall, _RECALLS), iou].mean()
        return averages

    def mean_ap(self, weights: NDArray[np.floating]) -> float:
        averages = self.average_precisions(weights)
        return np.nan if np.isnan(averages).all() else float(np.nanmean(averages))

    def page_errors(self, threshold: float) -> NDArray[np.float64]:
        """Each page's missed and false boxes, at IoU 0.5, among those that score `threshold`."""
        kept, pages = self.score >= threshold, len(self.true_boxes)
        right, wrong = (
            np.bincount(self.page, kept & flags[:, 0], pages) for flags in (self.right, self.wrong)
        )
        return self.true_boxes.sum(1) - right + wrong

    def best_threshold(self) -> float:
        """The score that makes the fewest errors. Of equals, the one nearest to 0.5."""
        return float(min(_THRESHOLDS, key=lambda t: (self.page_errors(t).sum(), abs(t - 0.5))))
