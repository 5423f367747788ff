"""A detector as a checkpoint and a config that need MMDetection alone."""

from pprint import pformat
from typing import Any

from mmselfdoc.checkpoints.model_file import ModelFile

_STOCK_TYPES = {
    "ClassMapRoIHead": "StandardRoIHead",
    "NearMissSampler": "RandomSampler",
    "OutlineMaskHead": "FCNMaskHead",
    "SampledRPNHead": "RPNHead",
}
_OWN_TENSORS = ("roi_head.class_map.", "roi_head.usual_agreement")
_PACK = dict(
    type="PackDetInputs", meta_keys=("img_id", "img_path", "ori_shape", "img_shape", "scale_factor")
)


def mmdet_checkpoint(file: ModelFile) -> dict[str, Any]:
    tensors = {k: v for k, v in file.tensors.items() if not k.startswith(_OWN_TENSORS)}
    return {"state_dict": tensors, "meta": {"dataset_meta": {"classes": file.classes}}}


def mmdet_config(config: dict[str, Any], classes: tuple[str, ...]) -> str:
    """The text of a config for `DetInferencer` and `init_detector`, from a model file's."""
    model, pipeline = stock_model(config["model"]), config["pipeline"]
    if pipeline[0]["type"] == "LoadPage":
        height, width = pipeline[0]["size"]
        resize = dict(type="Resize", scale=(width, height), keep_ratio=False, interpolation="area")
        pipeline = [dict(type="LoadImageFromFile"), resize, *pipeline[1:-1], _PACK]
        # mmdet reads BGR where `LoadPage` gives RGB.
        preprocessor = model["data_preprocessor"]
        swapped = preprocessor.pop("rgb_to_bgr", False) or preprocessor.get("bgr_to_rgb", False)
        preprocessor["bgr_to_rgb"] = not swapped
    dataset = dict(
        type="CocoDataset", metainfo=dict(classes=classes), test_mode=True, pipeline=pipeline
    )
    settings = dict(
        default_scope="mmdet",
        model=model,
        test_dataloader=dict(batch_size=1, dataset=dataset),
        visualizer=dict(type="DetLocalVisualizer", name="visualizer"),
    )
    text = "".join(f"{k} = {pformat(v, sort_dicts=False)}\n" for k, v in settings.items())
    # mmengine fills in "{{ ... }}" before it parses a config, inside class names too.
    return text.replace("{{", r"\x7b\x7b").encode("ascii", "backslashreplace").decode()


def stock_model(node: Any) -> Any:
    """Puts mmdet's own components, which take the same weights, in the place of ours."""
    if isinstance(node, list | tuple):
        return type(node)(map(stock_model, node))
    if not isinstance(node, dict):
        return node
    stock = {key: stock_model(value) for key, value in node.items()}
    for head in ("bbox", "mask"):
        extractor = stock.get(f"{head}_roi_extractor") or {}
        if isinstance(extractor, dict) and extractor.get("type") == "PyramidRoIExtractor":
            heads = stock[f"{head}_head"]
            first = heads[0] if isinstance(heads, list) else heads
            layer = dict(
                type="RoIAlign",
                output_size=extractor.pop("output_size"),
                sampling_ratio=extractor.pop("sampling_ratio", 2),
            )
            channels = first.get("in_channels", 256)
            extractor.update(type="SingleRoIExtractor", roi_layer=layer, out_channels=channels)
    if stock.get("type") == "NearMissSampler":
        stock = {key: value for key, value in stock.items() if key not in ("copies", "error")}
    if stock.get("type") in _STOCK_TYPES:
        stock["type"] = _STOCK_TYPES[stock["type"]]
    return stock
