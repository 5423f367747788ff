"""Hooks of the training loop."""

from mmselfdoc.engine.hooks.checkpoint import RunCheckpointHook
from mmselfdoc.engine.hooks.compiling import CompileHook
from mmselfdoc.engine.hooks.cpu_speed import CPUSpeedHook
from mmselfdoc.engine.hooks.health import TrainingHealthHook
from mmselfdoc.engine.hooks.input_statistics import InputStatisticsHook
from mmselfdoc.engine.hooks.knn_monitor import KNNMonitorHook
from mmselfdoc.engine.hooks.momentum import MomentumUpdateHook
from mmselfdoc.engine.hooks.progress import ProgressHook
from mmselfdoc.engine.hooks.refinement import BoxRefinementHook
from mmselfdoc.engine.hooks.resume import ResumeHook

__all__ = [
    "BoxRefinementHook",
    "CPUSpeedHook",
    "CompileHook",
    "InputStatisticsHook",
    "KNNMonitorHook",
    "MomentumUpdateHook",
    "ProgressHook",
    "ResumeHook",
    "RunCheckpointHook",
    "TrainingHealthHook",
]
