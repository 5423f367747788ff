"""A second opinion on each box, from a map of which class lies where on the page.

Shapes: K classes, N boxes, H×W cells of the pyramid's finest level.
"""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from mmdet.models import StandardRoIHead
from mmdet.models.layers import multiclass_nms
from mmdet.structures import DetDataSample
from mmengine.dist import all_reduce
from mmengine.structures import InstanceData
from torch import Tensor, nn

from mmselfdoc.core.class_map import CONTEXT_LEVEL, SURROUND
from mmselfdoc.models.ranks import rank_divisor
from mmselfdoc.registry import MODELS

# The cells of a region that is under this share of the page weigh more, by this power of how far.
_SMALL_REGION, _SMALL_POWER = 1 / 3, 0.6
_MOMENTUM = 0.05


@MODELS.register_module()
class ClassMapRoIHead(StandardRoIHead):
    """mmdet's head, which also classifies each cell and holds its boxes against that map.

    The box head is as sure of half a column as of the whole. So before NMS, a box that agrees with
    the map less than its class's labelled boxes do loses score. That measure spares a class whose
    regions lie side by side, as paragraphs do, and which no box can agree with well.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        classes = self.bbox_head.num_classes
        self.stride = self.bbox_roi_extractor.featmap_strides[0]
        self.class_map = nn.Conv2d(self.bbox_head.in_channels, classes + 1, 1)
        self.usual_agreement = nn.Buffer(torch.zeros(classes))

    def map_logits(self, pyramid: Sequence[Tensor]) -> Tensor:
        """(pages, K + 1, H, W), with the background last."""
        context = F.interpolate(pyramid[CONTEXT_LEVEL], pyramid[0].shape[2:])
        return self.class_map(pyramid[0] + context).float()

    def loss(
        self, x: Sequence[Tensor], proposals: list[InstanceData], samples: list[DetDataSample]
    ) -> dict[str, Tensor]:
        logits = self.map_logits(x)
        painted = [self._targets(sample, logits.shape[2:]) for sample in samples]
        labels, weights = map(torch.stack, zip(*painted, strict=True))
        loss = (F.cross_entropy(logits, labels, reduction="none") * weights).sum()
        self._follow_agreement(logits.detach().softmax(1), samples)
        own = {"loss_class_map": loss / rank_divisor(weights.sum())}
        return super().loss(x, proposals, samples) | own

    def predict_bbox(
        self,
        x: Sequence[Tensor],
        batch_img_metas: list[dict[str, Any]],
        rpn_results_list: list[InstanceData],
        rcnn_test_cfg: Any,
        rescale: bool = False,
    ) -> list[InstanceData]:
        pages = super().predict_bbox(x, batch_img_metas, rpn_results_list, None)
        results, cfg = [], rcnn_test_cfg
        for page, shares, meta in zip(
            pages, self.map_logits(x).softmax(1), batch_img_metas, strict=True
        ):
            boxes, scores = page.bboxes.float(), page.scores.float()
            if len(boxes):
                cells = boxes.view(len(boxes), -1, 4).transpose(0, 1) / self.stride
                relative = agreement(shares[:-1], cells).T / self.usual_agreement.clamp(min=1e-9)
                scores[:, :-1] *= relative.clamp(max=1).sqrt()
            if rescale:
                boxes = boxes / boxes.new_tensor(meta["scale_factor"] * (boxes.shape[1] // 2))
            kept, labels = multiclass_nms(boxes, scores, cfg.score_thr, cfg.nms, cfg.max_per_img)
            results.append(InstanceData(bboxes=kept[:, :4], scores=kept[:, 4], labels=labels))
        return results

    def _targets(self, sample: DetDataSample, size: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Each cell's class and weight. The smallest box over its centre decides."""
        true, cells = sample.gt_instances, size[0] * size[1]
        page = true.bboxes.new_tensor([[0, 0, size[1], size[0]]])
        boxes = torch.cat([true.bboxes / self.stride, page])
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(1).clamp(1, cells - 1)
        areas[-1] = cells
        area, owner = torch.where(_holds(boxes, size), areas[:, None, None], torch.inf).min(0)
        weights = (_SMALL_REGION * cells / area).clamp(min=1) ** _SMALL_POWER
        if "ignored_instances" in sample:
            in_crowd = _holds(sample.ignored_instances.bboxes / self.stride, size).any(0)
            weights = weights * ~(in_crowd & (owner == len(true)))
        return F.pad(true.labels, (0, 1), value=self.bbox_head.num_classes)[owner], weights

    def _follow_agreement(self, maps: Tensor, samples: list[DetDataSample]) -> None:
        totals = maps.new_zeros(2, len(self.usual_agreement))
        for shares, sample in zip(maps, samples, strict=True):
            true = sample.gt_instances
            found = agreement(shares[:-1], true.bboxes[None] / self.stride)
            own = found.gather(0, true.labels[None])[0]
            totals.index_add_(1, true.labels, torch.stack([own, torch.ones_like(own)]))
        all_reduce(totals)
        sums, counts = totals
        self.usual_agreement.lerp_(sums / counts.clamp(min=1), _MOMENTUM * counts.clamp(max=1))


def agreement(shares: Tensor, boxes: Tensor) -> Tensor:
    """(K, N): each box's IoU with what its surroundings hold of each class.

    `shares` is (K, H, W), and `boxes` (K or 1, N, 4), in cells.
    """
    sides = boxes[..., 2:] - boxes[..., :2]
    grown = boxes + SURROUND * torch.cat([-sides, sides], -1)
    inside, around = _sums(shares, boxes), _sums(shares, grown)
    return inside / (sides.prod(-1) + around - inside).clamp(min=1e-6)


def _sums(shares: Tensor, boxes: Tensor) -> Tensor:
    """A cell counts by the part of it that is in the box."""

    def covered(axis: int, length: int) -> Tensor:
        reached = (boxes[..., axis::2, None] - torch.arange(length, device=boxes.device)).clamp(
            0, 1
        )
        return reached[..., 1, :] - reached[..., 0, :]

    _, height, width = shares.shape
    with torch.autocast(shares.device.type, enabled=False):
        return (covered(1, height) @ shares * covered(0, width)).sum(-1)


def _holds(boxes: Tensor, size: Sequence[int]) -> Tensor:
    """(N, H, W): whether the cell's centre is in the box."""
    x1, y1, x2, y2 = boxes.T[..., None]
    y, x = (torch.arange(length, device=boxes.device) + 0.5 for length in size)
    return ((y1 <= y) & (y < y2))[:, :, None] & ((x1 <= x) & (x < x2))[:, None]
