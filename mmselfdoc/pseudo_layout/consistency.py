"""Which of a detector's regions may stand in for labelled ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mmselfdoc.core.boxes import shared_areas
from mmselfdoc.core.region import PageLayout, Region

LOWEST_SCORE, _SURE = 0.05, 0.8
_SLACK = 0.2  # Of the smaller box, beyond the overlap that the labels show.
# With fewer labelled boxes, even a high score is often wrong.
_FEWEST_BOXES = 5
_PAGES_OF_A_HABIT = 8


class LayoutHabits:
    """How far the labels let two classes overlap, and which classes a page has only once."""

    def __init__(self, labelled: Iterable[PageLayout]) -> None:
        self._overlap: dict[tuple[str, str], float] = {}
        self._boxes, pages = Counter[str](), Counter[str]()
        for page in labelled:
            self._boxes.update(region.label for region in page.regions)
            pages.update({region.label for region in page.regions})
            shares = shared_areas([region.box for region in page.regions])
            np.fill_diagonal(shares, 0)
            for first, second in np.argwhere(shares).tolist():
                pair = page.regions[first].label, page.regions[second].label
                self._overlap[pair] = max(self._overlap.get(pair, 0), shares[first, second])
        self._single = {c for c in pages if self._boxes[c] == pages[c] >= _PAGES_OF_A_HABIT}

    def sure_regions(self, found: Sequence[Region]) -> list[Region]:
        """The regions that break no habit beside the surer ones. Empty if all are in doubt.

        One that is left out would be taught as background, so a doubtful one stays as a crowd
        region, which training ignores.
        """
        ranked = sorted(found, key=lambda region: -region.score)
        shares, kept = shared_areas([region.box for region in ranked]), list[int]()
        for number, region in enumerate(ranked):
            surer = [ranked[k].label for k in kept]
            usual = [self._overlap.get((region.label, label), 0) for label in surer]
            is_second = region.label in self._single and region.label in surer
            if not is_second and (shares[number, kept] <= np.add(usual, _SLACK)).all():
                kept.append(number)
        regions = [replace(ranked[n], crowd=self._is_doubtful(ranked[n])) for n in kept]
        return [] if all(region.crowd for region in regions) else regions

    def _is_doubtful(self, region: Region) -> bool:
        return region.score < _SURE or self._boxes[region.label] < _FEWEST_BOXES
