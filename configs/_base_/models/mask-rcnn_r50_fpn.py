"""mmdet's Mask R-CNN, with the paper's settings for documents."""

_base_ = ["mmdet::_base_/models/mask-rcnn_r50_fpn.py"]

model = dict(
    # Pages arrive as RGB, and all of one size.
    data_preprocessor=dict(bgr_to_rgb=False, pad_mask=False, non_blocking=True),
    # A self-supervised backbone wants no frozen stage.
    backbone=dict(frozen_stages=-1, init_cfg=dict(type="Pretrained", checkpoint="imagenet")),
    # The paper does not say what its "64 anchors" are. These ratios are height over width.
    rpn_head=dict(
        type="SampledRPNHead",
        anchor_generator=dict(scales=[8], ratios=[0.03, 0.08, 0.2, 0.5, 1.0, 2.0]),
    ),
    roi_head=dict(
        bbox_roi_extractor=dict(
            _delete_=True, type="PyramidRoIExtractor", output_size=7, featmap_strides=[4, 8, 16, 32]
        ),
        mask_roi_extractor=dict(
            _delete_=True,
            type="PyramidRoIExtractor",
            output_size=14,
            featmap_strides=[4, 8, 16, 32],
        ),
        bbox_head=dict(num_classes=11),
        mask_head=dict(type="OutlineMaskHead", num_classes=11),
    ),
    # What lies in a crowd region is neither object nor background.
    train_cfg=dict(
        rpn=dict(assigner=dict(ignore_iof_thr=0.5)),
        rcnn=dict(assigner=dict(ignore_iof_thr=0.5), sampler=dict(num=128)),
    ),
    # The paper's score threshold of 0.6 is for showing results. It would cut mAP short.
    test_cfg=dict(rcnn=dict(score_thr=0.05, nms=dict(iou_threshold=0.4))),
)
