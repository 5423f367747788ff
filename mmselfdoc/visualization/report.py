"""`report.html`: one file, with its pictures inside and no script."""

from base64 import b64encode
from importlib.resources import files
from io import BytesIO
from typing import Any, NamedTuple

import PIL.Image
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from mmselfdoc.core.page import Image
from mmselfdoc.visualization.pictures import fit_within

Rows = list[dict[str, float]]
_PICTURE_SIDE = 900
_OURS, _CONTROL = "#1f6feb", "#8b949e"
# Each plot's title, and for each of its lines the stage, the logged value, the name and the colour.
_PLOTS = {
    "Pre-training losses": [
        ("pretrain", "loss_sim", "similarity", _OURS),
        ("pretrain", "loss_det", "layout", "#d1730f"),
    ],
    "Spread of the embeddings (0 is collapse)": [("pretrain", "spread", "spread", _OURS)],
    "Detector loss": [
        ("generated", "loss", "generated pages", "#2da44e"),
        ("teacher", "loss", "fine-tuning", _OURS),
        ("all_labels", "loss", "all labels", "#8250df"),
        ("finetune", "loss", "self-training", "#d1730f"),
        ("control", "loss", "control", _CONTROL),
    ],
}


class WorstPage(NamedTuple):
    name: str
    errors: int
    truth: Image
    predicted: Image


def render_report(curves: dict[str, Rows], **facts: Any) -> str:
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters |= {"picture": _picture, "points": _points}
    template = files("mmselfdoc.visualization").joinpath("report.html").read_text("utf-8")
    plots = {title: _plot(title, lines, curves) for title, lines in _PLOTS.items()}
    return templates.from_string(template).render(
        plots={title: plot for title, plot in plots.items() if plot},
        has_generated=bool(curves.get("generated")),
        **facts,
    )


def _points(score: float | None, signed: bool = False) -> str:
    return "–" if score is None else f"{100 * score:{'+' * signed}.1f}".replace("-", "−")


def _picture(image: Image) -> str:
    file = BytesIO()
    PIL.Image.fromarray(fit_within(image, _PICTURE_SIDE, _PICTURE_SIDE)).save(
        file, "JPEG", quality=80
    )
    return f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}"


def _plot(
    title: str, lines: list[tuple[str, str, str, str]], curves: dict[str, Rows]
) -> str | None:
    figure = Figure(figsize=(4, 2.8), layout="constrained")
    axes = figure.subplots()
    for stage, key, name, colour in lines:
        if points := [(row["step"], row[key]) for row in curves.get(stage, ()) if key in row]:
            axes.plot(*zip(*points, strict=True), ".-", label=name, color=colour, markersize=3)
    if not axes.lines:
        return None
    axes.set_title(title, loc="left", fontsize=10)
    axes.set(xlabel="step", ylim=(0, 1.08 * axes.get_ylim()[1]))
    axes.set_xlim(left=0)
    axes.spines[["top", "right"]].set_visible(False)
    if len(axes.lines) > 1:
        axes.legend(frameon=False)
    file = BytesIO()
    figure.savefig(file, format="svg")
    return f"data:image/svg+xml;base64,{b64encode(file.getvalue()).decode()}"
