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
import torch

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
        "draws": resampled_scores(Matches.of(truth, predictions, val.classes), documents).tolist(),
        "common": float(np.mean(common)) if common else None,
    }


def run_row(row: str, subset: str, args: argparse.Namespace) -> None:
    data = args.data
    out = args.out / f"{data.name}_{row}_{subset}"
    if (out / "row.json").exists():
        return
    labels = data / ("train.json" if subset == "all" else f"train_20_{subset}.json")
    start = time.monotonic()
    for command in commands(row, data, labels, out, args.minutes):
        command += ["--preset", args.preset, "--resume"]
        subprocess.run([sys.executable, "-m", "mmselfdoc", *map(str, command)], check=True)
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else f"CPU ×{cpu_threads()}"
    facts = {"set": data.name, "row": row, "subset": subset, "device": device}
    facts["minutes"] = (time.monotonic() - start) / 60
    write_text(out / "row.json", json.dumps(facts | score(out / "detector.pth", data / "val.json")))


def span(draws: np.ndarray) -> str:
    return " to ".join(f"{100 * end:.1f}" for end in interval(draws))


def print_table(folder: Path) -> None:
    """`fit`'s lead is taken on equal draws, so its interval is narrower than either score's."""
    rows = [json.loads(file.read_text()) for file in sorted(folder.glob("*/row.json"))]
    fits = {(r["set"], r["subset"]): r for r in rows if r["row"] == "fit"}
    print("| Set | Run | Labels | Box mAP | Interval | Common classes | `fit`'s lead | Minutes |")
    print("|---" * 8 + "|")
    for r in rows:
        draws, fit, lead = np.array(r["draws"]), fits.get((r["set"], r["subset"]), r), ""
        if fit is not r:
            lead = f"{100 * (fit['bbox_mAP'] - r['bbox_mAP']):.1f} ({span(fit['draws'] - draws)})"
        common = "–" if r["common"] is None else f"{100 * r['common']:.1f}"
        print(
            f"| {r['set']} | {ROWS[r['row']]} | {r['subset']} | {100 * r['bbox_mAP']:.1f} "
            f"| {span(draws)} | {common} | {lead} | {r['minutes']:.0f} on {r['device']} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="SET")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=[])
    parser.add_argument("--subsets", nargs="+", choices=["a", "b", "c", "all"], default=["a"])
    parser.add_argument("--minutes", type=float, default=60, help="`fit`'s budget")
    parser.add_argument("--preset", default="cpu")
    args = parser.parse_args()
    for row in args.rows:
        for subset in args.subsets:
            run_row(row, subset, args)
    print_table(args.out)


if __name__ == "__main__":
    main()
