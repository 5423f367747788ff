"""The one training path: every command and `tools/train.py` end here."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from mmengine import Config
from mmengine.dist import is_main_process

from mmselfdoc.apis.checks import check_dataset, check_encoders
from mmselfdoc.apis.config import starting_weights
from mmselfdoc.apis.generated_stage import split_off_generated
from mmselfdoc.apis.ranks import process_group, refusal_shared
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.checkpoints.model_file import store_threshold
from mmselfdoc.checkpoints.weights import read_checkpoint, tensors_of
from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.log import log
from mmselfdoc.core.output_folder import lock_output, refuse_results, remove_results
from mmselfdoc.core.stopwatch import Stopwatch
from mmselfdoc.datasets import LayoutDataset
from mmselfdoc.datasets.base import VERDICTS, BasePageDataset
from mmselfdoc.engine.hooks.checkpoint import (
    CHECKPOINTS,
    POINTER,
    RunCheckpointHook,
    saved_checkpoints,
)
from mmselfdoc.engine.runner import PageRunner

METRICS_NAME = "metrics.json"


@dataclass(frozen=True)
class TrainResult:
    """`metrics` is empty without validation pages, and `model` is None for a stock config."""

    model: Path | None
    metrics: dict[str, Any]
    skipped: list[PageError]
    steps: int  # At the config's base batch size.


def train(
    cfg: Config,
    *,
    launcher: str | None = None,
    overwrite: bool = False,
    labels_checked: bool = False,
    on_start: Callable[[], None] = lambda: None,
) -> TrainResult:
    """Resolve the config, check its data, and train into `cfg.work_dir`.

    The first rank calls `on_start` once nothing can refuse the run any more.
    """
    folder, clock = Path(cfg.work_dir), Stopwatch()
    result_name = (cfg.get("default_hooks", {}).get("checkpoint") or {}).get("result")
    results = [*filter(None, [result_name]), CHECKPOINTS, "epoch_*.pth", METRICS_NAME]
    with process_group(cfg, launcher), ExitStack() as held:
        resuming = bool(cfg.get("resume"))
        if result_name:
            _choose_start(cfg)
        first_stage = split_off_generated(cfg, resuming)
        datasets = resolve(cfg)
        with refusal_shared():
            if is_main_process():
                for dataset in chain(*datasets.values()):
                    if not (labels_checked and isinstance(dataset, LayoutDataset)):
                        check_dataset(dataset)
                check_encoders(list(chain(*datasets.values())), starting_weights(cfg.model))
                held.enter_context(lock_output(folder))
                if not (overwrite or cfg.get("resume")):
                    advice = "--resume or " * bool(saved_checkpoints(folder)) + "--overwrite"
                    refuse_results(folder, results, advice)
        unscored = [e for dataset in datasets["val_dataloader"] for e in dataset.skipped()]
        del datasets

        def clear_folder() -> None:
            """Only once the weights have loaded: --init may name one of these files."""
            remove_results(folder, [*results, POINTER, VERDICTS])
            on_start()

        if first_stage:
            log.info("First on generated pages")
            train(first_stage, launcher=cfg.launcher, overwrite=overwrite, on_start=clear_folder)
            log.info("Now on the labelled pages")
        runner = PageRunner.from_cfg(cfg)
        runner.clock = clock
        if not cfg.get("resume"):
            runner.on_start = clear_folder
        held.enter_context(runner.copying_messages())
        for hook in runner.hooks:
            if isinstance(hook, RunCheckpointHook):
                held.callback(hook.release_signals)
        runner.train()

        metrics = unprefixed(getattr(runner.train_loop, "metrics", {}))
        if metrics and is_main_process():
            if result_name and "best_threshold" in metrics:
                store_threshold(folder / result_name, metrics["best_threshold"])
            write_text(folder / METRICS_NAME, json.dumps(metrics, indent=2, ensure_ascii=False))
        skipped = _report_dropped(runner.train_dataloader.dataset)
        skipped = list({str(error): error for error in (*skipped, *unscored)}.values())
    steps = getattr(runner.train_loop, "base_steps", runner.max_iters)
    return TrainResult(folder / result_name if result_name else None, metrics, skipped, steps)


def unprefixed(metrics: dict[str, Any]) -> dict[str, Any]:
    return {
        name.removeprefix("coco/").removeprefix("selfdoc/"): value
        for name, value in metrics.items()
    }


def _choose_start(cfg: Config) -> None:
    """A checkpoint to resume, or else the weights to start from."""
    if cfg.get("resume") and not cfg.get("load_from"):
        saved = saved_checkpoints(Path(cfg.work_dir))
        cfg.resume, cfg.load_from = bool(saved), str(saved[-1]) if saved else None
        if not saved:
            log.info(f"{cfg.work_dir} has no checkpoint, so the run starts from the beginning")
    elif cfg.get("load_from") and not cfg.get("resume"):
        cfg.model.init_cfg = dict(type="Pretrained", checkpoint=cfg.pop("load_from"))
        cfg.model.backbone.init_cfg = None
    if cfg.get("resume"):
        _follow_checkpoint(cfg)


def _follow_checkpoint(cfg: Config) -> None:
    checkpoint = read_checkpoint(cfg.load_from)
    if "optimizer" not in checkpoint:
        raise UserError(f"{cfg.load_from} is no checkpoint of a run. Pass it as --init.")
    # A run that an earlier release began ends as the model that it was.
    wants_map = (cfg.model.get("roi_head") or {}).get("type") == "ClassMapRoIHead"
    if wants_map and "roi_head.class_map.weight" not in tensors_of(checkpoint):
        cfg.model.roi_head.type = "StandardRoIHead"


def _report_dropped(dataset: object) -> list[PageError]:
    if not isinstance(dataset, BasePageDataset) or dataset.screen is None:
        return []
    counts = dataset.screen.counts()
    if counts["kept"]:
        log.info(
            f"Pages met: {counts['kept']:,} kept; dropped {counts['blank']:,} blank and "
            f"{counts['duplicate']:,} near-duplicate"
        )
    return dataset.skipped()
