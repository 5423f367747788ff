"""The training loop. It counts pages, so one config trains alike on any number of devices."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from mmengine.dist import get_dist_info
from mmengine.runner import BaseLoop, IterBasedTrainLoop, Runner

from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.core.stopwatch import Stopwatch
from mmselfdoc.datasets.base import BasePageDataset
from mmselfdoc.datasets.sampler import PageSampler, seed_at
from mmselfdoc.engine.budget import Budget
from mmselfdoc.engine.data_root import refuse_unfollowed_data_root
from mmselfdoc.engine.schedule import ShapedLR
from mmselfdoc.registry import LOOPS

# mmengine copies a scalar's whole history at each step, and by default keeps a million values.
_LOG_HISTORY = 10_000
_UNLIMITED = 10**12


@LOOPS.register_module()
class PageTrainLoop(IterBasedTrainLoop):
    """Trains for `max_epochs`, `max_iters` or `max_minutes`, whichever ends first.

    `min_epochs` lengthens a run of `max_iters` on a large set.

    `max_iters` and `val_interval` count steps at the config's `auto_scale_lr.base_batch_size`.
    With another global batch the steps change, and the pages seen do not. Validation also runs
    at the end.
    """

    def __init__(
        self,
        runner: Runner,
        dataloader: Any,
        max_epochs: int | None = None,
        max_iters: int | None = None,
        max_minutes: float | None = None,
        val_interval: int | None = None,
        min_epochs: int | None = None,
    ) -> None:
        refuse_unfollowed_data_root(runner.cfg)
        # Not the parent's, which starts the loader before a resumed run knows its position.
        BaseLoop.__init__(self, runner, dataloader)
        if not isinstance(self.dataloader.sampler, PageSampler):
            raise UserError("PageTrainLoop needs `sampler=dict(type='PageSampler')`.")
        self.dataset = self.dataloader.dataset
        runner.visualizer.dataset_meta = self.dataset.metainfo
        self.batch = self.dataloader.batch_size * runner.world_size
        self.base_batch = (runner.auto_scale_lr or {}).get("base_batch_size", self.batch)

        limits = ((max_epochs, len(self.dataset)), (max_iters, self.base_batch))
        pages = [count * size for count, size in limits if count is not None]
        self.max_minutes = max_minutes
        if min(pages, default=max_minutes or 0) <= 0:
            raise UserError("train_cfg needs a positive max_epochs, max_iters or max_minutes.")
        fewest = (min_epochs or 0) * len(self.dataset)
        self._most_pages = math.ceil(max(fewest, min(pages, default=_UNLIMITED)))
        self.set_length(self._most_pages)
        self._budget: Budget | None = None
        self.val_pages = val_interval * self.base_batch if val_interval else math.inf
        self._epoch = self._iter = 0
        self.stop_training = False
        self.pages_seen = 0
        self.metrics: dict[str, Any] = {}

    def set_length(self, pages: int) -> None:
        self.max_pages = pages
        self.base_steps = math.ceil(pages / self.base_batch)
        self._max_iters = math.ceil(pages / self.batch)
        self._max_epochs = math.ceil(pages / len(self.dataset))

    def fit_to_minutes(self, spent: Stopwatch) -> None:
        """Turn `max_minutes` into a length. A resumed run keeps its checkpoint's."""
        if self.max_minutes and not self.pages_seen:
            self._budget = Budget(self.runner, self.max_minutes, spent)
            self._limit_to(self._budget.first_plan())
        self.max_minutes = None

    def _limit_to(self, steps: int) -> None:
        base_steps = max(
            steps * self.batch // self.base_batch, self.pages_seen // self.base_batch + 1
        )
        self.set_length(min(self._most_pages, base_steps * self.base_batch))

    def _keep_to_budget(self) -> None:
        planned = self._max_iters
        if steps := self._budget and self._budget.revised_plan(self._iter, planned):
            self._limit_to(steps)
        if self._max_iters != planned:
            log.info(f"At its present pace the run has time for {self._max_iters:,} steps")
            self._follow_length()
            self.runner.dump_config()

    def _follow_length(self) -> None:
        runner = self.runner
        runner.optim_wrapper.initialize_count_status(runner.model, self._iter, self._max_iters)
        for scheduler in runner.param_schedulers or ():
            if isinstance(scheduler, ShapedLR):
                scheduler.seek(self._iter, self._max_iters)

    def run(self) -> torch.nn.Module:
        runner = self.runner
        batches = self._start()
        runner.call_hook("before_train")
        runner.call_hook("before_train_epoch")
        while self._iter < self._max_iters and not self.stop_training:
            self._keep_to_budget()
            before = self.pages_seen
            self.train_on(next(batches))
            for _ in range(self._epoch, self.pages_seen // len(self.dataset)):
                runner.call_hook("after_train_epoch")
                self._epoch += 1
                runner.call_hook("before_train_epoch")
            due = self.pages_seen // self.val_pages > before // self.val_pages
            if due and self._iter < self._max_iters:
                self._validate()
        # In this order, the model is saved even if a validation page turns out unreadable.
        runner.call_hook("after_train")
        self._validate()
        return runner.model

    def _start(self) -> Iterator[Any]:
        runner, sampler = self.runner, self.dataloader.sampler
        self.fit_to_minutes(Stopwatch())
        self._follow_length()
        self._epoch = self.pages_seen // len(self.dataset)
        sampler.seed, sampler.start, sampler.batch = runner.seed, self.pages_seen, self.batch
        if isinstance(self.dataset, BasePageDataset):
            sampler.pages = self.dataset.start_run(
                Path(runner.work_dir), self.max_pages, runner.seed
            )
            log.info(f"Training on {self.dataset.describe()}")
        if len(sampler.pages) < len(self.dataset):
            log.info(f"The run affords {len(sampler.pages):,} pages, drawn across the documents")
        self._log_plan()
        return iter(self.dataloader)

    def train_on(self, batch: Any) -> None:
        runner = self.runner
        # Seeded by position, so that a resumed run samples the same anchors and boxes.
        torch.manual_seed(seed_at(runner.seed, self.pages_seen, runner.rank))
        self.pages_seen += self.batch
        runner.model.train()
        self.run_iter(batch)
        for history in runner.message_hub.log_scalars.values():
            history.max_length = _LOG_HISTORY

    def _validate(self) -> None:
        if self.runner.val_loop is not None:
            self.metrics = self.runner.val_loop.run()

    def _log_plan(self) -> None:
        wrapper, (_, ranks) = self.runner.optim_wrapper, get_dist_info()
        rate = max(group.get("initial_lr", group["lr"]) for group in wrapper.param_groups)
        batch = self.batch * wrapper._accumulative_counts
        precision = "bfloat16" if getattr(wrapper, "bfloat16", False) else "float32"
        precision = "float16" if hasattr(wrapper, "loss_scaler") else precision
        log.info(
            f"Global batch {batch}, base batch {self.base_batch}: learning rate {rate:.4g}\n"
            f"Schedule: {self.max_pages:,} pages in {self._max_iters:,} steps, in {precision}\n"
            f"Losses are normalised across {ranks} rank{'s' * (ranks > 1)}"
        )
