"""The metric of a config's `val_evaluator`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mmengine.evaluator import BaseMetric
from mmengine.logging import MessageHub

from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.models.detection.regions import predicted_regions
from mmselfdoc.pages import read_page
from mmselfdoc.pseudo_layout.refinement import BoxRefiner
from mmselfdoc.registry import METRICS
from mmselfdoc.scoring.average_precision import score_layouts

# The key of the run's `BoxRefiner`, as data, in mmengine's message hub.
REFINER = "box_refiner"


@METRICS.register_module()
class LayoutMetric(BaseMetric):
    """The figures of mmdet's `CocoMetric`, for labels in any format.

    The truth is each sample's `layout`. A region without an outline counts as its box.

    Args:
        boxes_file: where to keep the predicted boxes, for `read_scored_boxes`.
    """

    default_prefix = "coco"

    def __init__(
        self,
        metric: str | Sequence[str] = ("bbox", "segm"),
        boxes_file: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        self.kinds = [metric] if isinstance(metric, str) else metric
        self.boxes_file = boxes_file

    def process(self, data_batch: Any, data_samples: Sequence[dict[str, Any]]) -> None:
        refiner = MessageHub.get_current_instance().get_info(REFINER)
        for sample in data_samples:
            truth = sample["layout"]
            regions = predicted_regions(sample["pred_instances"], self.dataset_meta["classes"])
            if refiner:
                regions = BoxRefiner.from_data(refiner).refine(read_page(truth.ref).image, regions)
            self.results.append((truth, replace(truth, regions=regions)))

    def compute_metrics(self, results: list[tuple[PageLayout, PageLayout]]) -> dict[str, Any]:
        truth, predictions = zip(*results, strict=True)
        if self.boxes_file:
            boxes = [[(r.label, r.box, r.score) for r in page.regions] for page in predictions]
            write_text(self.boxes_file, json.dumps(boxes))
        return score_layouts(truth, predictions, self.dataset_meta["classes"], self.kinds)


def read_scored_boxes(boxes_file: Path, truth: Sequence[PageLayout]) -> list[PageLayout]:
    return [
        replace(page, regions=[Region(label, tuple(box), score) for label, box, score in boxes])
        for page, boxes in zip(truth, json.loads(boxes_file.read_text()), strict=True)
    ]
