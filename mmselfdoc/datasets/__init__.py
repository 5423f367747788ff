"""Registered data sets, their transforms and the training sampler."""

import mmselfdoc.registry  # noqa: F401

# isort: split
from mmselfdoc.datasets import transforms
from mmselfdoc.datasets.block_datasets import (
    BlockDataset,
    EntityDataset,
    FUNSDDataset,
    PageClassDataset,
    RVLCDIPDataset,
)
from mmselfdoc.datasets.generated import GeneratedDataset
from mmselfdoc.datasets.joined import JoinedDataset
from mmselfdoc.datasets.layout_dataset import LayoutDataset
from mmselfdoc.datasets.page_class_images import PageClassImageDataset
from mmselfdoc.datasets.page_dataset import PageDataset
from mmselfdoc.datasets.public import (
    DocLayNetDataset,
    DocVQADataset,
    HJDataset,
    PRImADataset,
    PubLayNetDataset,
)
from mmselfdoc.datasets.sampler import LengthGroupedSampler, PageSampler
from mmselfdoc.datasets.workers import start_page_worker

__all__ = [
    "BlockDataset",
    "DocLayNetDataset",
    "DocVQADataset",
    "EntityDataset",
    "FUNSDDataset",
    "GeneratedDataset",
    "HJDataset",
    "JoinedDataset",
    "LayoutDataset",
    "LengthGroupedSampler",
    "PRImADataset",
    "PageClassDataset",
    "PageClassImageDataset",
    "PageDataset",
    "PageSampler",
    "PubLayNetDataset",
    "RVLCDIPDataset",
    "start_page_worker",
    "transforms",
]
