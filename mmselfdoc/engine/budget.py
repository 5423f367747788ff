"""How many steps fit into a time budget."""

from copy import deepcopy
from itertools import islice, pairwise
from statistics import median
from time import perf_counter

from mmengine.device import get_device
from mmengine.runner import Runner

from mmselfdoc.core.stopwatch import Stopwatch
from mmselfdoc.engine.hooks.shared import largest_on_any_rank

_WARM_UP_STEPS = 2
# On a GPU, enough to use up most batches that the loader has made in advance.
_TIMED_STEPS = {"cpu": 5, "cuda": 40}
_SCORING_COST = 0.6  # Of a validation page, in training pages.
_MARGIN = 0.97  # For the last checkpoint.
_CHECKS, _FEWEST_BETWEEN_CHECKS = 20, 10
_TOLERANCE = 0.05  # A plan that is off by less stands.


class Budget:
    """`minutes` for the steps, for what is `spent` already, and for one validation."""

    def __init__(self, runner: Runner, minutes: float, spent: Stopwatch) -> None:
        self.runner, self.seconds, self.spent = runner, _MARGIN * 60 * minutes, spent
        self._checked: tuple[int, float] | None = None

    def first_plan(self) -> int:
        return self._steps_left(_time_a_step(self.runner))

    def revised_plan(self, done: int, planned: int) -> int | None:
        """The run's steps at its recent pace, if that has left the plan. Asked before each step."""
        if self._checked is None:
            self._checked = done, self.spent.read()
        step, then = self._checked
        if done - step < max(_FEWEST_BETWEEN_CHECKS, planned // _CHECKS):
            return None
        self._checked = done, self.spent.read()
        steps = done + self._steps_left((self._checked[1] - then) / (done - step))
        return steps if abs(steps - planned) > _TOLERANCE * planned else None

    def _steps_left(self, seconds_a_step: float) -> int:
        runner = self.runner
        scored = len(runner.val_dataloader.sampler) if runner.val_loop else 0
        steps = (self.seconds - self.spent.read()) / seconds_a_step
        steps -= _SCORING_COST * scored / runner.train_dataloader.batch_size
        (fewest,) = largest_on_any_rank([-max(1, int(steps))])
        return -fewest


def _time_a_step(runner: Runner) -> float:
    """Trains for a few steps and undoes them, so that the run equals one given the step count."""
    model, wrapper = runner.model, runner.optim_wrapper
    weights = {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}
    optimiser_state = deepcopy(wrapper.state_dict())
    model.train()
    ends = []
    steps = _WARM_UP_STEPS + _TIMED_STEPS.get(get_device(), _TIMED_STEPS["cpu"])
    for batch in islice(runner.train_dataloader, steps):
        model.train_step(batch, optim_wrapper=wrapper)["loss"].item()
        ends.append(perf_counter())
    model.load_state_dict(weights)
    wrapper.load_state_dict(optimiser_state)
    wrapper.zero_grad()
    # The median, which a suspension does not move.
    return median(end - start for start, end in pairwise(ends[_WARM_UP_STEPS - 1 :]))
