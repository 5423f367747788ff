"""Applies a fitted refinement to a page's regions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mmselfdoc.core.boxes import Floats, iou
from mmselfdoc.core.page import Image
from mmselfdoc.core.region import Region, box_outline
from mmselfdoc.pseudo_layout.refinement.edges import OUTWARD, PageInk

# Top and bottom first: the lines that they take in decide where the left and right lie.
SIDE_ORDER = (1, 3, 0, 2)
_SAME_BOX = 0.9


def options(
    ink: PageInk, box: Floats, start: Floats, side: int, margin: float
) -> tuple[Floats, Floats]:
    """Where the side could go, and each place's features. The last option is to stay."""
    error, outward = ink.typical_error(start)[side], OUTWARD[side]
    offset = outward * margin * ink.unit
    found = ink.candidates(box, side, start[side] - offset, error)
    positions = np.append(found.positions + offset, start[side])
    move = outward * (positions - start[side]) / error
    features = np.vstack([found.features, np.zeros(found.features.shape[1])])
    return positions, np.column_stack([features, np.abs(move), np.log1p(move**2)])


@dataclass(frozen=True)
class ClassRule:
    """For each side: the labels' margin around the ink, and the weights that rank its options.

    With `whole_marks`, the box is then drawn around the marks that lie mostly inside it. That
    mends a side where the ink has no end to choose, as when text runs around a picture.
    """

    margins: Floats
    weights: Floats
    whole_marks: bool = False

    def snap(self, ink: PageInk, start: Floats) -> Floats:
        return self.finish(ink, start, self.choose_edges(ink, start))

    def choose_edges(self, ink: PageInk, start: Floats) -> Floats:
        box = start.copy()
        for side in SIDE_ORDER:
            positions, features = options(ink, box, start, side, self.margins[side])
            box[side] = positions[np.argmax(features @ self.weights[side])]
        return box

    def finish(self, ink: PageInk, start: Floats, box: Floats) -> Floats:
        """The chosen `box` on the page, or `start` if nothing is left of it."""
        if self.whole_marks and (marks := ink.around_marks(box)) is not None:
            box = marks + OUTWARD * self.margins * ink.unit
        box = np.clip(box, 0, np.tile(ink.size, 2))
        return box if (box[2:] > box[:2]).all() else start


@dataclass(frozen=True)
class BoxRefiner:
    """Without a rule, a class's boxes stay where they were predicted.

    `printed` names the classes that were never labelled on blank paper, and `rectangular` those
    that were never labelled with a shape.
    """

    rules: dict[str, ClassRule]
    printed: Sequence[str] = ()
    rectangular: Sequence[str] = ()

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "BoxRefiner":
        whole = data.get("whole_marks", ())
        rules = {
            name: ClassRule(np.array(margins), np.array(weights), name in whole)
            for name, (margins, weights) in data["rules"].items()
        }
        return cls(rules, data.get("printed", ()), data.get("rectangular", ()))

    def to_data(self) -> dict[str, Any]:
        rules = self.rules.items()
        return {
            "rules": {name: [r.margins.tolist(), r.weights.tolist()] for name, r in rules},
            "whole_marks": [name for name, rule in rules if rule.whole_marks],
            "printed": list(self.printed),
            "rectangular": list(self.rectangular),
        }

    def refine(self, image: Image, regions: Sequence[Region]) -> list[Region]:
        """Best score first. Of regions of one class that end up in one place, the best stays."""
        known = {*self.rules, *self.printed, *self.rectangular}
        if not any(region.label in known for region in regions):
            return list(regions)
        ink = PageInk(image)
        kept: list[Region] = []
        for region in sorted(regions, key=lambda region: -region.score):
            if region.polygons and region.label in self.rectangular:
                region = replace(region, polygons=(box_outline(region.box),))
            if rule := self.rules.get(region.label):
                region = _moved(region, rule.snap(ink, ink.scale * region.box) / ink.scale)
                rivals = np.array([other.box for other in kept if other.label == region.label])
                if len(rivals) and iou(rivals, np.array(region.box)).max() > _SAME_BOX:
                    continue
            if not (region.label in self.printed and ink.is_blank(image, region.box)):
                kept.append(region)
        return kept


def _moved(region: Region, box: Floats) -> Region:
    """The region in its new box, with its outline stretched to match."""
    old = np.array(region.box)
    scale = (box[2:] - box[:2]) / np.maximum(old[2:] - old[:2], 1e-9)
    polygons = tuple(
        ((np.reshape(polygon, (-1, 2)) - old[:2]) * scale + box[:2]).ravel().tolist()
        for polygon in region.polygons
    )
    return replace(region, box=tuple(box.tolist()), polygons=polygons)
