"""Tells the person at the terminal how far training is."""

from typing import Any

from mmengine.hooks import Hook
from mmengine.runner import Runner
from tqdm import tqdm

from mmselfdoc.core.log import log
from mmselfdoc.core.stopwatch import Stopwatch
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
        self.clock, self.first_step, self.last_line = Stopwatch(), runner.iter, 0.0

    def after_train_iter(self, runner: Runner, *_: Any, **__: Any) -> None:
        loss = f"loss {runner.message_hub.get_scalar('train/loss').mean(20):.3f}"
        self.bar.set_postfix_str(loss, refresh=False)
        self.bar.total = runner.max_iters
        self.bar.update()
        now = self.clock.read()
        if self.bar.disable and now - self.last_line > _SECONDS_BETWEEN_LINES:
            self.last_line, done = now, runner.iter + 1
            # mmengine's own estimate counts the time of a suspension.
            left = tqdm.format_interval(now / (done - self.first_step) * (runner.max_iters - done))
            log.info(f"Step {done:,} of {runner.max_iters:,}, {loss}, {left} left")

    def after_train(self, runner: Runner) -> None:
        self.bar.close()
