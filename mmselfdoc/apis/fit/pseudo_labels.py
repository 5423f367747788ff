"""A first detector labels the unlabelled pages, for self-training."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from mmselfdoc.apis.detector import LayoutDetector
from mmselfdoc.core.errors import PageError
from mmselfdoc.core.log import log
from mmselfdoc.core.page import PageRef
from mmselfdoc.core.progress import progress
from mmselfdoc.core.region import PageLayout
from mmselfdoc.formats import LabelSet, write_coco
from mmselfdoc.pages import read_pages
from mmselfdoc.pseudo_layout.consistency import LOWEST_SCORE, LayoutHabits

_MOST_PAGES = 5000


def write_pseudo_labels(
    model: Path,
    pages: Sequence[PageRef],
    labelled: LabelSet,
    file: Path,
    has_time: Callable[[], bool],
    seed: int,
) -> dict[str, Any]:
    """Pages are taken in a seeded order while there is time. No file is written for none."""
    own = {labelled.ref(page).resolved() for page in range(len(labelled))}
    drawn = random.Random(seed).sample(pages, min(len(pages), _MOST_PAGES))
    refs = [ref for ref in drawn if ref.resolved() not in own]
    habits, detector = (
        LayoutHabits(islice(labelled, _MOST_PAGES)),
        LayoutDetector(model, LOWEST_SCORE),
    )
    skipped: list[PageError] = []
    found = detector.stream_regions(read_pages(refs, on_skip=skipped.append)) if refs else []
    layouts, seen = [], 0
    for page, regions in takewhile(lambda _: has_time(), progress(found, "Labelling", len(refs))):
        seen += 1
        if sure := habits.sure_regions(regions):
            # A mask head that learned rectangles would hand on its rounded corners.
            boxes = labelled.rectangular_classes
            sure = [replace(r, polygons=()) if r.label in boxes else r for r in sure]
            height, width = page.image.shape[:2]
            layouts.append(PageLayout(page.ref, width, height, sure))
    if layouts:
        write_coco(layouts, labelled.classes, file)
    log.info(f"It looked at {seen:,} of {len(pages):,} pages, and is sure of {len(layouts):,}")
    return {"pages": len(layouts), "seen": seen, "skipped": [error.args for error in skipped]}
