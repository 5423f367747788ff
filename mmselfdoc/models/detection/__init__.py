"""What we add to mmdet's Mask R-CNN."""

from mmselfdoc.models.detection.class_map import ClassMapRoIHead
from mmselfdoc.models.detection.near_miss_sampler import NearMissSampler
from mmselfdoc.models.detection.outline_mask_head import OutlineMaskHead
from mmselfdoc.models.detection.roi_extractor import PyramidRoIExtractor
from mmselfdoc.models.detection.sampled_rpn_head import SampledRPNHead

__all__ = [
    "ClassMapRoIHead",
    "NearMissSampler",
    "OutlineMaskHead",
    "PyramidRoIExtractor",
    "SampledRPNHead",
]
