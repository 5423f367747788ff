"""A config's top-level `generated`: the detector first trains on generated pages.

`share` is that stage's part of all the steps, or of the minutes. `scale` shrinks its input, and
`rate` multiplies its learning rate. With more than `most_labelled` training pages it is skipped.
"""

from copy import deepcopy
from pathlib import Path

from mmengine import Config

from mmselfdoc.apis.config import start_from, starting_weights
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.checkpoints.weights import IMAGENET, read_checkpoint, tensors_of
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.datasets import LayoutDataset
from mmselfdoc.datasets.transforms.loading import SIZE_STEP

FOLDER = "generated"
_STEPS = ("LoadRegions", "JitterPage", "VaryInk", "PackDetInputs")


def split_off_generated(cfg: Config, resume: bool) -> Config | None:
    """The config of that stage, if there is one to run. `cfg` then starts from its result."""
    settings = cfg.pop("generated", None)
    if not settings:
        return None
    folder = Path(cfg.work_dir) / FOLDER
    result = folder / cfg.default_hooks.checkpoint.result
    if cfg.get("resume"):  # From a checkpoint of the labelled pages, so the stage is over.
        if result.exists():
            start_from(cfg, result)
        return None
    if _starts_as_detector(cfg):
        return None
    share, scale, rate = settings.get("share", 0), settings.get("scale", 1), settings.get("rate", 1)
    if not 0 < share < 1 or min(scale, rate) <= 0:
        raise UserError("generated needs a share between 0 and 1, and a scale and a rate above 0.")
    if (most := settings.get("most_labelled")) is not None and _labelled_pages(cfg) > most:
        log.info(f"No generated pages: over {most} labelled ones teach more in the same time")
        return None
    stage = deepcopy(cfg)
    stage.optim_wrapper.optimizer.lr *= rate
    start_from(cfg, result)

    full = cfg.get("input_size") or cfg.train_dataloader.dataset.pipeline[0].size
    size = tuple(SIZE_STEP * max(2, round(scale * side / SIZE_STEP)) for side in full)
    pipeline = [dict(type="LoadPage", size=size), *(dict(type=step) for step in _STEPS)]
    stage.train_dataloader.dataset = dict(type="GeneratedDataset", pipeline=pipeline)
    stage.update(work_dir=str(folder), resume=resume, input_size=size)
    stage.update(val_dataloader=None, val_cfg=None, val_evaluator=None)
    stage.default_hooks.pop("box_refinement", None)
    steps, minutes = (cfg.train_cfg.get(limit) for limit in ("max_iters", "max_minutes"))
    if not (steps or minutes):
        raise UserError("generated needs train_cfg.max_iters or max_minutes. Or set it to None.")
    stage.train_cfg = dict(
        type="PageTrainLoop",
        max_iters=steps and max(1, round(steps * share / (1 - share))),
        max_minutes=minutes and share * minutes,
    )
    return stage


def _labelled_pages(cfg: Config) -> int:
    (datasets,) = resolve(deepcopy(cfg), ["train_dataloader"]).values()
    return sum(len(dataset.labels) for dataset in datasets if isinstance(dataset, LayoutDataset))


def _starts_as_detector(cfg: Config) -> bool:
    files = [file for file in starting_weights(cfg.model) if file != IMAGENET]
    heads = ("rpn_head.", "bbox_head.")
    return any(name.startswith(heads) for f in files for name in tensors_of(read_checkpoint(f)))
