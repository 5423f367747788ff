"""Times `LayoutMetric` beside mmdet's `CocoMetric` with pycocotools, and compares their figures.

python benchmarks/scoring_speed.py [--pages 5000] [--metric bbox segm]

The pages are like DocLayNet's: 1025×1025, 11 classes, 13 regions. Each has 30 predictions, near
and far. Both metrics get them as a validation loop hands them over, and read the truth themselves.
`CocoMetric` gets its masks already run-length encoded, which spares it the page-sized bitmaps.
"""

import argparse
import io
import json
import tempfile
import time
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import torch
from pycocotools import mask as rle

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.evaluation import LayoutMetric
from mmselfdoc.formats import read_labels, write_coco

SIDE, CLASSES, REGIONS, PREDICTIONS = 1025, tuple("abcdefghijk"), 13, 30


def make_page(ref: PageRef, rng: np.random.Generator) -> tuple[PageLayout, dict[str, Any]]:
    corner = rng.integers(20, (500, 800), (REGIONS, 2))
    boxes = np.hstack([corner, corner + rng.integers(20, (450, 180), (REGIONS, 2))])
    labels = rng.integers(len(CLASSES), size=REGIONS)
    regions = [Region(CLASSES[c], tuple(b)) for c, b in zip(labels, boxes.tolist(), strict=True)]
    aim, error = np.arange(PREDICTIONS) % REGIONS, rng.random(PREDICTIONS)
    extent = np.tile(boxes[aim, 2:] - boxes[aim, :2], 2)
    shifts = rng.uniform(-0.4, 0.4, (PREDICTIONS, 4)) * error[:, None] ** 2 * extent
    found = (boxes[aim] + shifts).clip(0, SIDE).astype(np.float32)
    mistaken = rng.random(PREDICTIONS) < 0.2
    instances = {
        "bboxes": torch.from_numpy(found),
        "scores": torch.from_numpy((1 - error) * rng.uniform(0.5, 1, PREDICTIONS)).float(),
        "labels": torch.from_numpy((labels[aim] + mistaken) % len(CLASSES)),
        "polygons": [Region("", tuple(box)).outline for box in found.tolist()],
    }
    return PageLayout(ref, SIDE, SIDE, regions), instances


def ours(file: Path, found: list[dict[str, Any]], kinds: list[str]) -> tuple[float, dict]:
    start, metric = time.perf_counter(), LayoutMetric(kinds)
    metric.dataset_meta = {"classes": CLASSES}
    for layout, instances in zip(read_labels(file), found, strict=True):
        metric.process(None, [{"layout": layout, "pred_instances": instances}])
    scores = metric.evaluate(len(found))
    return time.perf_counter() - start, scores


def stock(file: Path, found: list[dict[str, Any]], kinds: list[str]) -> tuple[float, dict]:
    from mmdet.evaluation import CocoMetric

    samples = []
    for image, instances in zip(json.loads(file.read_text())["images"], found, strict=True):
        if "segm" in kinds:
            masks = [rle.frPyObjects(list(parts), SIDE, SIDE)[0] for parts in instances["polygons"]]
            instances = instances | {"masks": masks}
        samples.append(dict(img_id=image["id"], ori_shape=(SIDE, SIDE), pred_instances=instances))
    start, metric = time.perf_counter(), CocoMetric(str(file), kinds)
    metric.dataset_meta = {"classes": CLASSES}
    for sample in samples:
        metric.process({}, [sample])
    scores = metric.evaluate(len(found))
    return time.perf_counter() - start, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--metric", nargs="+", choices=["bbox", "segm"], default=["bbox", "segm"])
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name, redirect_stdout(io.StringIO()):
        paths = [Path(name, f"{number:06}-page.png") for number in range(args.pages)]
        PIL.Image.new("1", (SIDE, SIDE)).save(paths[0])
        for path in paths[1:]:
            path.write_bytes(paths[0].read_bytes())
        truth, found = zip(*(make_page(PageRef(path), rng) for path in paths), strict=True)
        write_coco(truth, CLASSES, file := Path(name, "val.json"))
        results = {side: side(file, found, args.metric) for side in (ours, stock)}
    names = [f"{kind}_mAP{at}" for kind in args.metric for at in ("", "_50", "_75")]
    for side, (seconds, scores) in results.items():
        figures = "  ".join(f"{name} {scores[f'coco/{name}']:.3f}" for name in names)
        print(f"{side.__name__:<6}{seconds:7.1f} s {results[stock][0] / seconds:5.1f}×  {figures}")


if __name__ == "__main__":
    main()
