"""Scoring a model on a config's test set, on one process or many."""

from pathlib import Path
from typing import Any

from mmengine import Config
from mmengine.dist import is_main_process

from mmselfdoc.apis.checks import check_dataset, check_encoders
from mmselfdoc.apis.ranks import process_group, refusal_shared
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.apis.train import unprefixed
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.checkpoints.transfer import load_all
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.engine.hooks.shared import bare_model
from mmselfdoc.engine.runner import PageRunner
from mmselfdoc.evaluation.layout_metric import REFINER


def score_config(cfg: Config, model: str | Path, *, launcher: str | None = None) -> dict[str, Any]:
    if not cfg.get("test_dataloader"):
        raise UserError(
            "This config has no test set. A pre-trained model is scored by fine-tuning."
        )
    file = ModelFile.read(model)
    with process_group(cfg, launcher):
        datasets = resolve(cfg, ["test_dataloader"], file.classes)
        with refusal_shared():
            for dataset in datasets["test_dataloader"] if is_main_process() else ():
                check_dataset(dataset)
                check_encoders([dataset], [model])
        skipped = [str(e) for dataset in datasets["test_dataloader"] for e in dataset.skipped()]
        for error in skipped:
            log.warning(f"Not scored: {error}")
        training = ("train_dataloader", "train_cfg", "optim_wrapper", "param_scheduler")
        cfg.update(dict.fromkeys(training), load_from=None, resume=False)
        runner = PageRunner.from_cfg(cfg)
        runner.message_hub.update_info(REFINER, file.refiner)
        with runner.copying_messages():
            load_all(bare_model(runner), file, "model")
            return unprefixed(runner.test()) | ({"skipped": skipped} if skipped else {})
