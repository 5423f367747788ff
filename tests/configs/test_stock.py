"""Importing mmselfdoc leaves OpenMMLab's own configs working."""

import shutil

import torch
from mmengine.model import BaseModel
from mmengine.registry import DATASETS, MODELS

from mmselfdoc.synthetic import CLASSES
from tests import tiny

ONE_EPOCH = {
    "train_cfg.max_epochs": 1,
    **{f"{loader}_dataloader.num_workers": 0 for loader in ("train", "val")},
    **{f"{loader}_dataloader.persistent_workers": False for loader in ("train", "val")},
}


def train_twice(tmp_path, text, settings):
    """The second run resumes from a checkpoint that mmengine wrote."""
    (config := tmp_path / "stock.py").write_text(text)
    command = ["train", config, "--work-dir", tmp_path, *tiny.options(ONE_EPOCH | settings)]
    assert tiny.run(*command) == 0
    assert tiny.run(*command, "train_cfg.max_epochs=2", "--resume") == 0
    assert torch.load(tmp_path / "epoch_2.pth", weights_only=True)["meta"]["epoch"] == 2
    return (tmp_path / "train.log").read_text()


def test_mmdet_s_mask_rcnn(doclaynet, tmp_path):
    labels = str(doclaynet / "COCO" / "val.json")
    data = dict(
        ann_file=labels, data_prefix=dict(img=f"{doclaynet}/COCO/"), metainfo={"classes": CLASSES}
    )
    text = f"""
_base_ = ["mmdet::mask_rcnn/mask-rcnn_r50_fpn_1x_coco.py"]
train_dataloader = val_dataloader = dict(dataset={data!r})
val_evaluator = dict(ann_file={labels!r})
_base_.train_dataloader.dataset.pipeline[2].scale = (128, 128)
_base_.val_dataloader.dataset.pipeline[1].scale = (128, 128)
"""
    settings = {key: value for key, value in tiny.FINETUNE.items() if key != "input_size"}
    settings["model.neck.in_channels"] = [8, 16, 32, 64]
    for head in ("bbox", "mask"):
        settings[f"model.roi_head.{head}_roi_extractor.out_channels"] = 16
        settings[f"model.roi_head.{head}_head.num_classes"] = len(CLASSES)
    assert "coco/segm_mAP" in train_twice(tmp_path, text, settings)


def test_mmpretrain_s_classifier(doclaynet, tmp_path):
    for name, page in zip("aabb", sorted((doclaynet / "PNG").iterdir()), strict=False):
        (tmp_path / "data" / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(page, tmp_path / "data" / name)
    data = dict(type="CustomDataset", data_root=str(tmp_path / "data"))
    text = f"""
_base_ = ["mmpretrain::resnet/resnet18_8xb32_in1k.py"]
model = dict(backbone=dict(stem_channels=8, base_channels=8), head=dict(in_channels=64))
train_dataloader = val_dataloader = dict(
    dataset=dict({data!r}, _delete_=True, pipeline=_base_.test_pipeline),
    collate_fn=dict(_scope_="mmpretrain", type="default_collate"),
)
"""
    assert "accuracy/top1" in train_twice(tmp_path, text, {})


def test_a_model_without_a_backbone(tmp_path):
    @MODELS.register_module(force=True)
    class Constant(BaseModel):
        def __init__(self):
            super().__init__()
            self.value = torch.nn.Parameter(torch.ones(()))

        def forward(self, x, mode):
            return {"loss": self.value**2}

    DATASETS.register_module("Numbers", force=True, module=lambda: [{"x": 0}, {"x": 1}])
    (config := tmp_path / "own.py").write_text("""
model = dict(type="Constant")
train_dataloader = dict(dataset=dict(type="Numbers"), sampler=dict(type="DefaultSampler"))
train_cfg = dict(by_epoch=True, max_epochs=1)
optim_wrapper = dict(optimizer=dict(type="SGD", lr=0.25))
""")
    assert tiny.run("train", config, "--work-dir", tmp_path) == 0
    assert torch.load(tmp_path / "epoch_1.pth", weights_only=True)["state_dict"]["value"] == 0.25
