import cv2
import numpy as np
from mmengine.dataset import Compose

from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.datasets import transforms


def test_boxes_and_outlines_follow_their_ink():
    regions = [
        Region("a", (10, 20, 90, 80), polygons=([10, 20, 90, 20, 10, 80],)),
        Region("b", (20, 100, 120, 180)),
        Region("c", (30, 110, 60, 150)),  # Within b, so neither may be mirrored.
    ]
    image = np.zeros((192, 128, 3), np.uint8)
    cv2.fillPoly(image, [np.array([[10, 20], [89, 20], [10, 79]])], (255, 0, 0))
    image[100:180, 20:120, 1] = image[110:150, 30:60, 2] = 255
    page = dict(img=image, layout=PageLayout(None, 128, 192, regions), classes="abc")
    steps = [transforms.LoadPage((192, 128)), transforms.LoadRegions(), transforms.WarpPage()]
    pipeline, mirrored, widths = Compose(steps), set(), []
    for seed in range(12):
        np.random.seed(seed)
        result = pipeline(dict(page))
        inks = result["img"].transpose(2, 0, 1) > 127
        masks = result["gt_masks"].to_ndarray()
        for box, mask, ink in zip(result["gt_bboxes"].numpy(), masks, inks, strict=True):
            x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
            np.testing.assert_allclose(box, (x, y, x + width, y + height), atol=1.5)
            assert (mask & ink).sum() / (mask | ink).sum() > 0.75
        x, y, width, height = cv2.boundingRect(inks[0].view(np.uint8))
        mirrored.add(bool(inks[0][y + height // 2 + 5, x + width - 4]))
        widths.append(width)
    assert mirrored == {True, False} and np.ptp(widths) > 10
    assert image[79, 10, 0] == 255
