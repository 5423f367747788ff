import json
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from mmselfdoc.core.boxes import iou
from mmselfdoc.core.region import Region
from mmselfdoc.datasets import LayoutDataset
from mmselfdoc.engine.hooks.refinement import BoxRefinementHook, _varied_pages
from mmselfdoc.formats import read_labels, write_coco
from mmselfdoc.pseudo_layout.refinement import BoxRefiner, fit_refiner, fitting
from mmselfdoc.pseudo_layout.refinement.edges import PageInk
from mmselfdoc.synthetic import generate_page, write_labelled_set

MARGIN = np.array([-6, -3, 6, 3])


def pages(seeds, change=lambda: MARGIN):
    for seed in seeds:
        page = generate_page(seed, (640, 512))
        kept = [region for region in page.regions if region.label in ("text", "table")]
        yield page.image, [replace(r, box=tuple(r.box + change())) for r in kept]


@pytest.fixture(scope="module")
def refiner():
    return BoxRefiner.from_data(json.loads(json.dumps(fit_refiner(pages(range(6))).to_data())))


@pytest.mark.parametrize("scale", [1, 4])
def test_rough_boxes_on_new_pages_land_on_the_labels_own_margins(refiner, scale):
    rng, before, after = np.random.default_rng(0), [], []
    for image, regions in pages(range(10, 13)):
        image = image.repeat(scale, 0).repeat(scale, 1)
        truth = np.array([region.box for region in regions]) * scale
        rough = truth + rng.normal(0, 0.04, truth.shape) * np.tile(truth[:, 2:] - truth[:, :2], 2)
        guesses = [replace(r, box=tuple(box)) for r, box in zip(regions, rough, strict=True)]
        before += iou(rough, truth).tolist()
        after += iou(np.array([r.box for r in refiner.refine(image, guesses)]), truth).tolist()
    assert np.median(before) < 0.9
    assert np.median(after) > 0.96


def test_it_switches_itself_off_for_labels_that_do_not_follow_the_ink():
    rng = np.random.default_rng(0)
    assert fit_refiner(pages(range(6), lambda: MARGIN * rng.uniform(0, 4, 4))).rules == {}


def test_outlines_move_with_their_boxes_and_twins_merge(refiner):
    ((image, (region, *_)),) = pages([10])
    first, second = (replace(region, box=tuple(region.box + MARGIN * k)) for k in (0.5, -0.3))
    first = replace(first, score=0.9, polygons=first.outline)
    stamp = Region("stamp", (1, 2, 30, 40), 0.2)
    moved, untouched = refiner.refine(image, [stamp, replace(second, score=0.5), first])
    assert untouched == stamp and moved.score == 0.9 and moved.box != first.box
    assert moved.polygons[0] == pytest.approx(replace(moved, polygons=()).outline[0])


@pytest.mark.parametrize("box", [(0, 0, 512, 640), (100, 100, 100, 100), (511.9, 0, 512, 0.1)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_box_on_a_page_without_ink_stays(refiner, box, level):
    refiner = replace(refiner, printed=())
    (region,) = refiner.refine(np.full((640, 512, 3), level, np.uint8), [Region("text", box)])
    assert region.box == pytest.approx(box)


@pytest.mark.parametrize("side", [1, 9])
def test_a_sliver_of_a_tiny_page_stays(refiner, side):
    sliver = Region("text", (0, 0, side, 0.3))
    image = np.zeros((side, side, 3), np.uint8)
    (region,) = replace(refiner, printed=()).refine(image, [sliver])
    assert region.box == pytest.approx(sliver.box)


def test_a_rare_class_follows_the_others_unless_it_clearly_differs(monkeypatch):
    found = {"text": 0.04, "rare": -0.01, "odd": -0.5}
    counts = {"text": 40, "rare": 2, "odd": 1}
    image, regions = next(iter(pages([0], lambda: MARGIN)))
    labelled = [replace(regions[0], label=name) for name, n in counts.items() for _ in range(n)]
    gains = iter(found.values())
    monkeypatch.setattr(fitting, "_gains", lambda *arguments: np.full(2, next(gains)))
    assert list(fit_refiner([(image, labelled)]).rules) == ["text", "rare"]


@pytest.mark.parametrize(
    ("edges", "marks", "expected"),
    [(0.05, 0.04, [True]), (0.05, 0.01, [False]), (0.005, -0.005, [False]), (-0.01, -0.01, [])],
)
def test_whole_marks_are_preferred_unless_they_clearly_lose(monkeypatch, edges, marks, expected):
    def gains(forms, _):
        return np.array([marks if rule.whole_marks else edges for rule in forms])

    monkeypatch.setattr(fitting, "_gains", gains)
    ((image, regions),) = pages([0])
    rules = BoxRefiner.from_data(fit_refiner([(image, regions[:1])]).to_data()).rules
    assert [rule.whole_marks for rule in rules.values()] == expected


def test_a_mark_counts_whole_if_most_of_it_is_inside():
    image = np.full((640, 512, 3), 255, np.uint8)
    for x1, y1, x2, y2 in [(100, 100, 110, 120), (190, 150, 204, 170), (198, 100, 210, 120)]:
        image[y1:y2, x1:x2] = 0
    ink = PageInk(image)
    assert ink.around_marks(np.array([90, 104, 200, 200])).tolist() == [100, 100, 204, 170]
    assert ink.around_marks(np.array([300, 300, 400, 400])) is None


def test_a_box_on_part_of_a_larger_mark_does_not_shrink_to_a_stray_one():
    image = np.full((640, 512, 3), 255, np.uint8)
    image[100:400:10, 100:400] = image[100:400, 100:400:50] = image[113:118, 120:128] = 0
    assert PageInk(image).around_marks(np.array([100, 100, 200, 200])) is None


def test_a_refiner_stored_without_whole_marks_does_not_use_them(refiner):
    data = refiner.to_data()
    assert data.pop("whole_marks")
    assert not any(rule.whole_marks for rule in BoxRefiner.from_data(data).rules.values())


def test_blank_paper_is_no_region_unless_some_was_labelled():
    ((image, regions),) = pages([0])
    image = np.pad(np.where(image > 200, 255, image), ((0, 200), (0, 0), (0, 0)), "maximum")
    image[660:] = 255
    image[780:790, 100:300:4] = 243
    blank, faint = (100, 700, 300, 720), (100, 778, 300, 792)
    labelled = [*regions, Region("field", blank)]
    refiner = BoxRefiner.from_data(fit_refiner([(image, labelled)]).to_data())
    guesses = [Region("text", blank, 0.9), Region("field", blank, 0.8), Region("text", faint, 0.7)]
    assert [region.score for region in refiner.refine(image, guesses)] == [0.8, 0.7]


def test_a_class_labelled_with_boxes_gets_boxes():
    ((image, (region, *_)),) = pages([0])
    x1, y1, x2, y2 = region.box
    shaped = replace(region, polygons=([x1, y1, x2, y1, x2, y2],))
    refiner = BoxRefiner.from_data(BoxRefiner({}, rectangular=[region.label]).to_data())
    box, wedge = refiner.refine(image, [shaped, replace(shaped, label="wedge")])
    assert box.polygons[0] == pytest.approx(replace(box, polygons=()).outline[0])
    assert len(wedge.polygons[0]) == 6


def test_a_shape_counts_though_its_page_is_outside_the_sample(tmp_path):
    write_labelled_set(tmp_path / "plain.json", tmp_path, range(4), (320, 256), noise=False)
    labels = read_labels(tmp_path / "plain.json")
    layouts = [replace(p, regions=[replace(r, polygons=()) for r in p.regions]) for p in labels]
    (sampled,) = _varied_pages(labels, 1)
    regions = layouts[sampled - 1].regions
    x1, y1, x2, y2 = regions[0].box
    regions[0] = replace(regions[0], polygons=([x1, y1, x2, y1, x2, y2],))
    write_coco(layouts, labels.classes, tmp_path / "shaped.json")
    runner = Mock()
    runner.train_dataloader.dataset = LayoutDataset(str(tmp_path / "shaped.json"))
    BoxRefinementHook(pages=1).before_run(runner)
    _, stored = runner.message_hub.update_info.call_args.args
    assert set(stored["rectangular"]) == set(labels.classes) - {regions[0].label}
