"""One seed in, one labelled page out."""

from dataclasses import dataclass
from math import ceil
from random import Random

import cv2
import numpy as np

from mmselfdoc.core.page import Box, Image
from mmselfdoc.core.region import Region
from mmselfdoc.synthetic.composer import Composer
from mmselfdoc.synthetic.ink import Ink, ink_bounds
from mmselfdoc.synthetic.scan_noise import scan
from mmselfdoc.synthetic.style import random_style
from mmselfdoc.synthetic.varied import VariedComposer, varied_style

CLASSES = ("title", "text", "list", "table", "figure", "caption", "header")
VARIED_CLASSES = (*CLASSES, "page number", "footnote", "footer")
DEFAULT_SIZE = (1024, 800)
MIN_SIZE = (256, 200)


@dataclass(frozen=True, slots=True)
class GeneratedPage:
    """`regions` are in reading order, and each box is the bounds of its block's ink."""

    image: Image
    regions: list[Region]


def generate_page(
    seed: int,
    size: tuple[int, int] = DEFAULT_SIZE,
    columns: int | None = None,
    noise: bool = True,
    varied: bool = False,
) -> GeneratedPage:
    """A page of `size` (height, width). With and without `noise`, a seed gives the same layout.

    A `varied` page has `VARIED_CLASSES`, and is far less regular.
    """
    height, width = size
    if height < MIN_SIZE[0] or width < MIN_SIZE[1]:
        raise ValueError(f"size (height, width) must be at least {MIN_SIZE}, not {size}")
    if columns not in (None, 1, 2, 3):
        raise ValueError(f"columns must be 1, 2 or 3, not {columns}")
    rng = Random(int(seed))
    columns = columns or rng.choice((1, 1, 2, 2, 2, 3))

    # Glyphs a few pixels tall do not render, so a small page is drawn larger and then shrunk.
    scale = min(height / DEFAULT_SIZE[0], width / DEFAULT_SIZE[1])
    zoom = ceil(0.75 / scale)
    style, sheet = random_style(rng, scale * zoom, columns), (height * zoom, width * zoom)
    composer = (
        VariedComposer(rng, varied_style(rng, style), *sheet)
        if varied
        else Composer(rng, style, *sheet)
    )
    composer.compose(columns)
    shrunk = cv2.resize(composer.ink, (width, height), interpolation=cv2.INTER_AREA)
    ink = np.asarray(shrunk, np.uint8)

    regions = [Region(label, _shrunk_box(box, zoom, ink)) for label, box in composer.blocks]
    image = scan(ink, np.random.default_rng(rng.getrandbits(64))) if noise else 255 - ink
    return GeneratedPage(image, regions)


def _shrunk_box(box: tuple[int, int, int, int], zoom: int, shrunk_ink: Ink) -> Box:
    """Measures the ink again, since a faint edge can round away when the page shrinks."""
    left, top = box[0] // zoom, box[1] // zoom
    area = shrunk_ink[top : ceil(box[3] / zoom), left : ceil(box[2] / zoom)]
    x1, y1, x2, y2 = ink_bounds(area)
    return left + x1, top + y1, left + x2, top + y2
