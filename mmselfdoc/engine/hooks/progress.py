"""Tells the person at the terminal how far training is."""

from time import monotonic
from typing import Any

from mmengine.hooks import Hook
from mmengine.runner import Runner
from tqdm import tqdm

from mmselfdoc.core.log import log
from mmselfdoc.registry import HOOKS

_SECONDS_BETWEEN_LINES = 30


@HOOKS.register_module()
class ProgressHook(Hook):
    """A bar with the time left. Where output goes to a file, a line now and then."""

    priority = "LOW"

    def before_train(self, runner: Runner) -> None:
        self.bar = tqdm(
            desc="Training",
            total=runner.max_iters,
            initial=runner.iter,
            unit="step",
            leave=False,
            dynamic_ncols=True,
            disable=True if runner.rank else None,
        )
        self.last_line = monotonic()

    def after_train_iter(self, runner: Runner, *_: Any, **__: Any) -> None:
        loss = f"loss {runner.message_hub.get_scalar('train/loss').mean(20):.3f}"
        self.bar.set_postfix_str(loss, refresh=False)
        self.bar.total = runner.max_iters
        self.bar.update()
        if self.bar.disable and monotonic() - self.last_line > _SECONDS_BETWEEN_LINES:
            self.last_line = monotonic()
            left = tqdm.format_interval(runner.message_hub.get_info("eta"))
            log.info(f"Step {runner.iter + 1:,} of {runner.max_iters:,}, {loss}, {left} left")

    def after_train(self, runner: Runner) -> None:
        self.bar.close()
