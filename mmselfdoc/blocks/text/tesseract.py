"""Tesseract on the paper's crops. One process reads many, as starting it is most of its cost."""

import io
import math
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence

import cv2
import PIL.Image

from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.page import Box, Page
from mmselfdoc.pseudo_layout.raster import Plane, resize, to_grey

EXPANSION = 1.1
MAGNIFICATION = 2
_LONGEST_SIDE = 32_767  # Tesseract refuses a larger picture.
_SECONDS_A_PAGE = 600
_OPTIONS = ("--psm", "6", "-c", "tessedit_create_tsv=1")  # Mode 6: the picture is one block.


class Tesseract:
    def __init__(self, language: str | None) -> None:
        self.language = language or "eng"
        if not shutil.which("tesseract"):
            raise UserError(
                "Tesseract is not installed. Run `apt install tesseract-ocr` or "
                "`conda install -c conda-forge tesseract`, or use the default OCR engine."
            )
        installed = _run("--list-langs").stdout.decode(errors="replace").splitlines()[1:]
        for code in self.language.split("+"):
            if code not in installed:
                raise UserError(
                    f"Tesseract lacks the language {code!r}; it has {', '.join(installed)}. "
                    f"Run `apt install tesseract-ocr-{code.replace('_', '-')}`, or put "
                    f"{code}.traineddata in the folder that `tesseract --list-langs` names."
                )

    def read(self, page: Page, boxes: Sequence[Box]) -> list[str]:
        grey = to_grey(page.image)
        try:
            return self._read_crops([paper_crop(grey, box) for box in boxes])
        except subprocess.TimeoutExpired:
            raise PageError(str(page.ref), f"Tesseract took over {_SECONDS_A_PAGE} s") from None
        except subprocess.CalledProcessError as error:
            said = " ".join(error.stderr.decode(errors="replace").split())[-200:]
            raise PageError(str(page.ref), f"Tesseract failed ({said})") from None

    def _read_crops(self, crops: Sequence[Plane]) -> list[str]:
        first, *others = map(PIL.Image.fromarray, crops)
        tiff = io.BytesIO()
        first.save(tiff, "TIFF", save_all=True, append_images=others)
        done = _run("stdin", "stdout", "-l", self.language, *_OPTIONS, feed=tiff.getvalue())
        done.check_returncode()
        lines: list[dict[tuple[str, ...], list[str]]] = [defaultdict(list) for _ in crops]
        for row in done.stdout.decode(errors="replace").split("\n")[1:]:
            fields = row.split("\t")  # Level, picture, block, paragraph, line, ..., word.
            if word := fields[-1].strip():
                lines[int(fields[1]) - 1][tuple(fields[2:5])].append(word)
        return ["\n".join(map(" ".join, of_crop.values())) for of_crop in lines]


def paper_crop(grey: Plane, box: Box) -> Plane:
    """The box, expanded about its centre and magnified."""
    x1, y1, x2, y2 = box
    x, y = (x2 - x1) * (EXPANSION - 1) / 2, (y2 - y1) * (EXPANSION - 1) / 2
    rows = slice(max(0, int(y1 - y)), math.ceil(y2 + y))
    crop = grey[rows, max(0, int(x1 - x)) : math.ceil(x2 + x)]
    scale = min(MAGNIFICATION, _LONGEST_SIDE / max(crop.shape))
    return resize(crop, tuple(max(1, int(side * scale)) for side in crop.shape), cv2.INTER_CUBIC)


def _run(*arguments: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        ["tesseract", *arguments],
        input=feed,
        capture_output=True,
        timeout=_SECONDS_A_PAGE,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    )
