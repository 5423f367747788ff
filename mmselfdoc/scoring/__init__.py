"""COCO's mAP of regions, and its bootstrap interval. No torch."""

from mmselfdoc.scoring.average_precision import score_layouts

__all__ = ["score_layouts"]
