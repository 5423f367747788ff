"""The ONNX graph against mmdet itself, and the detectors that only mmdet can run."""

import numpy as np
import onnx
import pytest
import torch
from onnx.reference import ReferenceEvaluator

from mmselfdoc import LayoutDetector
from mmselfdoc.apis.config import load_config
from mmselfdoc.apis.export import export
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.core.errors import UserError
from mmselfdoc.inference.graph.layers import Layers
from mmselfdoc.inference.graph.support import unsupported_setting
from mmselfdoc.inference.graph.winograd import use_winograd
from mmselfdoc.inference.loading import load_network
from mmselfdoc.inference.onnx_network import OnnxNetwork
from mmselfdoc.inference.plain_checkpoint import read_plain_checkpoint
from mmselfdoc.inference.torch_network import TorchNetwork
from tests import tiny
from tests.inference.models import assert_same_regions, untrained

STOCK_PIPELINE = [
    dict(type="LoadImageFromFile"),
    dict(type="Resize", scale=(160, 128), keep_ratio=True),
    dict(type="LoadAnnotations", with_bbox=True),
    dict(type="PackDetInputs"),
]


def assert_graph_is_mmdet(model, images):
    network = load_network(model, 0, "cpu")
    assert isinstance(network, OnnxNetwork)
    for ours, mmdet in zip(network(images), TorchNetwork(model, 0, "cpu")(images), strict=True):
        assert_same_regions(ours, mmdet)


def test_the_graph_gives_mmdet_s_regions_on_pages_of_several_sizes(detector, onnx_file, images):
    # Along a clean line of text proposals tie exactly, and NMS may keep either.
    rng = np.random.default_rng(0)
    images = [image - np.minimum(image, rng.integers(0, 16, image.shape, "u1")) for image in images]
    assert_graph_is_mmdet(detector, images)
    assert load_network(onnx_file, 0, None)(images) == load_network(detector, 0, "cpu")(images)


@pytest.mark.parametrize(
    "settings",
    [
        {
            "model.backbone.depth": 50,
            "model.neck.in_channels": [32, 64, 128, 256],
            "model.rpn_head.anchor_generator.scales": [2, 8],
            "model.roi_head.bbox_head.reg_class_agnostic": False,
            "model.roi_head.bbox_roi_extractor.finest_scale": 8,
            "model.roi_head.mask_head.class_agnostic": True,
            "model.roi_head.mask_head.num_convs": 2,
        },
        {"model.type": "FasterRCNN", "model.roi_head.mask_head": None},
    ],
)
def test_the_graph_follows_the_settings(settings, detector, images, tmp_path):
    assert_graph_is_mmdet(untrained(detector, tmp_path / "a.pth", settings), images[:1])


def test_winograd_s_convolutions_change_no_region(detector, images, tmp_path):
    wide = {
        "pipeline.0.size": (224, 224),  # Tiles of 4 at strides 4 and 8, and of 2 at stride 16.
        "model.neck.out_channels": 64,
        "model.rpn_head.in_channels": 64,
        "model.roi_head.bbox_head.in_channels": 64,
        "model.roi_head.mask_head.in_channels": 64,
    }
    model = untrained(detector, tmp_path / "a.pth", wide)
    assert_graph_is_mmdet(model, images[:1])
    graph = onnx.load(export(model, "onnx", tmp_path / "a.onnx")[0])
    before = sum(node.op_type == "Conv" for node in graph.graph.node)
    use_winograd(graph)
    assert before - sum(node.op_type == "Conv" for node in graph.graph.node) == 6


@pytest.mark.parametrize("size", [(25, 27), (13, 11)])
def test_winograd_s_tiles_need_not_divide_the_map(size):
    x, weight, bias = torch.randn(1, 64, *size), torch.randn(5, 64, 3, 3), torch.randn(5)
    inputs = [onnx.helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, x.shape)]
    model = onnx.helper.make_model(onnx.helper.make_graph([], "conv", inputs, []))
    g = Layers(model.graph, {"conv.weight": weight.numpy(), "conv.bias": bias.numpy()})
    output = g.conv(g.Identity("x"), "conv")
    use_winograd(model)
    assert "Conv" not in {node.op_type for node in model.graph.node}
    (found,) = ReferenceEvaluator(model).run([output], {"x": x.numpy()})
    np.testing.assert_allclose(found, torch.conv2d(x, weight, bias, padding=1), atol=0.01)


@pytest.mark.parametrize("preset", ["cpu", "gpu", "paper", "demo"])
def test_every_preset_has_a_graph(preset, detector):
    config = load_config(tiny.ROOT / "configs" / "presets" / f"{preset}_finetune.py", {})
    stored = ModelFile.read(detector).config()
    stored.model = config.model.to_dict()
    del stored.model.backbone["init_cfg"]
    assert unsupported_setting(stored) is None


@pytest.mark.parametrize("load", [load_network, TorchNetwork])
def test_a_dense_page_is_not_cut_to_mmdet_s_100_regions(load, detector, images, tmp_path):
    limits = {"model.test_cfg.rcnn.max_per_img": 100, "model.test_cfg.rpn.nms_pre": 500}
    (regions,) = load(untrained(detector, tmp_path / "a.pth", limits), 0, "cpu")(images[:1])
    assert len(regions) == 300


@pytest.mark.parametrize("load", [load_network, TorchNetwork])
def test_a_page_may_have_no_region(load, detector, images):
    assert load(detector, 1, "cpu")(images[:1]) == [[]]


def cascade(model):
    head = model.roi_head
    return {
        "model.type": "CascadeRCNN",
        "model.train_cfg": None,
        "model.roi_head.type": "CascadeRoIHead",
        "model.roi_head.num_stages": 2,
        "model.roi_head.stage_loss_weights": [1, 1],
        "model.roi_head.bbox_head": [head.bbox_head] * 2,
        "model.roi_head.mask_head.type": "FCNMaskHead",
    }


def retinanet(model):
    head = dict(type="RetinaHead", in_channels=16, feat_channels=8, stacked_convs=1)
    head |= dict(num_classes=model.roi_head.bbox_head.num_classes)
    parts = {name: model[name] for name in ("backbone", "neck", "data_preprocessor")}
    limits = dict(model.test_cfg.rcnn, nms_pre=20)
    detector = dict(type="RetinaNet", bbox_head=head, test_cfg=limits, **parts)
    return {"model": dict(detector, _delete_=True), "pipeline": STOCK_PIPELINE}


@pytest.mark.parametrize("settings", [cascade, retinanet])
def test_other_detectors_predict_alike_alone_and_in_a_batch(settings, detector, images, tmp_path):
    model = ModelFile.read(detector).config().model
    file = untrained(detector, tmp_path / "a.pth", settings(model))
    together = TorchNetwork(file, 0, "cpu")(images)
    for layout, regions in zip(LayoutDetector(file, 0, "cpu")(images), together, strict=True):
        assert_same_regions(layout.regions, regions)
        assert any(region.polygons for region in regions) == (settings is cascade)
    with pytest.raises(UserError, match="ONNX export covers"):
        export(file, "onnx", tmp_path / "a.onnx")


def test_an_unknown_setting_is_left_to_mmdet(detector, tmp_path):
    file = untrained(detector, tmp_path / "a.pth", {"model.neck.add_extra_convs": "on_output"})
    assert isinstance(load_network(file, 0, "cpu"), TorchNetwork)


def test_the_plain_reader_reads_what_torch_does_or_nothing(tmp_path):
    tensor = torch.arange(24.0).reshape(2, 3, 4)
    torch.save({"a": tensor[1], "n": torch.tensor(3), "b": ("é", 1.5)}, file := tmp_path / "a.pth")
    content = read_plain_checkpoint(file)
    np.testing.assert_array_equal(content["a"], tensor[1])
    assert (content["n"], content["b"]) == (3, ("é", 1.5))
    for other in (tensor.permute(2, 1, 0), tensor.half(), range(3)):
        torch.save({"a": other}, file)
        assert read_plain_checkpoint(file) is None
