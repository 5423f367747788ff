from copy import deepcopy
from itertools import product
from unittest.mock import patch

import pytest
import torch

from mmselfdoc.models.detection.class_map import agreement

# isort: split
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData

from mmselfdoc.checkpoints.model_file import ModelFile
from tests import tiny

META = dict(img_shape=(160, 128), scale_factor=(0.5, 0.25))
COLUMN, HALF = [16.0, 16, 112, 144], [16.0, 16, 112, 80]


@pytest.fixture
def head(detector):
    model = ModelFile.read(detector).config().model
    settings = deepcopy(model.roi_head) | dict(test_cfg=model.test_cfg.rcnn, _scope_="mmdet")
    return MODELS.build(settings)


def sample(boxes, labels, crowds=()):
    def instances(boxes, **more):
        return InstanceData(bboxes=torch.tensor(boxes).view(-1, 4).float(), **more)

    true = instances(boxes, labels=torch.tensor(labels).long())
    return DetDataSample(gt_instances=true, ignored_instances=instances(crowds))


def painted(head, *boxes):
    """A map that is sure of class 0 in the boxes."""
    labels, _ = head._targets(sample(boxes, [0] * len(boxes)), (40, 32))
    one_hot = torch.nn.functional.one_hot(labels, head.bbox_head.num_classes + 1)
    return one_hot.permute(2, 0, 1)[None].float()


def predicted(head, shares, boxes, scores, rescale=False):
    """What remains of boxes to which the box head gives these scores of class 0."""
    probabilities = torch.zeros(len(boxes), shares.shape[1])
    probabilities[:, 0], probabilities[:, -1] = torch.tensor(scores), 1 - torch.tensor(scores)
    outputs = dict(cls_score=probabilities.log(), bbox_pred=torch.zeros(len(boxes), 4))
    head._bbox_forward, head.map_logits = lambda *_: outputs, lambda _: shares.log()
    proposals = InstanceData(bboxes=torch.tensor(boxes))
    (result,) = head.predict_bbox(None, [META], [proposals], head.test_cfg, rescale)
    return result.bboxes.tolist(), result.scores.tolist()


def test_agreement_equals_a_sum_over_the_cells():
    torch.manual_seed(0)
    shares, corners = torch.rand(2, 7, 5), torch.rand(2, 6, 2) * 4
    boxes = torch.cat([corners, corners + 0.1 + torch.rand(2, 6, 2) * 3], -1)

    def total(kind, x1, y1, x2, y2):
        return sum(
            shares[kind, y, x].item()
            * max(0, min(x2, x + 1) - max(x1, x))
            * max(0, min(y2, y + 1) - max(y1, y))
            for y, x in product(range(7), range(5))
        )

    found = agreement(shares, boxes)
    for kind, number in product(range(2), range(6)):
        x1, y1, x2, y2 = boxes[kind, number].tolist()
        w, h, inside = x2 - x1, y2 - y1, total(kind, x1, y1, x2, y2)
        outside = total(kind, x1 - w / 4, y1 - h / 4, x2 + w / 4, y2 + h / 4) - inside
        assert found[kind, number] == pytest.approx(inside / (w * h + outside), abs=1e-5)


def test_the_smallest_box_owns_a_cell_and_crowds_teach_nothing(head):
    page = sample([[0, 0, 128, 100], [8, 8, 24, 16]], [2, 1], crowds=[[0, 80, 64, 160]])
    labels, weights = head._targets(page, (40, 32))
    expected = torch.full((40, 32), head.bbox_head.num_classes)
    expected[:25], expected[2:4, 2:6] = 2, 1
    assert torch.equal(labels, expected)
    expected = torch.ones(40, 32)
    expected[2:4, 2:6], expected[25:, :16] = (40 * 32 / 3 / 8) ** 0.6, 0
    torch.testing.assert_close(weights, expected)


@pytest.mark.parametrize(("boxes", "labels"), [([], []), ([[0, 0, 128, 160]], [3])])
def test_a_page_may_be_empty_or_one_region(head, boxes, labels):
    found, weights = head._targets(sample(boxes, labels), (40, 32))
    assert found.unique().tolist() == (labels or [head.bbox_head.num_classes])
    assert weights.unique().tolist() == [1]


def test_a_whole_column_beats_its_surer_half(head):
    shares = painted(head, COLUMN)
    head.usual_agreement.zero_()
    assert predicted(head, shares, [HALF, COLUMN], [0.99, 0.95])[0] == [HALF]
    head.usual_agreement.fill_(1)
    boxes, scores = predicted(head, shares, [HALF, COLUMN], [0.99, 0.95], rescale=True)
    assert boxes == [[32, 64, 224, 576]] and scores == pytest.approx([0.95])


def test_paragraphs_that_are_labelled_apart_stay_apart(head):
    paragraphs = [HALF, [16.0, 80, 112, 144]]
    shares = painted(head, *paragraphs)
    others = head.usual_agreement.uniform_()[1:].tolist()
    for _ in range(200):
        head._follow_agreement(shares, [sample(paragraphs, [0, 0])])
    assert head.usual_agreement.tolist() == pytest.approx([0.8, *others], abs=1e-3)
    boxes, scores = predicted(head, shares, [*paragraphs, COLUMN], [0.99, 0.98, 0.95])
    assert boxes == paragraphs and scores == pytest.approx([0.99, 0.98], abs=1e-3)


def learn_map(head, pages):
    """The map's gradient and the usual agreement, after a step on those of two unlike pages."""
    torch.manual_seed(0)
    channels = head.class_map.in_channels
    pyramid = [torch.randn(2, channels, 40 >> level, 32 >> level)[pages] for level in range(4)]
    samples = [sample([COLUMN], [0]), sample([HALF, [0, 144, 16, 152]], [0, 1])][pages]
    with patch("mmdet.models.StandardRoIHead.loss", return_value={}):
        head.loss(pyramid, [], samples)["loss_class_map"].backward()
    return head.class_map.weight.grad, head.usual_agreement


def learn_map_on_rank(rank, head, folder):
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    torch.save(learn_map(head, slice(rank, rank + 1)), folder / f"{rank}.pth")


def test_two_ranks_learn_the_map_as_one_process_does(head, tmp_path):
    arguments = (head, tmp_path)
    torch.multiprocessing.start_processes(learn_map_on_rank, arguments, 2, start_method="fork")
    gradients, usuals = zip(*(torch.load(tmp_path / f"{r}.pth") for r in range(2)), strict=True)
    gradient, usual = learn_map(head, slice(2))
    assert usual[:2].all()
    torch.testing.assert_close(sum(gradients) / 2, gradient)
    torch.testing.assert_close(usuals, (usual, usual), atol=0, rtol=1e-4)


def test_a_run_that_began_without_the_map_resumes_without_it(doclaynet, tmp_path, capsys):
    def finetune(*arguments, **settings):
        settings |= tiny.FINETUNE | {"default_hooks.box_refinement": None}
        command = ["finetune", doclaynet / "COCO" / "train.json", "--out", tmp_path, *arguments]
        return tiny.run(*command, "--preset", "cpu", *tiny.options(settings))

    assert finetune("--iters", 1, **{"model.roi_head.type": "StandardRoIHead"}) == 0
    assert finetune("--iters", 2, "--resume") == 0
    assert "Resuming after 2 of 4 pages" in capsys.readouterr().out
    model = ModelFile.read(tmp_path / "detector.pth").config().model
    assert model.roi_head.type == "StandardRoIHead"
