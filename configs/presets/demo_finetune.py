"""The demo's fine-tuning. Its backbone is barely trained, so nothing is frozen."""

_base_ = ["cpu_finetune.py"]

input_size = (320, 256)
model = dict(
    backbone=dict(base_channels=32, frozen_stages=-1, norm_eval=False, init_cfg=None),
    neck=dict(out_channels=32),
    rpn_head=dict(in_channels=32, feat_channels=32),
    roi_head=dict(
        bbox_head=dict(in_channels=32, fc_out_channels=256),
        mask_head=dict(in_channels=32, conv_out_channels=16),
    ),
    train_cfg=dict(
        rpn_proposal=dict(nms_pre=150, max_per_img=150),
        rcnn=dict(sampler=dict(num=64, pos_fraction=0.5)),
    ),
)

# There are more pages than the run has time for, so none needs to be remade or repeated.
train_dataloader = _base_.plain.train_dataloader
generated = None
train_cfg = dict(max_iters=350)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
