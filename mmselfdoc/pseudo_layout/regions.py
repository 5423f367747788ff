"""Ink → regions: text, titles and figures as solid areas, at the scale of the page's type."""

import math

import numpy as np

from mmselfdoc.pseudo_layout.blocks import add_leading, join_text
from mmselfdoc.pseudo_layout.clutter import reach_outside
from mmselfdoc.pseudo_layout.components import Components
from mmselfdoc.pseudo_layout.ink import Ink
from mmselfdoc.pseudo_layout.paragraphs import cut_paragraphs
from mmselfdoc.pseudo_layout.raster import Mask, fill_holes, transpose
from mmselfdoc.pseudo_layout.typesetting import runs_vertically, type_size
from mmselfdoc.pseudo_layout.wholes import fill_drawings, fill_tables, join_large_type

# In type sizes.
DUST = 0.4
RULE_LENGTH = 8
RULE_THICKNESS = 0.45
FRAME_THICKNESS = 0.8
SMALLEST_REGION = 0.8
CRUMB = 2.5  # A stray letter or the dot of a title's i is shorter, and no further from its region.
NOTCH = 3  # A wide space in a region's first or last line.

RULE_SLOPE = 0.04
FRAME_AREA = 0.4  # Of the page. A smaller frame is a box, which is a region.
SLIVER_BREADTH = 0.05  # Of the page's side.
CLEAR_SHARE = 0.005  # Of a region's area.


def join_regions(ink: Ink) -> Mask:
    """The regions of the ink, at the working size."""
    marks = ink.marks
    vertical = runs_vertically(marks, ink.printed)
    size = type_size(marks, ink.printed, vertical)
    along_lines = (marks.height > marks.width) == vertical
    # Rules and frames would tie together the regions that they are there to part.
    rules = ink.printed & _rules(marks, size, along_lines)
    content = ink.printed & ~rules & ~_frames(marks, size) & (marks.length > DUST * size)

    # From here on the lines are horizontal.
    def turn(mask: Mask) -> Mask:
        return transpose(mask) if vertical else mask

    boxes = np.stack([marks.left, marks.top, marks.right, marks.bottom])
    boxes = boxes[[1, 0, 3, 2]] if vertical else boxes
    strokes = turn(marks.draw(content))
    fill_drawings(strokes, boxes[:, content], marks.area[content], size)
    join_large_type(strokes, boxes[:, content], size)
    blocks, pitch = join_text(strokes, size)
    fill_tables(blocks, boxes[:, rules & along_lines], size)

    parts = Components(blocks)
    scraps = _scraps(parts, size, turn(ink.clear), turn(ink.brink))
    regions = fill_holes(parts.draw(~scraps, notch=NOTCH * size))
    cut_paragraphs(regions, strokes, size, pitch)
    return turn(add_leading(regions, size))


def _rules(marks: Components, size: int, along_lines: Mask) -> Mask:
    long = marks.length > RULE_LENGTH * size
    straight = marks.breadth < size + RULE_SLOPE * marks.length
    # A blurred line of text is long and straight too, but thicker.
    thin = marks.area < RULE_THICKNESS * size * marks.length
    return long & straight & (thin | ~along_lines)


def _frames(marks: Components, size: int) -> Mask:
    large = marks.width * marks.height > FRAME_AREA * math.prod(marks.shape)
    return large & (marks.area < FRAME_THICKNESS * size * 2 * (marks.width + marks.height))


def _scraps(parts: Components, size: int, clear: Mask, brink: Mask) -> Mask:
    """Dust, crumbs beside a region, blocks with no clear ink, and remains of the page's edges."""
    dust = (parts.length < SMALLEST_REGION * size) | (parts.area < (DUST * size) ** 2)
    beside_larger = parts.nearby(round(CRUMB * size), size) > 2 * parts.area
    crumbs = (parts.length < CRUMB * size) & beside_larger
    faint = parts.count(clear) < CLEAR_SHARE * parts.area
    narrow = parts.breadth < SLIVER_BREADTH * max(parts.shape)
    return dust | crumbs | faint | (narrow & reach_outside(parts, brink))
