"""Mask R-CNN with ResNet-18, and with a neck and heads that cost less than the backbone."""

_base_ = ["gpu_finetune.py"]

input_size = (512, 384)
model = dict(
    backbone=dict(depth=18, frozen_stages=1),
    neck=dict(out_channels=64),
    rpn_head=dict(
        in_channels=64,
        feat_channels=64,
        anchor_generator=dict(scales=[4], ratios=[0.03, 0.08, 0.2, 0.5, 1.2]),
    ),
    roi_head=dict(
        bbox_head=dict(in_channels=64, fc_out_channels=512, reg_class_agnostic=True),
        mask_roi_extractor=dict(output_size=7),
        mask_head=dict(num_convs=1, in_channels=64, conv_out_channels=32, roi_feat_size=7),
    ),
    train_cfg=dict(rpn_proposal=dict(nms_pre=300, max_per_img=300), rcnn=dict(mask_size=14)),
    test_cfg=dict(rpn=dict(nms_pre=500, max_per_img=500)),
)

train_cfg = dict(max_iters=1500)
optim_wrapper = dict(optimizer=dict(lr=4e-4))
default_hooks = dict(logger=dict(interval=10))

# New heads want a higher rate than those that have trained on generated pages.
plain = dict(optim_wrapper=dict(optimizer=dict(lr=1e-3)))
