"""What makes a training step on a CPU faster, and leaves its result as it is."""

import ctypes
import platform

from mmengine.device import get_device
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmselfdoc.models.winograd_conv import use_winograd
from mmselfdoc.registry import HOOKS

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_KEPT_BYTES = 2**30


@HOOKS.register_module()
class CPUSpeedHook(Hook):
    """Winograd convolutions.

    Args:
        spend_memory: also keep their transforms for the backward pass, and freed memory for the
            next step.
    """

    def __init__(self, spend_memory: bool = True) -> None:
        self.spend_memory = spend_memory

    def before_run(self, runner: Runner) -> None:
        if get_device() != "cpu":
            return
        use_winograd(runner.model, keep_transforms=self.spend_memory)
        if self.spend_memory and platform.libc_ver()[0] == "glibc":
            # Or else each large tensor goes back to the system, which zeroes it for the next step.
            for setting in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
                ctypes.CDLL(None).mallopt(setting, _KEPT_BYTES)
