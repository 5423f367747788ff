"""What few labels are worth: `fit` beside its controls, one row of the table a run.

    python benchmarks/label_efficiency.py SET --out DIR --rows control fit [--subsets a b c]

SET holds train.json, val.json and train_20_{a,b,c}.json. Its unlabelled pages are those of
`unlabelled/`, or else of train.json. val.json is scored once a run has ended, and `fit` never
gets it. Finished rows are kept in DIR and a stopped run resumes, so the table may grow over days.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from mmselfdoc import LayoutDetector
from mmselfdoc.core.atomic import write_text
from mmselfdoc.core.cores import cpu_threads
from mmselfdoc.formats import read_labels
from mmselfdoc.scoring import score_layouts
from mmselfdoc.scoring.bootstrap import interval, resampled_scores
from mmselfdoc.scoring.matching import Matches

ROWS = {
    "control": "Control",
    "control-long": "Control, given all of `fit`'s time",
    "fit": "`fit`",
    "finetune": "`finetune`",
    "finetune-long": "`finetune`, given all of `fit`'s time",
    "paper": "The paper's two losses, then `finetune --plain`",
}
COMMON_BOXES = 50  # A class with fewer in val.json is left out of the second mean.


def commands(row: str, data: Path, labels: Path, out: Path, minutes: float) -> list[list[object]]:
    pages = data / "unlabelled" if (data / "unlabelled").is_dir() else data / "train.json"
    if row == "fit":
        return [["fit", pages, "--labels", labels, "--minutes", minutes, "--out", out]]
    # With --val, all the labels are trained on. Nothing is chosen by it but the threshold,
    # which mAP does not use.
    finetune = ["finetune", labels, "--val", data / "val.json", "--out", out]
    finetune += ["--minutes", minutes] * row.endswith("long")
    finetune += ["--plain"] * (not row.startswith("finetune"))
    if row != "paper":
        return [finetune]
    init = ["--init", out / "pretrain" / "pretrained.pth"]
    return [["pretrain", pages, "--out", out / "pretrain"], finetune + init]


def score(model: Path, labels: Path) -> dict[str, object]:
    detector = LayoutDetector(model, threshold=0)
    val = read_labels(labels).with_classes(detector.classes)
    truth = list(val)
    found = detector([page.ref for page in truth])
    predictions = [replace(t, regions=f.regions) for t, f in zip(truth, found, strict=True)]
    metrics = score_layouts(truth, predictions, val.classes, ["bbox"])
    documents = [val.document(page) for page in range(len(val))]
    common = [c["bbox_AP"] for c in metrics["per_class"].values() if c["boxes"] >= COMMON_BOXES]
    return metrics | {
        "interval": interval(
            resampled_scores(Matches.of(truth, predictions, val.classes), documents)
        ),
        "common": float(np.mean(common)) if common else None,
    }


def run_row(row: str, subset: str, data: Path, folder: Path, minutes: float) -> None:
    out = folder / f"{data.name}_{row}_{subset}"
    if (out / "row.json").exists():
        return
    labels = data / ("train.json" if subset == "all" else f"train_20_{subset}.json")
    start = time.monotonic()
    for command in commands(row, data, labels, out, minutes):
        subprocess.run(
            [sys.executable, "-m", "mmselfdoc", *map(str, command), "--resume"], check=True
        )
    facts = {"set": data.name, "row": row, "subset": subset, "cores": cpu_threads()}
    facts["minutes"] = (time.monotonic() - start) / 60
    write_text(out / "row.json", json.dumps(facts | score(out / "detector.pth", data / "val.json")))


def print_table(folder: Path) -> None:
    print("| Set | Run | Labels | Box mAP | 95% interval | Common classes | Minutes |")
    print("|---" * 7 + "|")
    for file in sorted(folder.glob("*/row.json")):
        r = json.loads(file.read_text())
        low, high = (f"{100 * end:.1f}" for end in r["interval"])
        common = "–" if r["common"] is None else f"{100 * r['common']:.1f}"
        print(
            f"| {r['set']} | {ROWS[r['row']]} | {r['subset']} | {100 * r['bbox_mAP']:.1f} "
            f"| {low} to {high} | {common} | {r['minutes']:.0f} on {r['cores']} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="SET")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=[])
    parser.add_argument("--subsets", nargs="+", choices=["a", "b", "c", "all"], default=["a"])
    parser.add_argument("--minutes", type=float, default=60, help="`fit`'s budget")
    args = parser.parse_args()
    for row in args.rows:
        for subset in args.subsets:
            run_row(row, subset, args.data, args.out, args.minutes)
    print_table(args.out)


if __name__ == "__main__":
    main()
