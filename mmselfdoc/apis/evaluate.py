"""Scoring a model file on labelled pages."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mmselfdoc.apis.detector import LayoutDetector
from mmselfdoc.core.errors import PageError
from mmselfdoc.core.progress import progress
from mmselfdoc.formats import read_labels
from mmselfdoc.pages import read_pages
from mmselfdoc.scoring import score_layouts
from mmselfdoc.scoring.checks import check_scoring_labels, name_unmatched_classes


def evaluate(
    model: str | Path, labels: str | Path, images: str | Path | None = None
) -> dict[str, Any]:
    """The figures of `metrics.json`. A page that cannot be read is an error, never left out."""
    label_set = read_labels(labels, images)
    check_scoring_labels(label_set)
    detector = LayoutDetector(model, threshold=0)
    unmatched = name_unmatched_classes(detector.classes, label_set)
    truth = list(label_set.with_classes(detector.classes))
    found = detector.stream_regions(read_pages([page.ref for page in truth], on_skip=_stop))
    predictions = [
        replace(labelled, regions=regions)
        for labelled, (_, regions) in zip(progress(truth, "Scoring"), found, strict=True)
    ]
    metrics = score_layouts(truth, predictions, detector.classes)
    return {**metrics, "unmatched_classes": unmatched} if any(unmatched.values()) else metrics


def _stop(error: PageError) -> None:
    """As `on_skip`, this turns a decoder's crash or hang into an error too."""
    raise error
