"""Times prediction beside mmdet's `DetInferencer`, whole process against whole process.

    python benchmarks/predict_speed.py DETECTOR.pth SCANS [--labels VAL.json] [--parts ...]

The baseline is the same weights after `export --to mmdet`, at the same input size and score
threshold, on the same cores. It draws nothing, and writes its JSON files. It reads no PDF, so
pypdfium2 renders the pages for it. The PDF holds generated pages as JPEG scans.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from measuring import COMMAND, PYTHON, Usage, measure

from mmselfdoc.pages import find_files

PARTS = ("one", "scans", "pdf", "accuracy")
SIDES = ["DetInferencer", "command", "Python", "command, ONNX"]
PDF_DPI, DISTINCT_PDF_PAGES = 150, 20

STOCK = f"""
import json, sys
import mmselfdoc.upstream  # Without its fixes, mmdet does not import beside mmcv-lite.
from mmdet.apis import DetInferencer

weights, threshold, out, *pages = sys.argv[1:]
find = DetInferencer(weights.removesuffix("pth") + "py", weights, show_progress=False)
limits = find.model.test_cfg.rcnn
limits.score_thr = max(limits.score_thr, float(threshold))
if pages[0].endswith(".pdf"):
    import pypdfium2
    with open(out + "/pages.jsonl", "w") as lines:  # It cannot name a file after an array.
        for page in pypdfium2.PdfDocument(pages[0]):
            found = find(page.render({PDF_DPI} / 72).to_numpy())
            print(json.dumps(found["predictions"]), file=lines)
else:
    find(pages, out_dir=out, no_save_pred=False, no_save_vis=True)
"""
OURS = """
import sys
from mmselfdoc import LayoutDetector

for layout in LayoutDetector(sys.argv[1], float(sys.argv[2]))(sys.argv[3:]):
    pass
"""
# A process's peak memory counts that of its parent at the fork, so this one loads no model.
EXPORT = """
import sys
from mmselfdoc import LayoutDetector
from mmselfdoc.apis.export import export

export(sys.argv[1], "mmdet", sys.argv[2])
print(LayoutDetector(*export(sys.argv[1], "onnx", sys.argv[3])).threshold)
"""


class Bench:
    def __init__(self, model: Path, folder: Path) -> None:
        self.model, self.folder = model, folder
        self.stock_model, self.onnx = folder / "stock.pth", folder / "detector.onnx"
        printed = subprocess.check_output([*PYTHON, EXPORT, model, self.stock_model, self.onnx])
        self.threshold = float(printed.split()[-1])

    def command(self, side: str, pages: list[Path], out: Path, threshold: float) -> list[object]:
        if side == "DetInferencer":
            return [*PYTHON, STOCK, self.stock_model, threshold, out, *pages]
        if side == "Python":
            return [*PYTHON, OURS, self.model, threshold, *pages]
        model = self.onnx if side == "command, ONNX" else self.model
        return [*COMMAND, "predict", model, *pages, "--out", out, "--threshold", threshold]

    def run(self, side: str, pages: list[Path], threshold: float) -> tuple[Path, Usage]:
        out = Path(tempfile.mkdtemp(dir=self.folder))
        return out, measure(*self.command(side, pages, out, threshold))

    def compare(self, title: str, pages: list[Path], count: int, sides: list[str]) -> None:
        print(title)
        baseline = None
        for side in sides:
            _, (seconds, cpu, peak, _) = self.run(side, pages, self.threshold)
            baseline = seconds if side == "DetInferencer" else baseline
            ratio = f"{baseline / seconds:5.2f}×" if baseline else ""
            speed = f"{count / seconds:6.2f} pages/s {ratio:>6}"
            print(f"  {side:<15}{speed}{seconds:8.1f} s{cpu:8.1f} CPU s{peak:6} MB", flush=True)

    def accuracy(self, labels: Path) -> None:
        from mmselfdoc import LayoutDetector, read_pages
        from mmselfdoc.core.region import Region
        from mmselfdoc.formats import read_labels
        from mmselfdoc.inference.loading import load_network
        from mmselfdoc.pseudo_layout.refinement import BoxRefiner
        from mmselfdoc.scoring import score_layouts

        classes = LayoutDetector(self.onnx).classes
        truth = list(read_labels(labels).with_classes(classes))
        refs = [page.ref for page in truth]
        out, _ = self.run("DetInferencer", [ref.path for ref in refs], 0)
        stock = []
        for ref in refs:
            found = json.loads((out / "preds" / f"{ref.path.stem}.json").read_text())
            rows = zip(found["labels"], found["bboxes"], found["scores"], strict=True)
            stock.append([Region(classes[label], tuple(box), score) for label, box, score in rows])

        for threshold in (0, self.threshold):
            network = load_network(self.model, threshold, None)
            refiner = BoxRefiner.from_data(network.refiner or {"rules": {}})
            sides = {
                "DetInferencer": [[r for r in page if r.score > threshold] for page in stock],
                "ours, unrefined": [],
                "ours": [],
            }
            for page in read_pages(refs):
                sides["ours, unrefined"] += network([page.image])
                sides["ours"].append(refiner.refine(page.image, sides["ours, unrefined"][-1]))
            print(f"Box mAP on {len(truth)} pages, at threshold {threshold:.2f}")
            for side, regions in sides.items():
                layouts = [replace(t, regions=r) for t, r in zip(truth, regions, strict=True)]
                score = score_layouts(truth, layouts, classes, ["bbox"])["bbox_mAP"]
                print(f"  {side:<16}{100 * score:6.2f}", flush=True)


def write_pdfs(folder: Path, counts: list[int]) -> list[Path]:
    import PIL.Image
    import pypdfium2 as pdfium

    from mmselfdoc.synthetic import generate_page

    seeds = range(min(DISTINCT_PDF_PAGES, *counts))
    first, *rest = (PIL.Image.fromarray(generate_page(s, (1650, 1275)).image) for s in seeds)
    first.save(folder / "distinct.pdf", save_all=True, append_images=rest, resolution=PDF_DPI)
    source, files = pdfium.PdfDocument(folder / "distinct.pdf"), []
    for count in counts:
        with pdfium.PdfDocument.new() as document:
            for index in range(count):  # One at a time, so that pages share no picture.
                document.import_pages(source, [index % len(source)])
            files.append(folder / f"{count}.pdf")
            document.save(files[-1])
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("scans", help="a folder of PNG or JPEG pages")
    parser.add_argument("--labels", type=Path, help="labelled pictures, for the part `accuracy`")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=SIDES, help="for scans")
    parser.add_argument("--scan-pages", type=int, default=100)
    parser.add_argument("--pdf-pages", type=int, default=1000, help="the baseline gets a tenth")
    args = parser.parse_args()
    scans = find_files(args.scans)[: args.scan_pages]
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(args.model, folder := Path(name))
        print(f"Threshold {bench.threshold:.2f}")
        if "one" in args.parts:
            bench.compare("One scan", scans[:1], 1, args.sides)
        if "scans" in args.parts:
            bench.compare(f"{len(scans)} scans", scans, len(scans), args.sides)
        if "pdf" in args.parts:
            counts = [max(1, args.pdf_pages // 10), args.pdf_pages]
            with ProcessPoolExecutor(1) as pool:
                short, long = pool.submit(write_pdfs, folder, counts).result()
            bench.compare(f"A PDF of {counts[0]} pages", [short], counts[0], SIDES[:3])
            bench.compare(f"A PDF of {counts[1]} pages", [long], counts[1], SIDES[1:3])
        if "accuracy" in args.parts and args.labels:
            bench.accuracy(args.labels)


if __name__ == "__main__":
    main()
