import math
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from difflib import SequenceMatcher

import cv2
import numpy as np
import pytest

from mmselfdoc.blocks.text import ENGINES, TextReader, rapid, tesseract
from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.pages import read_pages
from tests.pages.page_files import write_pdf

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract")
CONTENT = (
    "BT /F 10 Tf 13 TL 20 270 Td (Brand name   Golden Leaf) Tj 0 -50 Td "
    "(The committee will meet) Tj T* (on 14 March to discuss) Tj T* (the annual budget.) Tj ET"
)
# The first two share a line, and the third is blank. In pixels at 144 dpi.
BOXES = [(38, 42, 150, 66), (162, 42, 280, 66), (40, 400, 300, 440), (36, 140, 280, 220)]
PARAGRAPH = "The committee will meet\non 14 March to discuss\nthe annual budget."
TEXTS = ["Brand name", "Golden Leaf", "", PARAGRAPH]
WHOLE = (0, 0, 10_000, 10_000)


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    path = write_pdf(tmp_path_factory.mktemp("scan") / "a.pdf", CONTENT)
    return replace(next(read_pages(path, dpi=144)), read_words=list)


@pytest.fixture(scope="module")
def default():
    return TextReader()


@pytest.fixture(params=[None, pytest.param("tesseract", marks=needs_tesseract)])
def reader(request, default):
    return TextReader(request.param) if request.param else default


def test_each_box_gets_its_own_text(reader, scan):
    assert reader.read(scan, BOXES) == TEXTS


def test_threads_share_a_reader(reader, scan):
    orders = [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda order: reader.read(scan, [BOXES[i] for i in order]), orders)
    assert list(found) == [[TEXTS[i] for i in order] for order in orders]


def test_boxes_with_nothing_in_them(reader, scan):
    empty = [(9, 9, 9, 9), (90, 66, 38, 42), (-50, -50, -1, -1), (900, 0, 990, 50)]
    empty += [(0, math.nan, 90, 90), (399, 0, 400, 600), (0, 0, 2, 2)]
    assert reader.read(scan, [*empty, BOXES[0]]) == [""] * len(empty) + TEXTS[:1]
    assert reader.read(scan, []) == []
    assert reader.read(replace(scan, image=np.full_like(scan.image, 255)), [WHOLE]) == [""]


def test_500_boxes(reader, scan):
    blank = [(x, y, x + 12, y + 12) for x in range(0, 400, 16) for y in range(300, 600, 15)]
    assert reader.read(scan, [*blank[1:], BOXES[1]]) == [""] * 499 + [TEXTS[1]]


def test_light_text_on_a_dark_page(reader, scan):
    assert reader.read(replace(scan, image=~scan.image), BOXES[3:]) == [PARAGRAPH]


@pytest.mark.parametrize("degrees", [4, 90, -90])
def test_the_default_reads_slanted_and_vertical_paragraphs(default, scan, degrees):
    turn = cv2.getRotationMatrix2D((160, 180), degrees, 1)
    image = scan.image.copy()
    image[:100] = 255
    image = cv2.warpAffine(image, turn, (340, 340), borderValue=(255, 255, 255))
    [text] = default.read(replace(scan, image=image), [WHOLE])
    assert SequenceMatcher(None, text, PARAGRAPH).ratio() > 0.97  # It may drop a letter.


@pytest.mark.parametrize("scale", [0.4, 4])
def test_the_default_reads_coarse_and_fine_scans(default, scan, scale):
    image = cv2.resize(scan.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    page = replace(scan, image=image, dpi=144 * scale)
    assert default.read(page, [tuple(scale * side for side in BOXES[3])]) == [PARAGRAPH]


def test_the_paper_s_crop():
    grey = np.full((300, 400), 255, np.uint8)
    grey[100:140, 100:300] = 0
    crop = tesseract.paper_crop(grey, (100, 100, 300, 140))
    assert crop.shape == pytest.approx((88, 440), abs=2)
    assert (crop < 128).sum() == pytest.approx(80 * 400, rel=0.01)


def test_what_is_missing_is_named_at_once(monkeypatch, tmp_path):
    with pytest.raises(UserError, match=f"'easyocr'.*{' or '.join(ENGINES)}"):
        TextReader("easyocr")
    with pytest.raises(UserError, match=r"lacks the language 'ru'.*apt install"):
        TextReader(language="ru")
    TextReader(language="de")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="apt install tesseract-ocr"):
        TextReader("tesseract")
    monkeypatch.setattr(rapid, "find_spec", lambda name: None)
    with pytest.raises(UserError, match="`text` extra"):
        TextReader()


@needs_tesseract
def test_a_missing_tesseract_language_is_named():
    with pytest.raises(UserError, match=r"'xx_old'.*apt install tesseract-ocr-xx-old"):
        TextReader("tesseract", "eng+xx_old")


@needs_tesseract
def test_tesseract_starts_once_a_page_and_its_failure_names_the_page(scan, monkeypatch, tmp_path):
    reader, calls, run = TextReader("tesseract"), [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: calls.append(a) or run(*a, **k))
    assert reader.read(scan, BOXES) == TEXTS and len(calls) == 1
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(PageError, match=r"a\.pdf: Tesseract failed"):
        reader.read(scan, BOXES)
