"""Any mmdet detector in a model file, run by torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from mmengine.dataset import Compose, pseudo_collate
from mmengine.registry import DefaultScope

from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.page import Image
from mmselfdoc.core.region import Region
from mmselfdoc.inference.network import choose_threshold, region_limit
from mmselfdoc.models.detection.regions import predicted_regions
from mmselfdoc.registry import MODELS

_GPU_BATCH = 4
_LOADS_FILE = ("LoadImageFromFile", "mmdet.LoadImageFromFile")


def detector_config(file: ModelFile) -> Any:
    config = file.config()
    if file.blocks:
        raise UserError(f"{file.source} is no detector, but a SelfDoc model.")
    if not file.classes:
        raise UserError(f"{file.source} is no detector. Pass it to `mmselfdoc finetune` as --init.")
    return config


class TorchNetwork:
    def __init__(self, model: Path, threshold: float | None, device: str) -> None:
        file = ModelFile.read(model)
        config = detector_config(file)
        self.classes, self.refiner = file.classes, file.refiner
        self.threshold = choose_threshold(threshold, file.threshold)
        _adapt_heads(config.model, self.threshold)
        self._takes_bgr = config.pipeline[0].type in _LOADS_FILE
        with DefaultScope.overwrite_default_scope("mmdet"):
            self.model = MODELS.build(config.model)
            self._pipeline = Compose(_from_memory(config.pipeline))
        try:
            self.model.load_state_dict(file.tensors)
        except RuntimeError:
            raise UserError(f"Cannot load {model}: its weights do not fit its config.") from None
        self._device = _usable(device)
        self.model.eval().to(self._device, memory_format=torch.channels_last)
        # On a GPU, a second thread resizes and refines while the first one's batch runs.
        self.batch_size, self.workers = (1, 1) if device == "cpu" else (_GPU_BATCH, 2)

    def prepare(self, image: Image) -> dict[str, Any]:
        return self._pipeline({"img": image[..., ::-1].copy() if self._takes_bgr else image})

    def __call__(self, images: Sequence[Image]) -> list[list[Region]]:
        inputs = [self.prepare(image) for image in images]
        # Padding pages to a common size would make each result depend on the other pages.
        alike = len({page["inputs"].shape for page in inputs}) == 1
        batches = [inputs] if alike else [[page] for page in inputs]
        return [regions for batch in batches for regions in self._predict(batch)]

    @torch.inference_mode()
    def _predict(self, batch: list[dict[str, Any]]) -> list[list[Region]]:
        # Each thread has its own current GPU. A negative number leaves it as it is.
        with torch.cuda.device(self._device.index if self._device.type == "cuda" else -1):
            found = [s.pred_instances for s in self.model.test_step(pseudo_collate(batch))]
        return [
            [r for r in predicted_regions(page.to_dict(), self.classes) if r.score > self.threshold]
            for page in found
        ]


def _usable(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, ImportError, RuntimeError):  # Which one depends on torch's build.
        raise UserError(f"torch cannot use the device {name!r}.") from None


def _adapt_heads(model: Any, threshold: float) -> None:
    test_cfg = model.get("test_cfg") or {}
    limits = test_cfg.get("rcnn") or test_cfg
    if "score_thr" in limits:  # So that no mask is computed for a box that is then dropped.
        limits["score_thr"] = max(threshold, limits["score_thr"])
    if "nms" in limits and "max_per_img" in limits:
        limits["max_per_img"] = region_limit(limits["max_per_img"])
    roi_head = model.get("roi_head") or {}
    if roi_head.get("type") in ("StandardRoIHead", "ClassMapRoIHead", "CascadeRoIHead"):
        heads = roi_head.get("mask_head") or []
        for head in heads if isinstance(heads, list) else [heads]:
            if head["type"] == "FCNMaskHead":
                head["type"] = "OutlineMaskHead"


def _from_memory(pipeline: list[Any]) -> list[Any]:
    """A stock pipeline, without its steps that read the page's file and its labels."""
    return [
        step | {"type": "LoadImageFromNDArray"} if step.type in _LOADS_FILE else step
        for step in pipeline
        if not step.type.endswith("LoadAnnotations")
    ]
