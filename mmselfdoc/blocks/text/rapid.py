"""The default engine: finds a page's lines once, and reads the piece of each that is in a block.

RapidOCR's own pipeline pads every line to 48×320 pixels, and cannot cut one at a block's edge.
"""

import math
import threading
from collections.abc import Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

import cv2
import numpy as np

from mmselfdoc.blocks.text.lines import Line, joined, lines_of_map
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.page import Box, Page
from mmselfdoc.pseudo_layout.raster import Plane, resize, to_grey

if TYPE_CHECKING:
    from mmselfdoc.blocks.text.ppocr import PPOCR

DETECTOR_DPI = 100
DETECTOR_SIDES = (1000, 2000)  # The page's longer side stays within these, as a dpi may be wrong.
DETECTOR_CONTEXT = 8  # Pixels around the blocks.

# A strip's width is most of the cost, so it follows the number of strokes in the line.
STRIP_HEIGHT = 36
STEP = 8  # Pixels, in which the recogniser reads one character at most.
STROKE_PITCHES = (3.8, 5.0)  # In the page's pixels. Closer strokes run together, and go uncounted.
PIXELS_A_STROKE = (11.0, 8.5)  # At those pitches.
PIXELS_A_THICKNESS = (24, 48)
LEAST_CONFIDENCE = 0.5


class RapidOCR:
    def __init__(self, language: str | None) -> None:
        if not find_spec("rapidocr"):
            raise UserError("RapidOCR is not installed. Install mmselfdoc with its `text` extra.")
        from rapidocr.utils.model_resolver import COMMON_LANG_ALIASES, PP_OCRV6_LANGS

        if (language or "en") not in (known := {*PP_OCRV6_LANGS, *COMMON_LANG_ALIASES}):
            raise UserError(
                f"RapidOCR lacks the language {language!r}; it has {', '.join(sorted(known))}. "
                "For another, `apt install tesseract-ocr-LANGUAGE` and use the engine tesseract."
            )
        self._lock = threading.Lock()
        self._loaded: PPOCR | None = None

    @property
    def _networks(self) -> "PPOCR":
        from mmselfdoc.blocks.text.ppocr import PPOCR  # Digital PDFs need not wait for ONNX.

        with self._lock:
            self._loaded = self._loaded or PPOCR()
            return self._loaded

    def read(self, page: Page, boxes: Sequence[Box]) -> list[str]:
        grey = to_grey(page.image)
        lines = self._find_lines(grey, page.dpi, boxes)
        pieces = (filter(None, (line.within(box) for line in lines)) for box in boxes)
        read_line = cache(partial(self._read_line, grey))  # A detector's boxes overlap.
        return [joined([read_line(piece) for piece in of_box]) for of_box in pieces]

    def _find_lines(self, grey: Plane, dpi: float | None, boxes: Sequence[Box]) -> list[Line]:
        side = max(grey.shape)
        scale = min(1, np.clip(side * DETECTOR_DPI / (dpi or math.inf), *DETECTOR_SIDES) / side)
        corners, context = np.reshape(boxes, (-1, 2)), DETECTOR_CONTEXT / scale
        x1, y1 = np.maximum(corners.min(0) - context, 0).astype(int)
        x2, y2 = (corners.max(0) + context).astype(int)
        part = grey[y1:y2, x1:x2]
        part = resize(part, tuple(math.ceil(n * scale) for n in part.shape), cv2.INTER_AREA)
        return lines_of_map(self._networks.line_map(part), complex(x1, y1), float(scale))

    def _read_line(self, grey: Plane, line: Line) -> tuple[Line, str]:
        """The line as it runs, since a vertical one may run up or down, and its text."""
        width = _strip_width(grey, line)
        readings = {
            way: self._networks.recognise(way.strip(grey, STRIP_HEIGHT, width))
            for way in ([line, line.turned()] if line.is_vertical else [line])
        }
        way, (confidence, text) = max(readings.items(), key=lambda reading: reading[1])
        return way, " ".join(text.split()) if confidence > LEAST_CONFIDENCE else ""


def _strip_width(grey: Plane, line: Line) -> int:
    strokes = max(1, line.strokes(grey))
    width = strokes * np.interp(line.length / strokes, STROKE_PITCHES, PIXELS_A_STROKE) + 2 * STEP
    least, most = (pixels * line.aspect for pixels in PIXELS_A_THICKNESS)
    return STEP * max(3, round(np.clip(width, least, most) / STEP))
