import json
import pickle

import cv2
import onnx
import pytest
import torch
import torchvision
import yaml
from torchvision.models._utils import IntermediateLayerGetter

from mmselfdoc.apis.export import export
from mmselfdoc.checkpoints.model_file import ModelFile, pack_model
from mmselfdoc.inference.torch_network import TorchNetwork
from tests import tiny
from tests.inference.models import with_header

# isort: split
from mmdet.apis import DetInferencer
from mmdet.models import ResNet

NAMES = ['<b>&"é', "{{ fileDirname }}", "=1+1", "it's\\", "'''"]


@pytest.fixture(scope="module", params=[18, 50])
def backbone(request, pretrained, tmp_path_factory):
    """A ResNet of the usual width, and a model file that holds it."""
    resnet = ResNet(request.param, norm_eval=False)
    resnet(torch.randn(2, 3, 64, 64))  # For BatchNorm statistics that matter.
    config, file = ModelFile.read(pretrained).config(), tmp_path_factory.mktemp("a") / "a.pth"
    config.model.backbone = dict(type="ResNet", depth=request.param)
    torch.save(pack_model(torch.nn.ModuleDict({"backbone": resnet}), config, ()), file)
    resnet.eval()
    return resnet, file


def assert_same_features(theirs, ours):
    page, stages = torch.randn(1, 3, 64, 64), {f"layer{n}": n for n in range(1, 5)}
    features = IntermediateLayerGetter(theirs, stages).eval()(page)
    torch.testing.assert_close(tuple(features.values()), ours(page))


def test_torchvision_loads_the_backbone_strictly(backbone, tmp_path):
    ours, file = backbone
    assert tiny.run("export", file, "--to", "torchvision", "--out", tmp_path / "a.pth") == 0
    theirs = torchvision.models.get_model(f"resnet{ours.depth}")
    theirs.fc = torch.nn.Identity()
    theirs.load_state_dict(torch.load(tmp_path / "a.pth", weights_only=True))
    assert_same_features(theirs, ours)


def test_timm_loads_the_backbone_strictly(backbone, tmp_path):
    timm, (ours, file) = pytest.importorskip("timm"), backbone
    (out,) = export(file, "timm", tmp_path / "a.safetensors")
    theirs = timm.create_model(f"resnet{ours.depth}", num_classes=0, checkpoint_path=out)
    assert_same_features(theirs, ours)


def test_detectron2_gets_its_names_and_config_lines(backbone, tmp_path):
    ours, file = backbone
    weights, config = export(file, "detectron2", tmp_path / "a.pkl")
    convs = {"stem.conv1": (ours.conv1, ours.bn1)}
    for stage in range(1, 5):
        for index, block in enumerate(getattr(ours, f"layer{stage}")):
            name = f"res{stage + 1}.{index}"
            for n in range(1, 3 if ours.depth == 18 else 4):
                convs[f"{name}.conv{n}"] = getattr(block, f"conv{n}"), getattr(block, f"bn{n}")
            if block.downsample:
                convs[f"{name}.shortcut"] = block.downsample
    expected = {f"{name}.weight": conv.weight for name, (conv, _) in convs.items()} | {
        f"{name}.norm.{part}": getattr(norm, part)
        for name, (_, norm) in convs.items()
        for part in ("weight", "bias", "running_mean", "running_var")
    }
    content = pickle.loads(weights.read_bytes())
    assert content["matching_heuristics"] and content["__author__"] != "Caffe2"
    torch.testing.assert_close({k: torch.tensor(v) for k, v in content["model"].items()}, expected)
    lines = yaml.safe_load(config.read_text())
    assert lines["INPUT"] == {"FORMAT": "RGB"}
    assert lines["MODEL"] == {
        "WEIGHTS": str(weights),
        "PIXEL_MEAN": [123.675, 116.28, 103.53],
        "PIXEL_STD": [58.395, 57.12, 57.375],
        "RESNETS": {
            "DEPTH": ours.depth,
            "STRIDE_IN_1X1": False,
            "RES2_OUT_CHANNELS": {18: 64, 50: 256}[ours.depth],
        },
    }


def test_mmdet_alone_finds_our_regions_under_the_user_s_names(detector, images, tmp_path):
    classes = (*NAMES, *ModelFile.read(detector).classes[len(NAMES) :])
    renamed = with_header(detector, tmp_path / "a.pth", classes=classes)
    checkpoint, config = export(renamed, "mmdet", tmp_path / "b.pth")
    stock = DetInferencer(str(config), str(checkpoint), "cpu", show_progress=False)
    assert not any(type(part).__module__.startswith("mmselfdoc") for part in stock.model.modules())
    assert stock.model.dataset_meta["classes"] == classes
    assert stock.cfg.test_dataloader.dataset.metainfo.classes == classes
    # Tinted, so that the order of the channels shows. Halving it is the same in both resizes.
    page = (images[0] * [1, 0.8, 0.5]).astype("uint8")
    cv2.imwrite(str(tmp_path / "a.png"), page[..., ::-1])
    (theirs,) = stock(str(tmp_path / "a.png"))["predictions"]
    assert torch.load(checkpoint)["state_dict"].keys() == stock.model.state_dict().keys()
    network = TorchNetwork(renamed, 0, "cpu")
    network.model.roi_head.usual_agreement.zero_()  # mmdet has no class map.
    (ours,) = network([page])
    assert [classes[label] for label in theirs["labels"]] == [region.label for region in ours] != []
    torch.testing.assert_close(theirs["bboxes"], [r.box for r in ours], atol=0.05, rtol=0)


def test_an_onnx_file_is_valid_and_describes_itself(detector, tmp_path):
    header = dict(classes=NAMES, threshold=0.4, refiner={"rules": {}})
    renamed = with_header(detector, tmp_path / "a.pth", **header)
    model = onnx.load(export(renamed, "onnx", tmp_path / "a.onnx")[0])
    onnx.checker.check_model(model, full_check=True)
    entries = {entry.key: json.loads(entry.value) for entry in model.metadata_props}
    assert {key: entries[key] for key in header} == header
    assert (entries["input_size"], entries["preprocessing"]["colours"]) == ([160, 128], "RGB")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("{pretrained} --to onnx --out a.onnx", "is no detector"),
        ("{pretrained} --to mmdet --out a.pth", "is no detector"),
        ("{detector} --to timm --out a.pth", "usual width"),
        ("{detector} --to detectron2 --out a.pth", "must end in .pkl"),
        ("{detector} --to mmdet --out earlier.pth", "earlier.py exists"),
        ("{detector} --to mmdet --out {detector} --overwrite", "the model itself"),
        ("missing.pth --to onnx --out a.onnx", "does not exist"),
    ],
)
def test_a_mistake_writes_nothing(
    command, cause, detector, pretrained, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "earlier.py").write_text("mine")
    words = [word.format(detector=detector, pretrained=pretrained) for word in command.split()]
    capsys.readouterr()
    assert tiny.run("export", *words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_overwrite_replaces_an_earlier_export(detector, onnx_file, tmp_path):
    (out := tmp_path / "a.onnx").write_text("earlier")
    assert tiny.run("export", detector, "--to", "onnx", "--out", out, "--overwrite") == 0
    assert out.read_bytes() == onnx_file.read_bytes()
