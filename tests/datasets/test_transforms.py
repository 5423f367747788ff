from itertools import islice

import numpy as np
import pytest
import torch
import torchvision.transforms.v2.functional as TF

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.datasets import PageSampler
from mmselfdoc.datasets.transforms import (
    JitterPage,
    LayoutMaskTransform,
    LoadPage,
    LoadRegions,
    PhotometricViews,
)
from mmselfdoc.datasets.transforms.photometric import change_colour, change_tone, solarise

IMAGE = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
TENSOR = torch.from_numpy(IMAGE).permute(2, 0, 1)


def assert_near(image, tensor, levels):
    np.testing.assert_allclose(image.astype(int), tensor.permute(1, 2, 0).int(), atol=levels)


@pytest.mark.parametrize(("brightness", "contrast"), [(1.4, 0.6), (0.6, 1.4), (1.3, 1.3)])
def test_tone_equals_torchvision_s_in_either_order(brightness, contrast):
    first = TF.adjust_contrast(TF.adjust_brightness(TENSOR, brightness), contrast)
    second = TF.adjust_brightness(TF.adjust_contrast(TENSOR, contrast), brightness)
    assert_near(change_tone(IMAGE, brightness, contrast, brightness_first=True), first, 3)
    assert_near(change_tone(IMAGE, brightness, contrast, brightness_first=False), second, 3)


@pytest.mark.parametrize("saturation", [0, 0.8, 1.2])
def test_saturation_equals_torchvision_s(saturation):
    assert_near(change_colour(IMAGE, saturation), TF.adjust_saturation(TENSOR, saturation), 2)


def test_hue_and_solarisation_equal_torchvision_s():
    assert_near(change_colour(IMAGE, 1, hue=1 / 3), TF.adjust_hue(TENSOR, 1 / 3), 2)
    assert_near(solarise(IMAGE), TF.solarize(TENSOR, 128), 0)


def block_page():
    image = np.full((256, 192, 3), 255, np.uint8)
    image[64:96, 32:160] = 0
    return image


def test_views_differ_in_colour_and_never_in_geometry():
    np.random.seed(0)
    page, looks = block_page(), set()
    for _ in range(30):
        for view in PhotometricViews(solarise_prob=(0, 0))({"img": page})["views"]:
            grey = view.mean(2)
            assert view.dtype == np.uint8
            assert ((grey < (grey.min() + grey.max()) / 2) != (page[..., 0] == 0)).sum() < 20
            looks.add(view.tobytes())
    assert len(looks) > 40
    assert np.array_equal(page, block_page())


def test_the_mask_s_share_and_objects():
    results = LayoutMaskTransform("paper")({"img": block_page()})
    assert results["object_count"] == 1
    assert results["objects"][8:12, 4:20].all() and results["objects"].sum() == 4 * 16
    assert results["layout_mask"].sum() * 64 == (32 + 4) * (128 + 4)


@pytest.mark.parametrize("seed", range(8))
def test_boxes_and_outlines_move_with_the_pixels(seed):
    np.random.seed(seed)
    layout = PageLayout(PageRef("a.png"), 192, 256, [Region("text", (32, 64, 160, 96))])
    results = {"img": block_page(), "layout": layout, "classes": ("title", "text")}
    for step in (LoadPage((320, 128)), LoadRegions(), JitterPage((0.5, 2.0), shift=0.4)):
        results = step(results)
    rows, columns = np.nonzero(results["img"][..., 0] < 128)
    ink = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    np.testing.assert_allclose(results["gt_bboxes"].numpy()[0], ink, atol=1)
    np.testing.assert_allclose(results["gt_masks"].masks[0][0][[0, 1, 4, 5]], ink, atol=1)
    assert results["gt_bboxes_labels"].tolist() == [1]


def test_jitter_seldom_puts_a_region_on_the_edge():
    np.random.seed(0)
    layout = PageLayout(PageRef("a.png"), 192, 256, [Region("text", (16, 12, 176, 236))])
    page = LoadPage((256, 192))({"img": block_page(), "layout": layout, "classes": ("text",)})
    jitter = JitterPage((0.65, 1.3), shift=0.1)
    tops = np.array(
        [jitter(LoadRegions()(dict(page)))["gt_bboxes"].numpy()[0, 1] for _ in range(200)]
    )
    assert (tops < 0.5).mean() < 0.1 and tops.min() >= -1e-3 and tops.std() > 10


def draws(count, rank=0, ranks=1, start=0):
    sampler = PageSampler(range(10), seed=3)
    sampler.rank, sampler.world_size, sampler.start = rank, ranks, start
    return [(int(draw), draw.seed) for draw in islice(sampler, count)]


def test_the_stream_of_pages_is_the_same_for_any_ranks_and_start():
    stream = draws(30)
    pages = [page for page, _ in stream]
    assert sorted(pages[:10]) == sorted(pages[10:20]) == list(range(10))
    assert pages[:10] != pages[10:20]
    assert len({seed for _, seed in stream}) == 30
    assert draws(6, rank=1, ranks=3, start=12) == stream[13::3]
