"""Runs the commands that the README and the manual show, in one folder and at a tiny size."""

import importlib
import pkgutil
import re
import shlex
import shutil
import sys
from pathlib import Path

import PIL.Image
import pytest

from mmselfdoc.apis import config
from mmselfdoc.cli.main import COMMANDS, build_parser
from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.formats import read_labels, write_coco
from mmselfdoc.synthetic import write_pages
from tests import tiny
from tests.selfdoc import forms

PAGES = [tiny.ROOT / "README.md", *sorted((tiny.ROOT / "docs").glob("*.md"), reverse=True)]
# Each launcher has its own tests. Here one process runs what it would start.
LAUNCHERS = {
    r"(?:torchrun .* -m )?mmselfdoc (.*)": r"\1",
    r"python tools/(train|test)\.py (.*)": r"\1 \2",
    r"(?:\w+=\S+ )*tools/dist_(train|test)\.sh (.*?) \d+(.*)": r"\1 \2\3",
}
# Only parsed: they need Tesseract's German, or the earlier results of SelfDoc's paper.
NOT_RUN = re.compile(r"--language deu|configs/selfdoc/")
PLACEHOLDERS = {
    "PAGES": "scans",
    "CONFIG": "configs/mask-rcnn_r50_fpn_doclaynet.py",
    "MODEL": "work_dirs/mask-rcnn_r50_fpn_doclaynet/detector.pth",
}


def shown_commands():
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", "")
    blocks = re.findall(r"^```sh\n(?s:.*?)```|^    .*", text, re.MULTILINE)
    lines = (" ".join(x.partition(" # ")[0].split()) for x in "\n".join(blocks).splitlines())
    found = (
        match.expand(command)
        for line in lines
        for pattern, command in LAUNCHERS.items()
        if (match := re.fullmatch(pattern, line))
    )
    return list(dict.fromkeys(found))


@pytest.fixture
def user_folder(doclaynet, detector, tmp_path, monkeypatch):
    """It holds the files that the manual's examples name."""
    monkeypatch.chdir(tmp_path)
    Path("configs").symlink_to(tiny.ROOT / "configs")
    shutil.copytree(doclaynet, "DIR")
    shutil.copytree(doclaynet / "PNG", "scans")
    write_pages("archive", range(22), (320, 256), noise=False)
    Path("export").mkdir()
    for split, names in {
        "train": ["labels.json", "export/labels.json"],
        "val": ["val.json", "other_labels.json"],
    }.items():
        labels = read_labels(f"DIR/COCO/{split}.json", "scans")
        for name in names:
            write_coco(list(labels), labels.classes, Path(name))
    PIL.Image.open(min(Path("scans").iterdir())).save("report.pdf")
    shutil.copy(detector, "detector.pth")
    assert tiny.pretrain("scans", "wide", iters=1, **{"model.backbone.base_channels": 64}) == 0
    shutil.copy("wide/pretrained.pth", "pretrained.pth")
    forms.write_funsd(Path("funsd"))
    for file in Path("funsd").rglob("cells.*"):
        file.unlink()
    Path("sorted").mkdir()
    forms.write_class_folders(Path("sorted"))


def shrunk(words, encoder):
    """What makes the command quick, and spares it a download."""
    name, line = words[0], " ".join(words)
    is_selfdoc = name in ("blocks", "cluster", "entities", "classify") or "store" in words
    added = ["--overwrite"] * ("--out" in words or name == "train")
    if is_selfdoc and name != "pretrain":
        added += ["--text-encoder", encoder]
    if name in ("fit", "pretrain", "finetune") or words[1:2] == ["train"]:
        added += ["--preset", "cpu", "--iters", 1]
    quick = {"default_hooks.box_refinement": None}
    if name == "fit":
        sizes = {"pretrain": tiny.PRETRAIN, "finetune": tiny.FINETUNE | quick}
        return added + tiny.options({f"{t}.{k}": v for t in sizes for k, v in sizes[t].items()})
    if name in ("train", "test", "pretrain", "finetune") and not is_selfdoc:
        size = tiny.PRETRAIN if name == "pretrain" or "selfdocseg" in line else tiny.FINETUNE
        if name in ("train", "test"):  # The backbone is the one that pre-training has left.
            size = {key: value for key, value in size.items() if not key.endswith("init_cfg")}
        added += tiny.options(size | quick | {"train_cfg.max_iters": 1})
    return added


def label(folder, file):
    """As a user would in a labelling tool."""
    regions = [Region("text", (20, 20, 200, 100))]
    layouts = [PageLayout(PageRef(page), 256, 320, regions) for page in sorted(folder.iterdir())]
    write_coco(layouts[:5], ["text"], Path(file))


def test_the_commands_run(user_folder, encoder, offline_resnet, monkeypatch, capsys):
    from mmselfdoc.blocks.text import TextReader

    # OCR has its own tests, and takes a second a page.
    monkeypatch.setattr(TextReader, "read", lambda self, page, boxes: ["words"] * len(boxes))
    commands = shown_commands()
    assert len(commands) > 35
    for command in commands:
        words = [PLACEHOLDERS.get(word, word) for word in shlex.split(command)]
        build_parser().parse_args(words)
        assert all(Path(word).is_file() for word in words if word.startswith("configs/"))
        if NOT_RUN.search(command):
            continue
        if folder := next((word for word in words if word.endswith("/to_label")), None):
            for file in {"labels.json", "export.json"} & set(words):
                label(Path(folder), file)
        if "--resume" in words:
            shutil.rmtree(words[words.index("--out") + 1], ignore_errors=True)
        added = [w for w in shrunk(words, encoder) if w != "--overwrite" or "--resume" not in words]
        assert tiny.run(*words, *added) == 0, f"{command}\n{capsys.readouterr().err}"


def test_the_page_of_commands_is_whole_and_its_python_runs(user_folder, monkeypatch, capsys):
    text = (tiny.ROOT / "docs" / "commands.md").read_text()
    rows = [line.split("|") for line in text.partition("| Exit")[0].splitlines() if "| " in line]
    assert all(any(f"`{name}" in row[1] for row in rows) for name in COMMANDS)
    for name in re.findall(r"`(\w[\w.]*\w)`", " ".join(row[3] for row in rows)):
        assert callable(pkgutil.resolve_name(f"mmselfdoc.{name}"))

    merge = config.merge_options
    monkeypatch.setattr(config, "merge_options", lambda cfg, own: merge(cfg, tiny.FINETUNE | own))
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, {})
    assert "more/detector.pth" in capsys.readouterr().out


def test_the_example_of_a_component_trains(doclaynet, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder not in ("", ".")])
    monkeypatch.delitem(sys.modules, "my_parts", raising=False)
    text = (tiny.ROOT / "docs" / "architecture.md").read_text()
    module, job = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    Path("job.py").write_text(job)
    size = tiny.options(tiny.PRETRAIN | {"data_root": doclaynet, "train_cfg.max_iters": 1})
    assert tiny.run("train", "job.py", *size) == 2
    assert "my_parts" in capsys.readouterr().err
    Path("my_parts.py").write_text(module)
    importlib.invalidate_caches()
    assert tiny.run("train", "job.py", *size) == 0
    assert "InvertPage" in Path("work_dirs/job/config.py").read_text()


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.is_file(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                names = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in names, f"{page.name}: {file}#{anchor}"
