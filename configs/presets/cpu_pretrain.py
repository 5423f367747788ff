"""ResNet-18, continued from ImageNet weights."""

_base_ = ["gpu_pretrain.py"]

input_size = (512, 384)
model = dict(
    backbone=dict(depth=18),
    neck=dict(hid_channels=1024),
    predictor=dict(hid_channels=1024),
)

train_dataloader = dict(batch_size=2)
train_cfg = dict(max_iters=400)
auto_scale_lr = dict(base_batch_size=2)
default_hooks = dict(
    logger=dict(interval=5),
    cpu_speed=dict(type="CPUSpeedHook", spend_memory=False),
)
