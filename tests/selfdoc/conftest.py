"""Generated forms."""

import pytest

from tests import tiny
from tests.selfdoc.forms import write_class_folders, write_funsd


@pytest.fixture(scope="package", autouse=True)
def no_download(offline_resnet):
    pass


@pytest.fixture(scope="package")
def funsd(tmp_path_factory):
    return write_funsd(tmp_path_factory.mktemp("funsd"))


@pytest.fixture(scope="package")
def class_folders(tmp_path_factory):
    return write_class_folders(tmp_path_factory.mktemp("classes"))


@pytest.fixture(scope="package")
def funsd_store(funsd, encoder, tmp_path_factory):
    out = tmp_path_factory.mktemp("funsd_store")
    assert tiny.run("blocks", funsd, "--out", out, "--text-encoder", encoder) == 0
    return out
