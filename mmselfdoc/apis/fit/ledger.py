"""What `fit` has done and how long it took, kept so that it can resume at any stage."""

import json
import math
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any

from mmengine.dist import is_main_process

from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.stopwatch import Stopwatch

LEDGER_NAME = "fit.json"


class Ledger:
    """`shares` divides the budget of `minutes` between the stages. None is no budget."""

    def __init__(
        self,
        folder: Path,
        inputs: dict[str, str],
        shares: dict[str, float],
        minutes: float | None,
        clock: Stopwatch,
    ) -> None:
        self.file, self.shares, self.minutes, self.clock = (
            folder / LEDGER_NAME,
            shares,
            minutes,
            clock,
        )
        fresh: dict[str, Any] = {"inputs": inputs, "seconds": 0.0, "stages": {}}
        self.record: dict[str, Any] = (
            json.loads(self.file.read_text()) if self.file.exists() else fresh
        )
        if changed := [name for name in inputs if inputs[name] != self.record["inputs"].get(name)]:
            raise UserError(f"Cannot resume: the {changed[0]} have changed. Pass --overwrite.")
        self.earlier_seconds = self.record["seconds"]

    @property
    def stages(self) -> dict[str, dict[str, Any]]:
        return self.record["stages"]

    def came_before(self, stage: str, other: str) -> bool:
        """Whether `stage` has ended, and `other` had not by then."""
        return stage in takewhile(other.__ne__, self.stages)

    def minutes_spent(self) -> float:
        return (self.earlier_seconds + self.clock.read()) / 60

    def minutes_for(self, stage: str) -> float | None:
        """The stage's share of what is left, so that time saved or lost carries over."""
        if self.minutes is None:
            return None
        waiting = sum(share for name, share in self.shares.items() if name not in self.stages)
        return max((self.minutes - self.minutes_spent()) * self.shares[stage] / waiting, 1e-3)

    def timer(self, stage: str) -> Callable[[], bool]:
        """Tells whether the stage, which begins now, still has time."""
        deadline = self.minutes_spent() + (self.minutes_for(stage) or math.inf)
        return lambda: self.minutes_spent() < deadline

    def once(self, stage: str, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """What the stage returned, now or in an earlier run."""
        if stage not in self.stages:
            start = self.minutes_spent()
            try:
                self.stages[stage] = work() | {"minutes": round(self.minutes_spent() - start, 2)}
            finally:
                self.record["seconds"] = 60 * self.minutes_spent()
                if is_main_process():
                    write_text(self.file, json.dumps(self.record, indent=1))
        return self.stages[stage]
