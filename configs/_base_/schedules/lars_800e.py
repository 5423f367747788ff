"""The paper's pre-training. As in the authors' runs, LARS excludes no parameter."""

_base_ = ["../default_runtime.py"]

train_cfg = dict(type="PageTrainLoop", max_epochs=800)
optim_wrapper = dict(
    type="AutocastOptimWrapper",
    constructor="GroupedOptimWrapperConstructor",
    optimizer=dict(type="ForeachLARS", lr=0.2, momentum=0.9, weight_decay=5e-4, eta=0.001),
)
param_scheduler = [dict(type="ShapedLR", by_epoch=False)]
auto_scale_lr = dict(enable=True, base_batch_size=8)

env_cfg = dict(cudnn_benchmark=True)
default_hooks = dict(
    checkpoint=dict(result="pretrained.pth"),
    momentum=dict(type="MomentumUpdateHook"),
)
del _base_.default_hooks.cpu_speed  # It gains a ResNet-50 little, unless it may spend memory.
