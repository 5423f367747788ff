"""Wrong boxes for the box head to learn from."""

from typing import Any

import torch
from mmdet.models.task_modules import AssignResult, MaxIoUAssigner, RandomSampler, SamplingResult
from mmengine.structures import InstanceData

from mmselfdoc.registry import TASK_UTILS

_MOST_ERROR = 0.45  # So that no box turns inside out.


@TASK_UTILS.register_module()
class NearMissSampler(RandomSampler):
    """Adds disturbed copies of the true boxes to the proposals.

    The proposal head soon knows a few labelled pages by heart. The box head then never meets the
    errors that it has to mend on new ones.

    Args:
        copies: how many a page gets, and at least one for each box.
        error: each side's standard deviation, as a share of the box's width or height.
    """

    def __init__(self, copies: int = 32, error: float = 0.14, **settings: Any) -> None:
        super().__init__(**settings)
        self.copies = copies
        self.error = error
        self.assigner = MaxIoUAssigner(0.5, 0.5, match_low_quality=False)

    def sample(
        self,
        assign_result: AssignResult,
        pred_instances: InstanceData,
        gt_instances: InstanceData,
        **options: Any,
    ) -> SamplingResult:
        if len(true := gt_instances.bboxes):
            true = true[torch.arange(max(self.copies, len(true)), device=true.device) % len(true)]
            errors = (self.error * torch.randn_like(true)).clamp(-_MOST_ERROR, _MOST_ERROR)
            misses = true + errors * (true[:, 2:] - true[:, :2]).repeat(1, 2)
            added = self.assigner.assign(InstanceData(priors=misses), gt_instances)
            for name in ("gt_inds", "max_overlaps", "labels"):
                joined = torch.cat([getattr(part, name) for part in (assign_result, added)])
                setattr(assign_result, name, joined)
            pred_instances = InstanceData(priors=torch.cat([pred_instances.priors, misses]))
        return super().sample(assign_result, pred_instances, gt_instances, **options)
