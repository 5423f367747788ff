"""A proposal head that computes gradients only where its loss looks.

Shapes: P sampled anchors, A anchors a cell, C channels.
"""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from mmdet.models import RPNHead
from mmdet.models.utils import unpack_gt_instances
from torch import Tensor

from mmselfdoc.registry import MODELS


@MODELS.register_module()
class SampledRPNHead(RPNHead):
    """Has the weights, losses and proposals of mmdet's `RPNHead`.

    The loss takes a few hundred anchors of a page, yet mmdet runs the backward pass over all.
    """

    def loss_and_predict(
        self, x: Sequence[Tensor], batch_data_samples: Any, proposal_cfg: Any = None
    ) -> tuple[dict[str, Any], Any]:
        if self.num_convs > 1:
            return super().loss_and_predict(x, batch_data_samples, proposal_cfg)
        truth, ignored, metas = unpack_gt_instances(batch_data_samples)
        anchors, valid = self.get_anchors([m.shape[2:] for m in x], metas, device=x[0].device)
        *levels, count = self.get_targets(anchors, valid, truth, metas, ignored)
        labels, weights, boxes, box_weights = (torch.cat(parts, 1) for parts in levels)
        page, anchor = sampled = weights.nonzero(as_tuple=True)

        scores, deltas = self._outputs_at(x, page, anchor)
        if self.reg_decoded_bbox:
            deltas = self.bbox_coder.decode(torch.cat(anchors[0])[anchor], deltas)
        losses = {
            "loss_rpn_cls": self.loss_cls(
                scores, labels[sampled], weights[sampled], avg_factor=count
            ),
            "loss_rpn_bbox": self.loss_bbox(
                deltas, boxes[sampled], box_weights[sampled], avg_factor=count
            ),
        }
        # Autocast caches the casts of weights, so the pass with a gradient has to come first.
        with torch.no_grad():
            # In float32, as compiled mmcv's NMS takes no bfloat16.
            maps = ([level.float() for level in levels] for levels in self(x))
            return losses, self.predict_by_feat(*maps, batch_img_metas=metas, cfg=proposal_cfg)

    def _outputs_at(self, x: Sequence[Tensor], page: Tensor, anchor: Tensor) -> list[Tensor]:
        """The scores and the deltas of the anchors, each with P rows."""
        shapes = torch.tensor([m.shape[2:] for m in x]).to(anchor.device, non_blocking=True)
        ends = shapes.prod(1).cumsum(0)
        cell, kind = anchor // self.num_base_priors, anchor % self.num_base_priors
        level = torch.bucketize(cell, ends, right=True)
        height, width = shapes[level, :, None].unbind(1)
        within = (cell - ends[level])[:, None] + height * width
        nine = torch.arange(9, device=anchor.device)
        down, across = nine // 3 - 1, nine % 3 - 1
        row, column = within // width + down, within % width + across  # (P, 9)
        inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)

        cells = torch.cat([m.permute(0, 2, 3, 1).flatten(1, 2) for m in x], 1)
        index = (page * cells.shape[1] + cell)[:, None] + (down * width + across) * inside
        patches = F.embedding(index, cells.flatten(0, 1)) * inside[..., None]  # (P, 9, C)
        kernel = self.rpn_conv.weight.permute(0, 2, 3, 1).flatten(1)
        hidden = F.relu(F.linear(patches.flatten(1), kernel, self.rpn_conv.bias))
        rows = torch.arange(len(kind), device=kind.device)
        return [
            F.linear(hidden, layer.weight.flatten(1), layer.bias)
            .unflatten(1, (self.num_base_priors, -1))[rows, kind]
            .float()
            for layer in (self.rpn_cls, self.rpn_reg)
        ]
