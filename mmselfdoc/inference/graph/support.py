"""Which detectors the graph reproduces. A setting that is not listed here rules a model out."""

from collections.abc import Callable
from typing import Any

# A dict of rules, the allowed values, or a test. A setting that is left out counts as None.
Rule = dict[str, Any] | tuple[Any, ...] | Callable[[Any], bool]


def unsupported_setting(config: dict[str, Any]) -> str | None:
    """The first setting of a model file's config that the graph would not honour."""
    steps = config["pipeline"]
    if [step["type"] for step in steps] != ["LoadPage", "PackDetInputs"]:
        return "a pipeline other than LoadPage and PackDetInputs"
    rules = _DETECTOR
    if config["model"].get("roi_head", {}).get("mask_head"):
        rules = rules | {"roi_head": _ROI_HEAD | _MASK_BRANCH}
    return _breach(config["model"], rules, "model") or _breach(steps[0], _LOAD_PAGE, "pipeline")


def _breach(value: Any, rule: Rule, name: str) -> str | None:
    if isinstance(rule, dict) and isinstance(value, dict):
        rules = rule | {"_scope_": (None, "mmdet")}
        keys = dict.fromkeys([*rules, *value])
        breaches = (_breach(value.get(k), rules.get(k, (None,)), f"{name}.{k}") for k in keys)
        return next(filter(None, breaches), None)
    value = list(value) if isinstance(value, tuple) else value
    is_kept = value in rule if isinstance(rule, tuple) else callable(rule) and rule(value)
    return None if is_kept else f"{name}={'{...}' if isinstance(value, dict) else repr(value)}"


def _anything(value: Any) -> bool:
    """For what only training reads, and what the shapes of the weights show."""
    return True


def _number(value: Any) -> bool:
    return isinstance(value, int | float) and value >= 0


def _count(value: Any) -> bool:
    return isinstance(value, int) and value > 0


def _numbers(value: Any) -> bool:
    return isinstance(value, list) and all(map(_number, value))


def _optional(test: Callable[[Any], bool]) -> Rule:
    return lambda value: value is None or test(value)


def _free(*names: str) -> dict[str, Rule]:
    return dict.fromkeys(names, _anything)


def _page_size(value: Any) -> bool:
    return _numbers(value) and len(value) == 2 and all(_count(n) and n % 32 == 0 for n in value)


_OFF = (None, False)
_LOAD_PAGE = dict(type=("LoadPage",), size=_page_size)
_NMS = dict(type=("nms",), iou_threshold=_number)
_CODER = dict(type=("DeltaXYWHBBoxCoder",), target_means=_numbers, target_stds=_numbers)
_EXTRACTOR = dict(
    type=("PyramidRoIExtractor",),
    featmap_strides=([4, 8, 16, 32],),
    output_size=_count,
    sampling_ratio=_optional(_count),
    finest_scale=_optional(_number),
)
_ROI_HEAD = dict(
    type=("StandardRoIHead", "ClassMapRoIHead"),
    bbox_roi_extractor=_EXTRACTOR,
    bbox_head=dict(
        type=("Shared2FCBBoxHead",),
        num_classes=_count,
        bbox_coder=_CODER,
        loss_cls=dict(type=("CrossEntropyLoss",), use_sigmoid=_OFF)
        | _free("loss_weight", "class_weight"),
        **_free("in_channels", "fc_out_channels", "roi_feat_size", "reg_class_agnostic"),
        **_free("loss_bbox", "reg_decoded_bbox"),
    ),
    **_free("mask_roi_extractor"),
)
_MASK_BRANCH = dict(
    mask_roi_extractor=_EXTRACTOR,
    mask_head=dict(
        type=("OutlineMaskHead", "FCNMaskHead"),
        num_classes=_count,
        **_free("num_convs", "in_channels", "conv_out_channels", "roi_feat_size"),
        **_free("class_agnostic", "loss_mask"),
    ),
)
_DETECTOR: dict[str, Rule] = dict(
    type=("MaskRCNN", "FasterRCNN"),
    data_preprocessor=dict(
        type=("DetDataPreprocessor",),
        mean=_numbers,
        std=_numbers,
        bgr_to_rgb=_OFF,
        pad_size_divisor=(None, 1, 32),
        **_free("pad_mask", "non_blocking", "batch_augments"),
    ),
    backbone=dict(
        type=("ResNet",),
        style=(None, "pytorch"),
        num_stages=(None, 4),
        out_indices=(None, [0, 1, 2, 3]),
        norm_cfg=dict(type=("BN", "SyncBN"), requires_grad=_anything),
        **_free("depth", "base_channels", "stem_channels", "frozen_stages", "norm_eval"),
        **_free("with_cp", "zero_init_residual"),
    ),
    neck=dict(type=("FPN",), num_outs=(5,), **_free("in_channels", "out_channels")),
    rpn_head=dict(
        type=("SampledRPNHead", "RPNHead"),
        anchor_generator=dict(
            type=("AnchorGenerator",),
            strides=([4, 8, 16, 32, 64],),
            scales=_numbers,
            ratios=_numbers,
        ),
        bbox_coder=_CODER,
        loss_cls=dict(use_sigmoid=(True,), **_free("type", "loss_weight")),
        **_free("in_channels", "feat_channels", "loss_bbox", "reg_decoded_bbox"),
    ),
    roi_head=_ROI_HEAD,
    train_cfg=_anything,
    test_cfg=dict(
        rpn=dict(nms=_NMS, nms_pre=_count, max_per_img=_count, min_bbox_size=_number),
        rcnn=dict(
            nms=_NMS, score_thr=_number, max_per_img=_count, mask_thr_binary=_optional(_number)
        ),
    ),
)
