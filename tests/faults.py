"""Hooks that make a run go wrong at a chosen step. Import this in a config's `custom_imports`."""

import os
import signal

import torch
from mmengine.hooks import Hook

from mmselfdoc.pages import loader
from mmselfdoc.registry import HOOKS
from tests.pages.faulty_decoders import crash_on_cursed_pages


@HOOKS.register_module()
class SignalHook(Hook):
    def __init__(self, step, name="SIGTERM", whole_group=False):
        self.step, self.signal, self.whole_group = step, getattr(signal, name), whole_group

    def before_train_iter(self, runner, batch_idx, data_batch=None):
        if runner.iter + 1 == self.step and runner.rank == runner.world_size - 1:
            os.kill(0 if self.whole_group else os.getpid(), self.signal)


@HOOKS.register_module()
class PoisonHook(Hook):
    def __init__(self, step):
        self.step = step

    def before_train_iter(self, runner, batch_idx, data_batch=None):
        if runner.iter + 1 == self.step:
            runner.model.head.conv.bias.data.fill_(float("nan"))


@HOOKS.register_module()
class CursedDecoderHook(Hook):
    def before_run(self, runner):
        loader._decode_resized = crash_on_cursed_pages


@HOOKS.register_module(force=True)
class RankWeightsHook(Hook):
    """Each rank saves its own parameters."""

    def after_train(self, runner):
        parameters = {name: p.detach() for name, p in runner.model.named_parameters()}
        torch.save({"state_dict": parameters}, f"{runner.work_dir}/rank_{runner.rank}.pth")
