"""Mask R-CNN with ResNet-50."""

_base_ = [
    "../_base_/models/mask-rcnn_r50_fpn.py",
    "../_base_/datasets/labels_finetune.py",
    "../_base_/schedules/sgd_300k.py",
]

input_size = (1024, 768)

train_cfg = dict(max_iters=10_000, val_interval=None)
optim_wrapper = dict(
    optimizer=dict(_delete_=True, type="AdamW", lr=1e-4, weight_decay=0.05, fused=True),
    clip_grad=dict(max_norm=10),
)
param_scheduler = [dict(type="ShapedLR", by_epoch=False, warmup=0.05)]
auto_scale_lr = dict(power=0.5)

# Our own recipe.
model = dict(
    roi_head=dict(
        type="ClassMapRoIHead",
        bbox_head=dict(reg_decoded_bbox=True, loss_bbox=dict(type="GIoULoss", loss_weight=10.0)),
    ),
    train_cfg=dict(rcnn=dict(sampler=dict(type="NearMissSampler", pos_fraction=0.4))),
    test_cfg=dict(rcnn=dict(max_per_img=300)),
)
default_hooks = dict(box_refinement=dict(type="BoxRefinementHook"))
train_dataloader = dict(
    dataset=dict(
        balance=1.0,
        pipeline=[
            dict(type="LoadPage", size=input_size),
            dict(type="RestackPage"),
            dict(type="LoadRegions"),
            dict(type="WarpPage"),
            dict(type="JitterPage", scale=(0.65, 1.3), shift=0.1),
            dict(type="VaryInk"),
            dict(type="PackDetInputs"),
        ],
    )
)
generated = dict(share=0.45, scale=0.75, rate=2.5, most_labelled=100)

# What `--plain` merges in, which undoes the recipe.
plain = dict(
    model=dict(
        roi_head=dict(
            type="StandardRoIHead",
            bbox_head=dict(reg_decoded_bbox=False, loss_bbox=dict(type="L1Loss", loss_weight=1.0)),
        ),
        train_cfg=dict(rcnn=dict(sampler=dict(type="RandomSampler", pos_fraction=0.25))),
    ),
    default_hooks=dict(box_refinement=None),
    train_dataloader=dict(
        dataset=dict(balance=0, pipeline=_base_.train_dataloader.dataset.pipeline)
    ),
    generated=None,
)
