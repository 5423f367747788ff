"""Times every command, the Python interface and `tools/train.py`, at two sizes, beside a floor.

python benchmarks/commands.py [--pdf FILE] [--pages 5] [--only NAME ...]

The large job has ten times the pages and steps of the small one. Each run is a whole process with
an empty cache. Unlabelled pages are the first of FILE, or else generated, as labelled ones are.
A floor is a process that does only the job's bulk, straight from the library:

    start    starts Python                  torch     imports torch
    parse    parses the label file          render    renders the pages with pypdfium2
    forward  renders them, and runs torchvision's ResNet-18 on each at 512×384
    train    runs that ResNet-18 forwards and backwards on as many pages as the job does
"""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from measuring import COMMAND, PYTHON, Usage, measure

TOOL = Path(__file__).resolve().parents[1] / "tools" / "train.py"
FIRST_SEED, PAGES_A_STEP = 10**6, 2.5

RENDER = "import pypdfium2\nfor page in pypdfium2.PdfDocument('pages.pdf'):\n page.render(150 / 72)"
RESNET = """import torch, torchvision
net = torchvision.models.resnet18().eval().to(memory_format=torch.channels_last)
x = torch.rand(2, 512, 384, 3).permute(0, 3, 1, 2)
"""
FLOORS = {
    "start": "pass",
    "torch": "import torch",
    "parse": "import json; json.load(open('labels.json'))",
    "render": RENDER,
    "forward": f"{RESNET}torch.set_grad_enabled(False)\n{RENDER}; net(x[:1])",
    "train": f"{RESNET}for _ in range({{steps}}): net(x).sum().backward()",
}
TRAINING = "--preset cpu --iters {steps}"
# Name: the command, its floor, and its ResNet passes for each of `steps`. Later ones use results.
JOBS = {
    "--help": ("--help", "start", 0),
    "a wrong argument": ("fit --minutes soon", "start", 0),
    "doctor": ("doctor", "torch", 0),
    "check": ("check labels.json", "parse", 0),
    "masks": ("masks pages.pdf --out masks -n {pages}", "render", 0),
    "select": ("select pages.pdf -n 3 --out chosen", "render", 0),
    "pretrain": (f"pretrain pages.pdf --out pre {TRAINING}", "train", 2.7),
    "finetune": (f"finetune labels.json --out tuned {TRAINING}", "train", 1.5),
    "fit": (f"fit pages.pdf --labels labels.json --out fit {TRAINING}", "train", 6.4),
    "tools/train.py": ("tuned/config.py --work-dir again", "train", 1),
    "test": ("test tuned/config.py tuned/detector.pth --work-dir tested", "torch", 0),
    "evaluate": ("evaluate tuned/detector.pth labels.json", "forward", 0),
    "predict": ("predict tuned/detector.pth pages.pdf --out found", "forward", 0),
    "export": ("export tuned/detector.pth --to onnx --out detector.onnx", "torch", 0),
    "blocks": ("blocks sorted --out store", "forward", 0),
    "cluster": ("cluster pages.pdf -k 2 --out kinds", "forward", 0),
    "classify train": (f"classify train store --out classes {TRAINING}", "torch", 0),
    "classify evaluate": ("classify evaluate classes/model.pth store", "torch", 0),
    "classify predict": ("classify predict classes/model.pth pages.pdf --out c", "forward", 0),
    "entities train": (f"entities train forms --out entities {TRAINING}", "forward", 0),
    "entities evaluate": ("entities evaluate entities/model.pth forms", "forward", 0),
    "entities predict": ("entities predict entities/model.pth forms --out e", "forward", 0),
    "demo": ("demo --out demo --iters {steps}", "torch", 0),
    "read_pages": ("for _ in m.read_pages('pages.pdf'): pass", "render", 0),
    "layout_mask": ("for p in m.read_pages('pages.pdf'): m.layout_mask(p.image)", "render", 0),
    "LayoutDetector": ("list(m.LayoutDetector('tuned/detector.pth')('pages.pdf'))", "forward", 0),
}
IN_PYTHON = ("read_pages", "layout_mask", "LayoutDetector")


def write_inputs(folder: Path, pages: int, pdf: Path | None) -> None:
    import PIL.Image
    import pypdfium2 as pdfium

    from mmselfdoc.formats import write_coco
    from mmselfdoc.synthetic import CLASSES, write_pages

    forms = folder / "forms"
    layouts = write_pages(forms / "images", range(FIRST_SEED, FIRST_SEED + pages))
    write_coco(layouts, CLASSES, folder / "labels.json")
    (forms / "annotations").mkdir()
    for page in layouts:
        form = [dict(box=r.box, text=f"Item {r.box[1]}", label=r.label) for r in page.regions]
        file = forms / "annotations" / f"{page.ref.path.stem}.json"
        file.write_text(json.dumps({"form": form}))
    if pdf is None:
        first, *rest = (PIL.Image.open(page.ref.path) for page in layouts)
        first.save(pdf := folder / "all.pdf", save_all=True, append_images=rest, resolution=100)
    source = pdfium.PdfDocument(pdf)
    parts = {f"sorted/{'ab'[n % 2]}/{n}-page.pdf": [n] for n in range(pages)}
    for name, numbers in (parts | {"pages.pdf": list(range(pages))}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with pdfium.PdfDocument.new() as document:
            document.import_pages(source, numbers)
            document.save(folder / name)


@cache
def run(folder: Path, *command: object, status: int = 0) -> Usage:
    os.chdir(folder)
    os.environ["MMSELFDOC_CACHE"] = tempfile.mkdtemp(dir=folder)
    return measure(*command, status=status)


def job_and_floor(name: str, folder: Path, pages: int, steps: int) -> tuple[Usage, Usage]:
    text, floor, passes = JOBS[name]
    words = text.format(pages=pages, steps=steps).split()
    if name in IN_PYTHON:
        job = run(folder, *PYTHON, f"import mmselfdoc as m\n{text}")
    elif name == "tools/train.py":
        job = run(folder, sys.executable, TOOL, *words)
    else:
        job = run(folder, *COMMAND, *words, status=2 * (name == "a wrong argument"))
    return job, run(folder, *PYTHON, FLOORS[floor].format(steps=round(passes * steps)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", type=lambda name: Path(name).resolve())
    parser.add_argument("--pages", type=int, default=5, help="of the small job")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="NAME")
    args = parser.parse_args()
    steps = max(1, round(args.pages / PAGES_A_STEP))
    with tempfile.TemporaryDirectory() as name:
        sizes = [(Path(name, str(k)), k * args.pages, k * steps) for k in (1, 10)]
        with ProcessPoolExecutor(1) as pool:  # So that this process stays small.
            for folder, pages, _ in sizes:
                pool.submit(write_inputs, folder, pages, args.pdf).result()
        print(f"{args.pages} pages and {steps} steps, then ten times as many\n")
        print("| Job | Seconds | Peak MB | Floor | Times the floor |\n" + "|---" * 5 + "|")
        for job in (job for job in JOBS if job in args.only):
            (small, low), (large, high) = (job_and_floor(job, *size) for size in sizes)
            print(
                f"| {job} | {small.seconds:.2f}, {large.seconds:.2f} "
                f"| {small.peak_mb}, {large.peak_mb} | {JOBS[job][1]} "
                f"| {small.seconds / low.seconds:.1f}, {large.seconds / high.seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
