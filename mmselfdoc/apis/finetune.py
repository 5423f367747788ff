"""Labelled pages in, a detector and its score out."""

from pathlib import Path
from typing import Any

from mmengine import Config

from mmselfdoc.apis.config import RunOptions, preset_config
from mmselfdoc.apis.train import TrainResult, train


def finetune(
    labels: str | Path,
    out: str | Path,
    run: RunOptions | None = None,
    *,
    val: str | Path | None = None,
    images: str | Path | None = None,
    plain: bool = False,
) -> TrainResult:
    """Write `out/detector.pth` and `out/metrics.json`.

    Without `val`, a fifth of the labelled documents is held out for the score. `plain` gives the
    control, with no part of our recipe.
    """
    run = run or RunOptions()
    return train(finetune_config(labels, out, run, val, images, plain), overwrite=run.overwrite)


def finetune_config(
    labels: str | Path,
    out: str | Path,
    run: RunOptions,
    val: str | Path | None,
    images: str | Path | None,
    plain: bool,
) -> Config:
    data: dict[str, Any] = {}
    for loader, side in (("train", "train"), ("val", "val"), ("test", "val")):
        data[f"{loader}_dataloader.dataset"] = {
            "ann_file": str(val if val and side == "val" else labels),
            "data_prefix": {"img": str(images)} if images else {},
            "split": None if val else side,
        }
    data["train_dataloader.dataset"]["held_out"] = str(val) if val else None
    return preset_config("finetune", out, run, data, plain)
