"""`torch.compile` for the parts whose shapes are fixed."""

from typing import Any

from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmselfdoc.registry import HOOKS


@HOOKS.register_module()
class CompileHook(Hook):
    """Compiles each backbone in place, so the names of its weights stay.

    The heads see another number of objects at each step, and would compile again and again.
    `options` are those of `torch.compile`.
    """

    def __init__(self, **options: Any) -> None:
        self.options = {"dynamic": False} | options

    def before_run(self, runner: Runner) -> None:
        for name, module in runner.model.named_modules():
            if name.rpartition(".")[2] == "backbone":
                module.compile(**self.options)
