import numpy as np
import pytest
import torch

from mmselfdoc.models.detection import NearMissSampler, PyramidRoIExtractor
from mmselfdoc.models.detection.outline_mask_head import trace_outline

# isort: split
from mmdet.models import SingleRoIExtractor
from mmdet.models.task_modules import MaxIoUAssigner
from mmdet.registry import MODELS, TASK_UTILS
from mmdet.structures import DetDataSample
from mmengine import ConfigDict
from mmengine.dataset import pseudo_collate
from mmengine.structures import InstanceData
from torchvision.ops import box_iou

from mmselfdoc.apis.config import load_config
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.checkpoints.mmdet_export import stock_model
from mmselfdoc.models.winograd_conv import use_winograd
from tests import tiny

STRIDES = [4, 8, 16, 32]


def pyramid():
    return [torch.randn(2, 3, 640 // s, 512 // s, requires_grad=True) for s in STRIDES]


def test_the_extractor_equals_mmdet_s_in_value_and_gradient():
    torch.manual_seed(0)
    corner, size = torch.rand(200, 2) * 560 - 40, torch.rand(200, 2) ** 2 * 800
    rois = torch.cat([torch.randint(2, (200, 1)), corner, corner + size], 1)
    stock = SingleRoIExtractor(dict(type="RoIAlign", output_size=7, sampling_ratio=2), 3, STRIDES)
    assert len(stock.map_roi_levels(rois, 4).unique()) == 4
    feats = pyramid()
    ours, theirs = PyramidRoIExtractor(7, STRIDES)(feats, rois), stock(feats, rois)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    direction = torch.randn_like(ours)
    gradients = (torch.autograd.grad(y, feats, direction) for y in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=0)


def test_without_boxes_every_level_still_gets_a_gradient():
    feats = pyramid()
    pooled = PyramidRoIExtractor(7, STRIDES)(feats, torch.zeros(0, 5))
    pooled.sum().backward()
    assert pooled.shape == (0, 3, 7, 7)
    assert all(f.grad is not None for f in feats)


def test_bfloat16_features_do_not_round_the_boxes():
    feats, rois = [f.bfloat16() for f in pyramid()], torch.tensor([[1, 401.3, 601.3, 441.7, 611.1]])
    extract = PyramidRoIExtractor(7, STRIDES)
    assert torch.equal(extract(feats, rois), extract([f.float() for f in feats], rois))


def test_a_full_mask_traces_its_box_and_an_empty_one_nothing():
    (outline,) = trace_outline(np.ones((14, 14), "f4"), (10, 20, 110, 70), 0.5)
    corners = {tuple(point) for point in np.reshape(outline, (-1, 2)).round(6)}
    assert corners == {(10, 20), (110, 20), (110, 70), (10, 70)}
    assert trace_outline(np.zeros((14, 14), "f4"), (10, 20, 110, 70), 0.5) == ()


def test_an_outline_follows_the_mask():
    mask = np.ones((28, 28), "f4")
    mask[:14, 14:] = 0
    (outline,) = trace_outline(mask, (0, 0, 200, 100), 0.5)
    x, y = np.reshape(outline, (-1, 2)).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(15_000, rel=0.02)
    assert not ((x > 103) & (y < 48)).any()


def truth(*boxes):
    return InstanceData(bboxes=torch.tensor(boxes).view(-1, 4), labels=torch.arange(len(boxes)))


@pytest.mark.parametrize(
    "settings",
    [{}, dict(reg_decoded_bbox=True, loss_bbox=dict(type="GIoULoss")), dict(num_convs=2)],
)
def test_the_sampled_head_equals_mmdet_s_in_losses_gradients_and_proposals(settings):
    model, size = load_config(tiny.FINETUNE_CONFIG).model, (160, 96)
    settings = settings | dict(in_channels=3, feat_channels=5, train_cfg=model.train_cfg.rpn)
    feats = [torch.randn(3, 3, -(-160 // s), -(-96 // s)) for s in (*STRIDES, 64)]
    pages = [truth([0.0, 0, 96, 160], [3, 150, 90, 160]), truth(), truth([20.0, 30, 70, 80])]
    meta = dict(img_shape=size, pad_shape=size)
    samples = [DetDataSample(gt_instances=page, metainfo=meta) for page in pages]
    results = []
    for kind in ("SampledRPNHead", "RPNHead"):
        torch.manual_seed(0)
        head = MODELS.build(model.rpn_head | settings | {"type": kind})
        maps = [f.clone().requires_grad_() for f in feats]
        losses, proposals = head.loss_and_predict(maps, samples, model.train_cfg.rpn_proposal)
        losses = {k: sum(v) if isinstance(v, list) else v for k, v in losses.items()}
        gradients = torch.autograd.grad(sum(losses.values()), [*maps, *head.parameters()])
        results.append((losses, gradients, [page.bboxes for page in proposals]))
    assert results[0][0]["loss_rpn_bbox"] > 0
    torch.testing.assert_close(*results, atol=1e-6, rtol=1e-4)


@pytest.mark.parametrize("boxes", [(), ([10.0, 10, 60, 20], [0, 50, 100, 150])])
def test_near_misses_are_matched_to_the_boxes_that_they_miss(boxes):
    torch.manual_seed(0)
    true, far = truth(*boxes), InstanceData(priors=torch.tensor([[200.0, 200, 220, 220]]))
    assigned = MaxIoUAssigner(0.5, 0.5, 0.5).assign(far, true)
    sampler = NearMissSampler(num=128, pos_fraction=0.5, add_gt_as_proposals=False)
    drawn = sampler.sample(assigned, far, true)
    assert len(drawn.priors) == 1 + 32 * bool(boxes)
    overlaps = box_iou(drawn.pos_priors, true.bboxes[drawn.pos_gt_labels]).diagonal()
    assert len(overlaps) >= 20 * bool(boxes) and ((overlaps >= 0.5) & (overlaps < 1)).all()
    assert (box_iou(drawn.neg_priors, true.bboxes) < 0.5).all()


def test_a_crowd_region_is_not_taught_as_background():
    train_cfg = load_config(tiny.FINETUNE_CONFIG).model.train_cfg
    priors = torch.tensor([[0.0, 0, 50, 50], [110, 110, 140, 140], [200, 0, 250, 50]])
    crowd = InstanceData(bboxes=torch.tensor([[100.0, 100, 150, 150]]))
    for head in (train_cfg.rpn, train_cfg.rcnn):
        assign = TASK_UTILS.build(head.assigner).assign
        assigned = assign(InstanceData(priors=priors), truth([0.0, 0, 50, 50]), crowd)
        assert assigned.gt_inds.tolist() == [1, -1, 0]


def test_the_whole_detector_has_the_losses_of_mmdet_s_own(doclaynet, tmp_path):
    cfg = tiny.finetune_config(doclaynet, tmp_path, **{"model.backbone.base_channels": 64})
    (dataset,), _ = resolve(cfg).values()
    ours, stock = (
        MODELS.build(model) for model in (cfg.model, ConfigDict(stock_model(cfg.model.to_dict())))
    )
    stock.load_state_dict(ours.state_dict())
    use_winograd(ours)
    losses = []
    for model in (ours, stock):
        torch.manual_seed(0)
        batch = model.data_preprocessor(pseudo_collate([dataset[0], dataset[1]]), training=True)
        losses.append(model.parse_losses(model(**batch, mode="loss"))[1])
    assert type(stock.rpn_head).__name__ == "RPNHead" and len(losses[0]) == 7
    torch.testing.assert_close(*losses, rtol=1e-3, atol=1e-5)
