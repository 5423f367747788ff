import subprocess
import sys
from itertools import pairwise
from zlib import crc32

import numpy as np
import pytest

from mmselfdoc.synthetic import CLASSES, generate_page
from mmselfdoc.synthetic.generator import VARIED_CLASSES

SMALL = (320, 256)


@pytest.mark.parametrize("size", [(256, 200), SMALL, (1024, 800), (301, 777), (901, 203)])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_each_box_is_the_bounds_of_its_ink_and_all_ink_has_one_box(size, columns):
    for seed in range(3):
        page = generate_page(10 * columns + seed, size, columns, noise=False)
        assert page.image.shape == (*size, 3) and page.image.dtype == np.uint8
        inked = page.image.min(axis=2) < 255
        boxes_over = np.zeros(size, int)
        for region in page.regions:
            x1, y1, x2, y2 = region.box
            assert 0 < x1 < x2 < size[1] and 0 < y1 < y2 < size[0]
            ink = inked[y1:y2, x1:x2]
            assert ink[0].any() and ink[-1].any() and ink[:, 0].any() and ink[:, -1].any()
            boxes_over[y1:y2, x1:x2] += 1
        assert boxes_over.max() == 1
        assert boxes_over[inked].all()


def test_a_seed_gives_the_same_page_in_a_new_process_which_loads_no_heavy_module():
    script = (
        "import sys, zlib; from mmselfdoc.synthetic import generate_page;"
        f"print(zlib.crc32(generate_page(7, {SMALL}).image.tobytes()));"
        "assert not {'torch', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    other_seed = generate_page(8, SMALL)
    there = int(subprocess.check_output([sys.executable, "-c", script]))
    assert crc32(generate_page(7, SMALL).image.tobytes()) == there
    assert crc32(other_seed.image.tobytes()) != there


def test_noise_changes_the_paper_and_leaves_the_print_where_it_is():
    clean, scanned = generate_page(3, SMALL, noise=False), generate_page(3, SMALL)
    assert scanned.regions == clean.regions
    paper, print_ = clean.image == 255, clean.image < 128
    assert scanned.image[paper].std() > 1
    assert scanned.image[paper].mean() > 200 > 150 > scanned.image[print_].mean()


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_paragraphs_stand_in_the_columns_asked_for(columns):
    regions = generate_page(0, SMALL, columns).regions
    lefts = sorted(region.box[0] for region in regions if region.label == "text")
    assert 1 + sum(b - a > 20 for a, b in pairwise(lefts)) == columns


def test_a_few_pages_hold_every_class_in_reading_order():
    pages = [generate_page(seed, SMALL, columns=2).regions for seed in range(12)]
    assert {region.label for regions in pages for region in regions} == set(CLASSES)
    for regions in pages:
        for before, after in pairwise(regions):
            assert after.box[1] >= before.box[3] or after.box[0] >= before.box[2]
            assert before.label != "figure" or after.label == "caption"
            assert after.label != "table" or before.label == "caption"


@pytest.mark.parametrize("arguments", [{"size": (100, 800)}, {"columns": 0}, {"columns": 4}])
def test_impossible_requests_are_refused(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        generate_page(0, **arguments)


def test_varied_pages_hold_every_class_and_all_their_ink_has_a_box():
    found = set()
    for seed in range(30):
        page = generate_page(seed, (768, 608), noise=False, varied=True)
        inked = page.image.min(axis=2) < 255
        for region in page.regions:
            x1, y1, x2, y2 = region.box
            assert page.image[y1:y2, x1:x2].min() < 255
            inked[y1:y2, x1:x2] = False
            found.add(region.label)
        assert not inked.any()
    assert found == set(VARIED_CLASSES)
