from dataclasses import replace

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.scoring import score_layouts

CLASSES = ("a", "b", "unused")


def triangle(label, box, **more):
    x1, y1, x2, y2 = box = tuple(map(float, box))
    return Region(label, box, polygons=([x1, y1, x2, y1, x1, y2],), **more)


def truth_and_guesses():
    rng, truth, guesses = np.random.default_rng(0), [], []
    for page in range(8):
        corners = rng.uniform(10, 200, (page, 2))
        boxes = np.hstack([corners, corners + rng.uniform(30, 90, (page, 2))])
        true = [triangle(CLASSES[i % 2], box, crowd=i == 5) for i, box in enumerate(boxes)]
        guessed = [
            triangle(str(rng.choice(CLASSES)), box + rng.normal(0, 3, 4), score=rng.random())
            for box in [*boxes, *boxes, [10, 10, 50, 50]]
        ]
        truth.append(PageLayout(PageRef(f"{page}.png"), 300, 320, true))
        guesses.append(replace(truth[-1], regions=guessed))
    return truth, guesses


def crowded_pages():
    """On a coarse grid, so that boxes compete, and overlaps and scores tie."""
    rng = np.random.default_rng(1)

    def page(count, is_true):
        corners = 8 * rng.integers(0, 3, (count, 2))
        boxes = np.hstack([corners, corners + 8 * rng.integers(4, 7, (count, 2))])
        regions = [
            triangle(CLASSES[rng.integers(2)], box, crowd=is_true and rng.random() < 0.1)
            for box in boxes
        ]
        scored = [replace(region, score=rng.integers(1, 9) / 8) for region in regions]
        return PageLayout(PageRef("page.png"), 300, 320, regions if is_true else scored)

    truth = [page(150 if number == 3 else number % 7, True) for number in range(120)]
    return truth, [page(260 if number == 3 else number % 11, False) for number in range(120)]


def in_pycocotools(pages):
    coco = COCO()
    regions = [(i, region) for i, page in enumerate(pages) for region in page.regions]
    coco.dataset = {
        "images": [{"id": i, "width": 300, "height": 320} for i in range(len(pages))],
        "categories": [{"id": i} for i in range(3)],
        "annotations": [
            {
                "id": number,
                "image_id": i,
                "category_id": CLASSES.index(r.label),
                "bbox": [*r.box[:2], r.box[2] - r.box[0], r.box[3] - r.box[1]],
                "segmentation": list(r.polygons),
                "area": 1,
                "iscrowd": r.crowd,
                "score": r.score,
            }
            for number, (i, r) in enumerate(regions, 1)
        ],
    }
    coco.createIndex()
    return coco


@pytest.mark.parametrize("kind", ["bbox", "segm"])
@pytest.mark.parametrize("pages", [truth_and_guesses, crowded_pages])
def test_the_figures_are_pycocotools_(kind, pages):
    truth, guesses = pages()
    theirs = COCOeval(in_pycocotools(truth), in_pycocotools(guesses), kind)
    theirs.evaluate()
    theirs.accumulate()
    theirs.summarize()
    ours = score_layouts(truth, guesses, CLASSES)
    means = [ours[f"{kind}_mAP{suffix}"] for suffix in ("", "_50", "_75")]
    assert means == pytest.approx(theirs.stats[:3], abs=1e-4)
    assert 0.05 < means[0] < 0.9
    of_b = theirs.eval["precision"][:, :, 1, 0, -1].mean()
    assert ours["per_class"]["b"][f"{kind}_AP"] == pytest.approx(of_b, abs=1e-4)
    assert ours["per_class"]["unused"][f"{kind}_AP"] is None


def test_a_perfect_prediction_scores_1_and_none_scores_0():
    truth, _ = truth_and_guesses()
    perfect = score_layouts(truth, truth, CLASSES)
    nothing = score_layouts(truth, [replace(page, regions=[]) for page in truth], CLASSES)
    assert (perfect["bbox_mAP"], perfect["segm_mAP"]) == (1, 1)
    assert (nothing["bbox_mAP"], nothing["segm_mAP"]) == (0, 0)
