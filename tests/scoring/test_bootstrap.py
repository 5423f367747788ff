from dataclasses import replace

import numpy as np
import pytest
import torch

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.evaluation.knn import knn_predictions
from mmselfdoc.scoring import score_layouts
from mmselfdoc.scoring.bootstrap import compare
from mmselfdoc.scoring.matching import Matches
from tests.scoring.test_average_precision import CLASSES, truth_and_guesses


@pytest.mark.parametrize("weights", [[1] * 8, [0, 2, 1, 0, 3, 0, 1, 1], [1, 1, 0, 0, 0, 0, 0, 0]])
def test_weighting_pages_equals_repeating_them(weights):
    truth, guesses = truth_and_guesses()
    repeated = ([pages[i] for i in np.repeat(range(8), weights)] for pages in (truth, guesses))
    literal = score_layouts(*repeated, CLASSES, ["bbox"])["bbox_mAP"]
    weighted = Matches.of(truth, guesses, CLASSES).mean_ap(np.array(weights, float))
    assert weighted == pytest.approx(literal, abs=1e-4)


def matches(found):
    """Pages of one box each, found or missed."""
    page = PageLayout(PageRef("a.png"), 100, 100, [Region("a", (10, 10, 50, 50))])
    return Matches.of(
        [page] * len(found), [page if f else replace(page, regions=[]) for f in found], "a"
    )


def test_a_clear_gain_is_told_from_luck():
    good, bad, documents = (
        matches([1] * 18 + [0] * 2),
        matches([1, 0, 0, 0] * 5),
        list("abcdefghijklmnopqrst"),
    )
    assert compare(good, bad, documents).winner == "ours"
    assert compare(bad, good, documents).winner == "control"
    assert compare(good, matches([0] * 3 + [1] * 17), documents).winner is None
    low, high = compare(good, bad, documents).ours
    assert 0.65 < low < 0.9 < high <= 1


def test_many_pages_of_few_documents_settle_nothing():
    assert compare(matches([1] * 40), matches([0] * 40), ["a", "b"] * 20).winner is None


def test_the_best_threshold_parts_right_from_wrong():
    page = PageLayout(PageRef("a.png"), 100, 100, [Region("a", (10, 10, 50, 50))])
    guesses = [Region("a", (10, 10, 50, 50), 0.78), Region("a", (60, 60, 90, 90), 0.72)]
    assert Matches.of([page], [replace(page, regions=guesses)], "a").best_threshold() == 0.75


def test_knn_equals_the_literal_vote():
    torch.manual_seed(0)
    bank, labels, queries = torch.randn(30, 4), torch.randint(3, (30,)), torch.randn(20, 4)
    literal = []
    for query in queries:
        cosines = [(query @ row / query.norm() / row.norm()).item() for row in bank]
        votes = [0, 0, 0]
        for cosine, label in sorted(zip(cosines, labels.tolist(), strict=True))[-7:]:
            votes[label] += np.exp(cosine / 0.1)
        literal.append(np.argmax(votes))
    assert knn_predictions(bank, labels, queries, 7, 0.1).tolist() == literal
