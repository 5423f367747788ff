import subprocess
import sys
from copy import deepcopy
from importlib import import_module

import numpy as np
import pytest
import torch
import torchvision

import mmselfdoc.models  # noqa: F401

# isort: split
import mmcv
import mmcv.ops
from mmdet.structures.mask import BitmapMasks
from mmengine import Config
from mmengine.logging import HistoryBuffer
from mmengine.runner import CheckpointLoader

from mmselfdoc.core.errors import UserError
from mmselfdoc.upstream import mmcv_gate, multimodal
from mmselfdoc.upstream.channels_last import to_channels_last
from mmselfdoc.upstream.compiled_ops import uses_compiled_ops


def test_nms():
    boxes = torch.tensor([[0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30.0]])
    _, kept = mmcv.ops.nms(boxes, torch.tensor([0.5, 0.9, 0.7]), 0.5)
    assert kept.tolist() == [1, 2]


def test_roi_align_also_serves_mask_targets():
    features, rois = torch.rand(1, 2, 8, 8), torch.tensor([[0, 1, 1, 6, 7.0]])
    expected = torchvision.ops.roi_align(features, rois, 3, aligned=True)
    torch.testing.assert_close(mmcv.ops.RoIAlign(3)(features, rois), expected)
    left_half = BitmapMasks([np.repeat([[1] * 4 + [0] * 4], 8, axis=0)], 8, 8)
    cropped = left_half.crop_and_resize(np.array([[0, 0, 8, 8.0]], "f4"), (2, 2), np.array([0]))
    assert cropped.masks.tolist() == [[[1, 0], [1, 0]]]


@pytest.mark.skipif(uses_compiled_ops(), reason="every op is there")
def test_another_op_is_named():
    with pytest.raises(UserError, match="softnms needs compiled mmcv"):
        mmcv.ops.soft_nms(torch.ones(1, 4), torch.ones(1))


@pytest.mark.parametrize(
    ("base", "model"),
    [
        ("mmdet::_base_/models/faster-rcnn_r50_fpn.py", "FasterRCNN"),
        ("mmpretrain::_base_/models/resnet18.py", "ImageClassifier"),
        ("mmselfdoc::selfdocseg_r50_doclaynet.py", "MaskPoolingBYOL"),
    ],
)
def test_a_package_s_config_is_a_base(base, model, tmp_path):
    (tmp_path / "child.py").write_text(f"_base_ = [{base!r}]")
    assert Config.fromfile(tmp_path / "child.py").model.type == model


def test_a_stock_checkpoint_s_history_loads(tmp_path):
    torch.save({"loss": HistoryBuffer([1.0, 3.0], [1, 1]), "n": np.float64(2)}, tmp_path / "a.pth")
    loaded = CheckpointLoader.load_checkpoint(str(tmp_path / "a.pth"))
    assert loaded["loss"].statistics("mean") == loaded["n"] == 2


def test_that_allowance_looks_up_nothing_else(tmp_path):
    class LookUp:
        def __reduce__(self):
            return getattr, (HistoryBuffer, "__init__")

    torch.save(LookUp(), tmp_path / "a.pth")
    with pytest.raises(ValueError, match="may not look up"):
        torch.load(tmp_path / "a.pth", weights_only=True)


def test_a_negative_hue_shift():
    green = np.array([[[0, 255, 0]]], np.uint8)
    np.testing.assert_allclose(mmcv.adjust_hue(green, -1 / 3), [[[0, 0, 255]]], atol=8)


def test_mmdet_imports_beside_mmcv_2_2(monkeypatch):
    monkeypatch.setattr(mmcv, "__version__", "2.2.0")
    monkeypatch.delitem(sys.modules, "mmdet")
    with pytest.raises(AssertionError, match="incompatible"):
        import_module("mmdet")
    mmcv_gate.apply()
    assert "mmdet" in sys.modules
    assert mmcv.__version__ == "2.2.0"


@pytest.mark.parametrize(("transformers", "stays_on"), [("4.40.0", True), ("5.1.0", False)])
def test_multimodal_models_are_off_beside_transformers_5(transformers, stays_on, monkeypatch):
    dependency = import_module("mmpretrain.utils.dependency")
    monkeypatch.setattr(dependency, "WITH_MULTIMODAL", True)
    monkeypatch.setattr(multimodal, "version", lambda name: transformers)
    multimodal.apply()
    assert dependency.WITH_MULTIMODAL is stays_on


def test_importing_a_data_set_applies_the_fixes():
    """That is all a spawned loader worker does."""
    code = "from mmselfdoc.datasets.transforms.loading import LoadPage"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_focal_loss_that_mmdet_takes_on_a_gpu_equals_the_one_on_a_cpu():
    from mmdet.models.losses import focal_loss

    if uses_compiled_ops():
        pytest.skip("the compiled op needs a GPU")
    logits, labels = torch.randn(6, 3), torch.tensor([0, 1, 2, 3, 3, 0])
    on_a_cpu = focal_loss.FocalLoss()(logits, labels)
    torch.testing.assert_close(focal_loss.sigmoid_focal_loss(logits, labels), on_a_cpu)


@pytest.mark.parametrize("channels", [4, 8, 12, 16])
def test_a_narrow_shortcut_trains_in_channels_last(channels):
    torch.manual_seed(0)
    plain = torch.nn.Sequential(
        torch.nn.Conv2d(3, channels, 3), torch.nn.Conv2d(channels, 2 * channels, 1, stride=2)
    )
    fast = to_channels_last(deepcopy(plain))
    assert fast[0].weight.is_contiguous(memory_format=torch.channels_last)
    for side in (58, 34, 30):
        pages = torch.randn(4, 3, side, side)
        for model in (plain, fast):
            model(pages).square().mean().backward()
    for ours, expected in zip(fast.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, expected.grad)


def test_looking_for_compiled_ops_needs_no_removed_function():
    from mmcv.utils.ext_loader import check_ops_exist
    from mmengine.utils.dl_utils import mmcv_full_available

    assert mmcv_full_available() is check_ops_exist() is uses_compiled_ops()
