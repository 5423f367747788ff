"""Pipeline steps. They work on uint8 RGB at the network's input size."""

from mmselfdoc.datasets.transforms.blocks import (
    JitterBlocks,
    MaskBlocks,
    SampleBlocks,
    collate_blocks,
)
from mmselfdoc.datasets.transforms.ink import VaryInk
from mmselfdoc.datasets.transforms.jitter import JitterPage
from mmselfdoc.datasets.transforms.layout_mask import LayoutMaskTransform
from mmselfdoc.datasets.transforms.loading import LoadPage, LoadRegions, ScreenPage
from mmselfdoc.datasets.transforms.restack import RestackPage
from mmselfdoc.datasets.transforms.turn import TurnPage
from mmselfdoc.datasets.transforms.views import PackViews, PhotometricViews
from mmselfdoc.datasets.transforms.warp import WarpPage

__all__ = [
    "JitterBlocks",
    "JitterPage",
    "LayoutMaskTransform",
    "LoadPage",
    "LoadRegions",
    "MaskBlocks",
    "PackViews",
    "PhotometricViews",
    "RestackPage",
    "SampleBlocks",
    "ScreenPage",
    "TurnPage",
    "VaryInk",
    "WarpPage",
    "collate_blocks",
]
