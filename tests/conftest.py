import os
import shutil
import string

# Test processes share the cores, and tiny models gain nothing from threads.
os.environ["OMP_NUM_THREADS"] = "1"

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["MMSELFDOC_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def doclaynet(tmp_path_factory):
    """Generated pages in DocLayNet's layout: 8 to train on, 3 to validate, 3 to test."""
    from mmselfdoc.synthetic import write_labelled_set

    root = tmp_path_factory.mktemp("doclaynet")
    for split, seeds in {"train": range(8), "val": range(8, 11), "test": range(11, 14)}.items():
        write_labelled_set(
            root / "COCO" / f"{split}.json", root / "PNG", seeds, (320, 256), noise=False
        )
    return root


@pytest.fixture
def own_doclaynet(doclaynet, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(doclaynet, tmp_path / "doclaynet")


@pytest.fixture(scope="session")
def pretrained(doclaynet, tmp_path_factory):
    from tests.tiny import pretrain

    out = tmp_path_factory.mktemp("pretrained")
    assert pretrain(doclaynet / "PNG", out) == 0
    return out / "pretrained.pth"


@pytest.fixture(scope="session")
def detector(doclaynet, pretrained, tmp_path_factory):
    """Trained just long enough to score above 0."""
    from tests.tiny import finetune

    out = tmp_path_factory.mktemp("detector")
    labels, val = doclaynet / "COCO" / "train.json", doclaynet / "COCO" / "val.json"
    assert finetune(labels, out, "--val", val, "--init", pretrained, iters=60) == 0
    return out / "detector.pth"


@pytest.fixture(scope="session")
def offline_resnet():
    import torch
    from torchvision.models import resnet18

    from mmselfdoc.blocks import imagenet_features

    torch.manual_seed(0)
    weights = resnet18().state_dict()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(imagenet_features, "read_checkpoint", lambda source: weights)
        patch.setattr(imagenet_features, "_SIZE", (64, 64))
        yield


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder, marks = tmp_path_factory.mktemp("encoder"), string.ascii_lowercase + string.digits
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *marks, *(f"##{m}" for m in marks)]
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    BertModel(
        BertConfig(
            vocab_size=len(words),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=16,
        )
    ).save_pretrained(folder)
    return str(folder)
