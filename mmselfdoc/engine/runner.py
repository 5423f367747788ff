"""mmengine's Runner, with a tidier output folder and rates that follow the global batch."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import torch
from mmengine import Config
from mmengine.logging import MMLogger
from mmengine.optim import OptimWrapper
from mmengine.runner import Runner
from torch import nn

from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.log import log
from mmselfdoc.core.stopwatch import Stopwatch
from mmselfdoc.engine.loop import PageTrainLoop
from mmselfdoc.upstream.channels_last import to_channels_last

CONFIG_NAME = "config.py"
LOG_NAME = "train.log"


class PageRunner(Runner):
    """With `quiet=True` in the config, mmengine's own lines go to the log file alone."""

    # Called once the weights have loaded, when nothing can refuse the run any more.
    on_start: Callable[[], None] = staticmethod(lambda: None)
    # Started when the run was, for a time budget.
    clock: Stopwatch | None = None
    _has_started = False  # On the first rank only.

    def __init__(self, cfg: Config, experiment_name: str | None = None, **settings: Any) -> None:
        # Loggers and visualizers are shared by this name, and mmengine's repeats within a second.
        name = experiment_name or f"{Path(settings['work_dir']).name}_{uuid4().hex[:6]}"
        # mmengine prints the config three times, and formatting it takes seconds.
        cfg = Config(cfg.to_dict(), format_python_code=False)
        super().__init__(cfg=cfg, experiment_name=name, **settings)

    def build_logger(self, log_level: int | str = "INFO", **settings: Any) -> MMLogger:
        training = self._train_loop is not None
        file = Path(self.work_dir) / LOG_NAME if training else Path(self.log_dir) / "test.log"
        logger = super().build_logger(log_level, str(file), **settings)
        if self.cfg.get("quiet"):
            logger.handlers[0].setLevel(logging.ERROR)
        return logger

    @contextmanager
    def copying_messages(self) -> Iterator[None]:
        """Copy the lines that we print into the log file."""
        files = [h for h in self.logger.handlers if isinstance(h, logging.FileHandler)]
        for file in files:
            log.addHandler(file)
        try:
            yield
        finally:
            for file in files:
                log.removeHandler(file)

    def build_model(self, model: Any) -> nn.Module:
        return to_channels_last(super().build_model(model))

    def scale_lr(self, optim_wrapper: OptimWrapper, auto_scale_lr: Any = None) -> None:
        """As mmengine does, but counting accumulated steps, and with `power=0.5` for Adam."""
        if not (auto_scale_lr and auto_scale_lr.get("enable")):
            return
        batch = self.train_dataloader.batch_size * self.world_size
        ratio = batch * optim_wrapper._accumulative_counts / auto_scale_lr["base_batch_size"]
        for group in optim_wrapper.param_groups:
            group["lr"] *= ratio ** auto_scale_lr.get("power", 1)

    def _init_model_weights(self) -> None:
        # A checkpoint replaces every weight, so the first ones need not even exist any more.
        if not (self._resume and self._load_from):
            super()._init_model_weights()

    def dump_config(self) -> None:
        """Only once started: a run that is refused must leave the earlier config in place."""
        if self._has_started:
            write_text(Path(self.work_dir) / CONFIG_NAME, self._repeatable_config().pretty_text)

    def load_or_resume(self) -> None:
        super().load_or_resume()
        if isinstance(self._train_loop, PageTrainLoop):
            self._train_loop.fit_to_minutes(self.clock or Stopwatch())
        if self._train_loop is not None and self.rank == 0:
            self.on_start()
            self._has_started = True
            self.dump_config()
        if self.distributed:
            torch.distributed.barrier()

    def _repeatable_config(self) -> Config:
        cfg = Config(self.cfg.to_dict())
        cfg.pop("launcher", None)
        if self._resume:
            cfg.update(resume=False, load_from=None)
        if cfg.train_cfg.pop("max_minutes", None):
            cfg.train_cfg.max_iters = self.train_loop.base_steps
        return cfg
