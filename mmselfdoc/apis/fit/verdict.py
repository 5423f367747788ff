"""Ours beside the control: which to keep, and what the report shows."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mmselfdoc.apis.generated_stage import FOLDER as GENERATED
from mmselfdoc.apis.train import METRICS_NAME
from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.page import Image, PageRef
from mmselfdoc.core.region import PageLayout
from mmselfdoc.evaluation.layout_metric import read_scored_boxes
from mmselfdoc.formats import LabelSet
from mmselfdoc.pages import Corpus, read_page, read_pages
from mmselfdoc.pseudo_layout import layout_mask
from mmselfdoc.scoring.bootstrap import MIN_DOCUMENTS, compare
from mmselfdoc.scoring.matching import Matches
from mmselfdoc.visualization import draw_mask, draw_regions
from mmselfdoc.visualization.pictures import fit_within
from mmselfdoc.visualization.report import WorstPage, render_report

BOXES_NAME = "validation_boxes.json"
REPORT_NAME = "report.html"
_MASK_SAMPLES = _WORST_PAGES = 6


def judge(folder: Path, ours: str, val: LabelSet) -> dict[str, Any]:
    """The kept detector's metrics, with `comparison`. Stage `ours` is kept unless surely worse."""
    sides = _sides(folder, ours)
    matches = [_matches(stage, val)[0] for stage in sides.values()]
    comparison = compare(matches[0], matches[1], [val.document(page) for page in range(len(val))])
    kept = comparison.winner or "ours"
    scores = {side: _metrics(stage) for side, stage in sides.items()}
    return scores[kept] | {
        "comparison": {
            "kept": kept,
            "winner": comparison.winner,
            "bbox_mAP": {side: metrics["bbox_mAP"] for side, metrics in scores.items()},
            "documents": comparison.documents,
            "intervals": {k: v for k, v in asdict(comparison).items() if k != "documents"},
        }
    }


def write_report(
    folder: Path,
    ours: str,
    val: LabelSet,
    unlabelled: list[PageRef],
    stages: dict[str, dict[str, Any]],
    metrics: dict[str, Any],
) -> None:
    comparison, sides = metrics["comparison"], _sides(folder, ours)
    page = render_report(
        comparison=comparison,
        too_few_documents=comparison["documents"] < MIN_DOCUMENTS,
        scores={side: _metrics(stage) for side, stage in sides.items()},
        stages=stages,
        teacher=None if ours == "teacher" else _metrics(folder / "teacher"),
        curves={stage: _logged(folder / stage) for stage in stages}
        | {"generated": _logged(folder / "teacher" / GENERATED)},
        masks=_mask_samples(unlabelled),
        worst=_worst_pages(sides[comparison["kept"]], val, metrics["best_threshold"]),
    )
    write_text(folder / REPORT_NAME, page)


def _sides(folder: Path, ours: str) -> dict[str, Path]:
    return {"ours": folder / ours, "control": folder / "control"}


def _metrics(stage: Path) -> dict[str, Any]:
    return json.loads((stage / METRICS_NAME).read_bytes())


def _matches(stage: Path, val: LabelSet) -> tuple[Matches, list[PageLayout]]:
    truth = list(val)
    predictions = read_scored_boxes(stage / BOXES_NAME, truth)
    return Matches.of(truth, predictions, val.classes), predictions


def _logged(stage: Path) -> list[dict[str, float]]:
    """One row a logged step. Where a resumed run repeated a step, the later counts."""
    files = sorted(stage.glob("*/vis_data/scalars.json"))
    lines = [line for file in files for line in file.read_text().splitlines() if line.endswith("}")]
    return list({row["step"]: row for row in map(json.loads, lines) if "loss" in row}.values())


def _mask_samples(refs: list[PageRef]) -> list[tuple[str, Image]]:
    if not refs:
        return []
    pages = read_pages(list(Corpus.of(refs).sample(_MASK_SAMPLES, 0)), on_skip=lambda error: None)
    images = [(page.ref.short_name, fit_within(page.image, 800, 800)) for page in pages]
    return [(name, draw_mask(image, layout_mask(image))) for name, image in images]


def _worst_pages(stage: Path, val: LabelSet, threshold: float) -> list[WorstPage]:
    matches, predictions = _matches(stage, val)
    errors = matches.page_errors(threshold)
    worst = []
    for page in np.argsort(-errors, kind="stable")[:_WORST_PAGES].tolist():
        if errors[page]:
            ref = val.ref(page)
            image, found = read_page(ref).image, predictions[page].regions
            sides = (val[page].regions, [region for region in found if region.score >= threshold])
            truth, predicted = (draw_regions(image, regions, val.classes) for regions in sides)
            worst.append(WorstPage(ref.short_name, int(errors[page]), truth, predicted))
    return worst
