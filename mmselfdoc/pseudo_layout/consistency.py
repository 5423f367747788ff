"""Which of a detector's pages may stand in for labelled ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mmselfdoc.core.boxes import shared_areas
from mmselfdoc.core.region import PageLayout, Region

LOWEST_SCORE, _SURE = 0.3, 0.6
_MOST_DOUBTS = 0.3  # Of a page's regions.
_SLACK = 0.2  # Of the smaller box, beyond the overlap that the labels show.


class LayoutHabits:
    """How far the labels let two classes overlap."""

    def __init__(self, labelled: Iterable[PageLayout]) -> None:
        self._overlap: dict[tuple[str, str], float] = {}
        for page in labelled:
            shares = shared_areas([region.box for region in page.regions])
            np.fill_diagonal(shares, 0)
            for first, second in np.argwhere(shares).tolist():
                pair = page.regions[first].label, page.regions[second].label
                self._overlap[pair] = max(self._overlap.get(pair, 0), shares[first, second])

    def sure_regions(self, found: Sequence[Region]) -> list[Region]:
        """The regions that clash with no surer one. Empty if too many of these are in doubt.

        One that is left out would be taught as background, so a doubtful one stays as a crowd
        region, which training ignores.
        """
        ranked = sorted(found, key=lambda region: -region.score)
        shares, kept = shared_areas([region.box for region in ranked]), list[int]()
        for number, region in enumerate(ranked):
            usual = [self._overlap.get((region.label, ranked[k].label), 0) for k in kept]
            if (
                region.score >= LOWEST_SCORE
                and (shares[number, kept] <= np.add(usual, _SLACK)).all()
            ):
                kept.append(number)
        regions = [replace(ranked[n], crowd=ranked[n].score < _SURE) for n in kept]
        return regions if sum(r.crowd for r in regions) <= _MOST_DOUBTS * len(regions) else []
