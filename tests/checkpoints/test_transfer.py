import pytest
import torch
import torchvision
from safetensors.torch import save_file

from mmselfdoc.apis.config import start_from
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.apis.train import train
from mmselfdoc.checkpoints import weights
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.checkpoints.resnet_shape import resnet_shape
from mmselfdoc.checkpoints.transfer import _old_rows
from mmselfdoc.core.errors import UserError
from mmselfdoc.registry import MODELS
from tests import tiny


@pytest.fixture
def cfg(doclaynet):
    return tiny.finetune_config(doclaynet, "unused")


@pytest.fixture
def backbone(pretrained):
    tensors = tiny.weights(pretrained).items()
    return {k.removeprefix("backbone."): v for k, v in tensors if k.startswith("backbone.")}


def initialised(cfg):
    model = MODELS.build(cfg.model)
    model.init_weights()
    return model


def assert_holds(model, backbone):
    for name, tensor in model.backbone.state_dict().items():
        assert "num_batches" in name or torch.equal(tensor, backbone[name]), name


@pytest.mark.parametrize("prefix", [{}, {"prefix": "backbone"}, {"prefix": "backbone."}])
def test_mmdet_s_usual_init_cfg(cfg, pretrained, backbone, prefix, capsys):
    resolve(cfg)
    cfg.model.backbone.init_cfg = dict(type="Pretrained", checkpoint=str(pretrained), **prefix)
    assert_holds(initialised(cfg), backbone)
    assert "100 of 100 tensors" in capsys.readouterr().out


@pytest.mark.parametrize("prefix", ["", "module.", "module.encoder_q.", "backbone.body."])
@pytest.mark.parametrize("wrap", [None, "state_dict", "model"])
def test_another_program_s_prefix_is_recognised(cfg, backbone, prefix, wrap, tmp_path):
    tensors = {f"target_net.{name}": torch.zeros_like(t) for name, t in backbone.items()}
    tensors |= {prefix + name: t for name, t in backbone.items() if "num_batches" not in name}
    tensors[f"{prefix}fc.weight"] = torch.ones(3, 64)
    torch.save({wrap: tensors} if wrap else tensors, tmp_path / "a.pth")
    start_from(cfg, tmp_path / "a.pth")
    resolve(cfg)
    assert_holds(initialised(cfg), backbone)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"layer4.1.bn2.bias": None}, r"99 of 100 tensors match, and layer4.1.bn2.bias is missing"),
        ({"conv1.weight": torch.ones(8, 1, 7, 7)}, r"conv1.weight has shape \[8, 1, 7, 7\]"),
        ({"layer1.2.conv1.weight": torch.ones(1)}, "deeper backbone"),
    ],
)
def test_a_backbone_that_does_not_fit_is_an_error(cfg, backbone, change, message, tmp_path):
    torch.save({k: v for k, v in (backbone | change).items() if v is not None}, tmp_path / "a.pth")
    cfg.model.backbone.init_cfg = dict(type="Pretrained", checkpoint=str(tmp_path / "a.pth"))
    resolve(cfg)
    with pytest.raises(UserError, match=message):
        initialised(cfg)


def test_a_detector_serves_as_a_backbone(cfg, detector):
    cfg.model.backbone.init_cfg = dict(type="Pretrained", checkpoint=str(detector))
    resolve(cfg)
    tensors = tiny.weights(detector)
    assert_holds(initialised(cfg), {k.removeprefix("backbone."): v for k, v in tensors.items()})


def test_a_class_finds_its_row_however_its_words_are_joined():
    old = ["page number", "side-note", "sidenote"]
    assert _old_rows(["Page-Number", "stamp", "side-note", "SideNote"], old) == {0: 0, 2: 1, 3: 2}


def test_a_detector_keeps_the_rows_of_classes_with_the_same_name(cfg, doclaynet, tmp_path):
    old = train(tiny.finetune_config(doclaynet, tmp_path)).model
    start_from(cfg, old)
    resolve(cfg, classes=["TITLE", "Figure", "list"])
    cfg.model.init_cfg.classes = ["TITLE", "stamp", "list"]
    new, before, classes = (
        initialised(cfg).state_dict(),
        tiny.weights(old),
        ModelFile.read(old).classes,
    )
    title, listed = classes.index("title"), classes.index("list")
    for layer, rows in {
        "bbox_head.fc_cls": 1,
        "bbox_head.fc_reg": 4,
        "mask_head.conv_logits": 1,
    }.items():
        now, then = (w[f"roi_head.{layer}.weight"].split(rows) for w in (new, before))
        assert torch.equal(now[0], then[title]) and torch.equal(now[2], then[listed])
        assert not any(torch.equal(now[1], block) for block in then)
    for name in ("roi_head.bbox_head.fc_cls.weight", "rpn_head.rpn_conv.weight"):
        assert torch.equal(new[name][-1], before[name][-1])


def test_without_init_finetune_starts_from_imagenet(doclaynet, backbone, tmp_path, monkeypatch):
    asked = []
    save_file(backbone, tmp_path / "model.safetensors")
    monkeypatch.setattr(weights, "cached_from_hub", lambda source: None)
    monkeypatch.setattr(
        weights,
        "hf_hub_download",
        lambda model, name: asked.append(model) or tmp_path / "model.safetensors",
    )
    monkeypatch.delitem(tiny.FINETUNE, "model.backbone.init_cfg")
    assert tiny.finetune(doclaynet / "COCO" / "train.json", tmp_path / "out") == 0
    assert asked == ["timm/resnet18.a1_in1k"]
    assert "100 of 100 tensors" in (tmp_path / "out" / "train.log").read_text()


@pytest.mark.parametrize("depth", [18, 34, 50, 101])
def test_the_depth_of_a_resnet_is_read_from_its_tensors(depth):
    with torch.device("meta"):
        tensors = torchvision.models.get_model(f"resnet{depth}").state_dict()
    assert resnet_shape(tensors) == {"depth": depth, "base_channels": 64, "stem_channels": 64}
