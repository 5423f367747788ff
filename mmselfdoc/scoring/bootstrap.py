"""How sure a score is: documents are drawn again with replacement, as their pages are alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mmselfdoc.scoring.matching import Matches

# With fewer, the draws are too few kinds of set for their spread to mean anything.
MIN_DOCUMENTS = 5
Interval = tuple[float, float]


@dataclass(frozen=True)
class Comparison:
    """95% intervals of the bbox mAP. `gain` is that of ours minus the control's, on equal draws."""

    documents: int
    ours: Interval
    control: Interval
    gain: Interval

    @property
    def winner(self) -> str | None:
        """None where the validation set cannot tell the two apart."""
        low, high = self.gain
        if self.documents < MIN_DOCUMENTS or low <= 0 <= high:
            return None
        return "ours" if low > 0 else "control"


def resampled_scores(matches: Matches, documents: Sequence[str], draws: int = 500) -> np.ndarray:
    """`documents` names each page's. The draws are the same at every call."""
    names, document_of = np.unique(documents, return_inverse=True)
    counts = np.random.default_rng(0).multinomial(
        len(names), np.full(len(names), 1 / len(names)), draws
    )
    return np.array([matches.mean_ap(draw[document_of].astype(float)) for draw in counts])


def interval(scores: np.ndarray) -> Interval:
    low, high = np.nanquantile(scores, [0.025, 0.975]).round(4).tolist()
    return low, high


def compare(ours: Matches, control: Matches, documents: Sequence[str]) -> Comparison:
    first, second = (resampled_scores(matches, documents) for matches in (ours, control))
    return Comparison(len(set(documents)), *map(interval, (first, second, first - second)))
