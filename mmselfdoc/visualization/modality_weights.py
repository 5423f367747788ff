"""SelfDoc's Appendix A: how much language and how much vision counted."""

import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL.ImageDraw import Draw

from mmselfdoc.core.page import Image
from mmselfdoc.visualization.lettering import lettering

_BLUE, _RED = (30, 100, 230), (225, 45, 45)
_OPACITY = 80


def draw_modality_weights(
    image: Image, weights: NDArray[np.float32], boxes: NDArray[np.float32] | None = None
) -> Image:
    """Blue for language and red for vision share each box, or the page, as their weights do."""
    height, width = image.shape[:2]
    size = max(11, round(max(width, height) / 55))
    picture = PIL.Image.new("RGB", (width, height + 2 * size), "white")
    picture.paste(PIL.Image.fromarray(image))
    draw = Draw(picture, "RGBA")
    areas = [(0, 0, width - 1, height - 1)] if boxes is None else boxes.tolist()
    weights = weights.reshape(-1, 2)
    for (x1, y1, x2, y2), (lang, visn) in zip(areas, weights.tolist(), strict=False):
        middle = x1 + (x2 - x1) * lang / max(lang + visn, 1e-9)
        draw.rectangle((x1, y1, middle, y2), (*_BLUE, _OPACITY))
        draw.rectangle((middle, y1, max(middle, x2), y2), (*_RED, _OPACITY))
    lang, visn = weights.mean(0).tolist()
    keys = (
        (f"language {lang:.2f}", _BLUE, size, "lm"),
        (f"vision {visn:.2f}", _RED, width - size, "rm"),
    )
    for words, colour, x, anchor in keys:
        text, font = lettering(words, size)
        draw.text((x, height + size), text, colour, font, anchor=anchor)
    return np.array(picture)
