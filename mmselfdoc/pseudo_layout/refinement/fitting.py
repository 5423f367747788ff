"""Fits the refinement to labelled pages. Disturbed labels stand in for a detector's boxes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mmselfdoc.core.boxes import Floats, iou
from mmselfdoc.core.page import Image
from mmselfdoc.core.region import Region
from mmselfdoc.pseudo_layout.refinement.edges import OUTWARD, PageInk
from mmselfdoc.pseudo_layout.refinement.refiner import BoxRefiner, ClassRule, options

_BOXES_PER_CLASS = 100
_TRIALS_PER_CLASS = 240
_MAX_TRIALS_PER_BOX = 12
# A class is refined only if that also helps a good detector, with this share of the typical error.
_GOOD_DETECTOR = 0.3
_POOLED_BOXES = 4  # A rare class's own gain is mostly luck, so that of all counts as so many boxes.
_FLATTERY = 0.02  # In IoU. The choice of edges is judged on the very boxes that it was fitted to.
_CLASS_SHRINKAGE = 3.0  # How strongly a class's weights are held to those of all classes.
_TOLERANCE = 0.25  # An option this many typical errors from the truth counts 1/e as right.


class _Example(NamedTuple):
    ink: PageInk
    box: Floats


class _Choices(NamedTuple):
    """Many choices end to end: each option's features and rightness, and each choice's start."""

    features: Floats
    rightness: Floats
    starts: np.ndarray


def fit_refiner(pages: Iterable[tuple[Image, Sequence[Region]]], seed: int = 0) -> BoxRefiner:
    """Learns each class's margins and choice of edges, and drops the classes that do not gain."""
    examples, met_blank = _examples(pages)
    if not examples:
        return BoxRefiner({})
    rng = np.random.default_rng(seed)
    margins = _margins(examples)
    weights: dict[str, list[Floats]] = {name: [] for name in examples}
    for side in range(4):
        choices = {
            name: _choices(_trials(found, rng), side, margins[name][side])
            for name, found in examples.items()
        }
        shared = _fit_weights(list(choices.values()), np.zeros(1), shrinkage=0.3)
        for name, own in choices.items():
            weights[name].append(_fit_weights([own], shared, _CLASS_SHRINKAGE).round(4))
    rules = {name: ClassRule(margins[name], np.array(weights[name])) for name in examples}
    return BoxRefiner(
        _rules_that_gain(rules, examples, rng),
        printed=[name for name in examples if name not in met_blank],
    )


def _rules_that_gain(
    rules: dict[str, ClassRule], examples: dict[str, list[_Example]], rng: np.random.Generator
) -> dict[str, ClassRule]:
    """For each class: its rule with whole marks, or without them, or none."""
    forms = {name: (rule, replace(rule, whole_marks=True)) for name, rule in rules.items()}
    totals = {
        name: len(found) * _gains(forms[name], _trials(found, rng))
        for name, found in examples.items()
    }
    pooled = _POOLED_BOXES * sum(totals.values()) / sum(map(len, examples.values()))
    kept = {}
    for name, (by_edges, by_marks) in forms.items():
        edges, marks = (totals[name] + pooled) / (len(examples[name]) + _POOLED_BOXES)
        if marks > max(0, edges - _FLATTERY):
            kept[name] = by_marks
        elif edges > 0:
            kept[name] = by_edges
    return kept


def _examples(
    pages: Iterable[tuple[Image, Sequence[Region]]],
) -> tuple[dict[str, list[_Example]], set[str]]:
    """Some boxes of each class, and the classes that have any box on blank paper."""
    examples: dict[str, list[_Example]] = defaultdict(list)
    met_blank = set()
    for image, regions in pages:
        ink = PageInk(image)
        for region in regions:
            if ink.is_blank(image, region.box):
                met_blank.add(region.label)
            if not region.crowd and len(examples[region.label]) < _BOXES_PER_CLASS:
                examples[region.label].append(_Example(ink, ink.scale * region.box))
    return dict(examples), met_blank


def _margins(examples: dict[str, list[_Example]]) -> dict[str, Floats]:
    """Each side's median margin. That of all the class's sides counts as two more boxes."""
    own = {name: np.array([_margin(one) for one in found]) for name, found in examples.items()}
    usual = np.median(np.concatenate(list(own.values())), axis=0)
    margins = {}
    for name, rows in own.items():
        even = np.full(4, np.median([*rows, usual]))
        margins[name] = np.median([*rows, even, even], axis=0).round(4)
    return margins


def _margin(example: _Example) -> Floats:
    (ink, box), margin = example, np.zeros(4)
    for side, error in enumerate(ink.typical_error(box)):
        gaps = OUTWARD[side] * (box[side] - ink.candidates(box, side, box[side], error).positions)
        if len(gaps):
            margin[side] = gaps[np.argmin(np.abs(gaps))] / ink.unit
    return margin


def _trials(examples: list[_Example], rng: np.random.Generator) -> list[tuple[_Example, Floats]]:
    """Labelled boxes, each with a guess at it."""
    repeats = min(_MAX_TRIALS_PER_BOX, -(-_TRIALS_PER_CLASS // len(examples)))
    trials = []
    for example in examples * repeats:
        box, limit = example.box, 0.45 * np.tile(example.box[2:] - example.box[:2], 2)
        error = rng.laplace(size=4) * example.ink.typical_error(box)
        trials.append((example, box + np.clip(error, -limit, limit)))
    return trials


def _choices(trials: list[tuple[_Example, Floats]], side: int, margin: float) -> _Choices:
    features, rightness = [], []
    for (ink, truth), guess in trials:
        # When the left and right are chosen, the top and bottom have been.
        box = guess if side % 2 else np.array([guess[0], truth[1], guess[2], truth[3]])
        positions, described = options(ink, box, guess, side, margin)
        miss = np.abs(positions - truth[side]) / (_TOLERANCE * ink.typical_error(truth)[side])
        right = np.exp(miss.min() - miss)
        features.append(described)
        rightness.append(right / right.sum())
    starts = np.cumsum([0, *map(len, features)])[:-1]
    return _Choices(np.concatenate(features), np.concatenate(rightness), starts)


def _fit_weights(sets: list[_Choices], prior: Floats, shrinkage: float) -> Floats:
    """A softmax over each choice's options, fitted by cross-entropy and held near `prior`."""
    from scipy.optimize import minimize  # Prediction has no need of it.

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, gradient = (
            shrinkage * ((weights - prior) ** 2).sum() / 2,
            shrinkage * (weights - prior),
        )
        for features, rightness, starts in sets:
            scores, counts = features @ weights, np.diff(starts, append=len(features))
            log_p = scores - np.repeat(np.logaddexp.reduceat(scores, starts), counts)
            value -= rightness @ log_p
            gradient += (np.exp(log_p) - rightness) @ features
        return value, gradient

    first = prior + np.zeros(sets[0].features.shape[1])
    return minimize(loss, first, jac=True, method="L-BFGS-B").x


def _gains(forms: Sequence[ClassRule], trials: list[tuple[_Example, Floats]]) -> Floats:
    """The mean gain in IoU by each of some rules that choose the same edges."""
    gains = []
    for (ink, truth), rough in trials:
        guess = truth + _GOOD_DETECTOR * (rough - truth)
        chosen = forms[0].choose_edges(ink, guess)
        boxes = np.array([rule.finish(ink, guess, chosen) for rule in forms])
        gains.append(iou(boxes, truth) - iou(guess, truth))
    return np.mean(gains, axis=0)
