"""Gives each block its text: the text layer's where that is sound, else an OCR engine's."""

from collections.abc import Sequence

from mmselfdoc.blocks.text.layer import layer_texts
from mmselfdoc.blocks.text.rapid import RapidOCR
from mmselfdoc.blocks.text.tesseract import Tesseract
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.page import Box, Page

# The first is the default.
ENGINES: dict[str, type[RapidOCR] | type[Tesseract]] = {
    "rapidocr": RapidOCR,
    "tesseract": Tesseract,
}


class TextReader:
    """Checks the engine and the language at once, and loads models when a page needs them.

    Threads may share a reader. One call of `read` uses one core.
    """

    def __init__(self, engine: str | None = None, language: str | None = None) -> None:
        engine = engine or next(iter(ENGINES))
        if engine not in ENGINES:
            raise UserError(f"There is no OCR engine {engine!r}. Use {' or '.join(ENGINES)}.")
        self._engine = ENGINES[engine](language)

    def read(self, page: Page, boxes: Sequence[Box]) -> list[str]:
        """One text a box, with a newline between its lines."""
        height, width = page.image.shape[:2]
        clipped = {
            number: (max(x1, 0), max(y1, 0), min(x2, width), min(y2, height))
            for number, (x1, y1, x2, y2) in enumerate(boxes)
        }
        usable = {n: b for n, b in clipped.items() if b[2] - b[0] >= 2 and b[3] - b[1] >= 2}
        texts = dict(zip(usable, layer_texts(page, list(usable.values())), strict=True))
        if unread := [number for number, text in texts.items() if text is None]:
            found = self._engine.read(page, [usable[number] for number in unread])
            texts.update(zip(unread, found, strict=True))
        return [texts.get(number) or "" for number in range(len(boxes))]
