"""The algorithm of the paper's Figure 3."""

from copy import deepcopy
from typing import Any

import torch
import torch.nn.functional as F
from mmpretrain.models import BaseSelfSupervisor
from mmpretrain.structures import DataSample
from torch import Tensor, nn

from mmselfdoc.models.selfdocseg.mask_pooling import MaskPooling
from mmselfdoc.registry import MODELS
from mmselfdoc.upstream.channels_last import to_channels_last

Part = dict[str, Any]


@MODELS.register_module()
class MaskPoolingBYOL(BaseSelfSupervisor):
    """Learns what each layout object looks like (Eq. 4), and where the objects are (Eq. 5).

    Args:
        backbone: the encoder F. Its last feature map is used.
        neck: the projector Z.
        predictor: the predictor Q.
        similarity_loss: Eq. 4.
        head: the layout prediction module L.
        tau: the share of the momentum branch that an update keeps. `MomentumUpdateHook` makes
            the update, once for each optimiser step.
    """

    def __init__(
        self,
        backbone: Part,
        neck: Part,
        predictor: Part,
        similarity_loss: Part,
        head: Part,
        tau: float = 0.99,
        data_preprocessor: Part | None = None,
        init_cfg: Part | None = None,
    ) -> None:
        super().__init__(
            backbone, neck, head, data_preprocessor=data_preprocessor, init_cfg=init_cfg
        )
        self.predictor = MODELS.build(predictor)
        self.similarity_loss = MODELS.build(similarity_loss)
        self.tau = tau
        self.momentum_branch = deepcopy(self._online_branch()).requires_grad_(False)
        to_channels_last(self)

    def _online_branch(self) -> nn.ModuleDict:
        return nn.ModuleDict({"backbone": self.backbone, "neck": self.neck})

    def init_weights(self) -> None:
        super().init_weights()
        self.momentum_branch.load_state_dict(self._online_branch().state_dict())

    @torch.no_grad()
    def update_momentum_branch(self) -> None:
        """Eq. 3: ξ ← τξ + (1 − τ)θ."""
        online: list[Tensor] = list(self._online_branch().parameters())
        torch._foreach_lerp_(list(self.momentum_branch.parameters()), online, 1 - self.tau)

    def loss(self, inputs: list[Tensor], data_samples: list[DataSample]) -> dict[str, Tensor]:
        """`inputs` are the two views, and `data_samples` come from `PackViews`."""
        # The momentum branch goes first, while no activations are being kept for the gradient.
        with torch.no_grad():
            momentum_maps = [self.momentum_branch["backbone"](view)[-1] for view in inputs]
        maps = [self.backbone(view)[-1] for view in inputs]
        pool = MaskPooling(
            torch.stack([sample.objects for sample in data_samples]),
            [sample.object_count for sample in data_samples],
            maps[0].shape[-2:],
        )
        with torch.no_grad():
            targets = [self.momentum_branch["neck"]([pool(f)])[0] for f in momentum_maps]
        projections = [self.neck([pool(f)])[0] for f in maps]
        predictions = [self.predictor([z])[0] for z in projections]

        real = slice(pool.count)
        mask = torch.stack([sample.layout_mask for sample in data_samples])
        losses = {
            "loss_sim": self.similarity_loss(
                torch.stack(predictions)[:, real], torch.stack(targets)[:, real]
            ),
            "loss_det": self.head.loss(maps, mask),
        }
        if pool.count > 1:
            losses["spread"] = embedding_spread(projections[0].detach())
        return losses


def embedding_spread(embeddings: Tensor) -> Tensor:
    """The root of the summed variance of (N, D) unit vectors: near 1 if spread, 0 if collapsed."""
    return F.normalize(embeddings.float(), dim=1).var(0).sum().sqrt()
