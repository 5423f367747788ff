"""Pages that differ as widely as we can make them, for a detector to start on."""

from dataclasses import replace
from random import Random

import numpy as np

from mmselfdoc.synthetic import text_blocks
from mmselfdoc.synthetic.composer import Composer
from mmselfdoc.synthetic.drawings import drawing
from mmselfdoc.synthetic.figures import figure
from mmselfdoc.synthetic.ink import Ink, blank
from mmselfdoc.synthetic.style import Style
from mmselfdoc.synthetic.typeface import Typeface
from mmselfdoc.synthetic.typesetting import Align, typeset
from mmselfdoc.synthetic.varied_tables import varied_table
from mmselfdoc.synthetic.words import phrase, prose

_ALIGNS: tuple[Align, ...] = ("left", "centre", "right")


def varied_style(rng: Random, style: Style) -> Style:
    zoom, typed = 1.45 ** rng.uniform(-0.7, 1), rng.random() < 0.2

    def scaled(face: Typeface) -> Typeface:
        return Typeface("DejaVuSansMono" if typed else face.name, round(face.size * zoom))

    em = round(style.em * zoom)
    return replace(
        style,
        body=scaled(style.body),
        bold=scaled(style.bold),
        small=scaled(style.small),
        italic=scaled(style.italic),
        em=em,
        leading=round(em * (1.1 + rng.random() ** 3)),
        gap=round(em * rng.uniform(0.6, 2.2)),
    )


class VariedComposer(Composer):
    def compose(self, columns: int) -> None:
        rng, style = self.rng, self.style
        page_height, page_width = self.ink.shape[:2]
        x, right = (round(page_width * rng.uniform(0.03, 0.18)) for _ in range(2))
        y, foot = (round(page_height * rng.uniform(0.03, 0.13)) for _ in range(2))
        width, bottom = page_width - x - right, page_height - foot
        columns = min(columns, max(1, width // (15 * style.em)))

        y = self._margin_line("header", x, y, width)
        notes = self._notes(width) if rng.random() < 0.35 else blank(0, 0)
        bottom -= len(notes) + 2 * style.gap + style.small.height
        if rng.random() < 0.2:
            y = self._place("title", text_blocks.heading(rng, style, width), x, y, width)
        if has_exhibit := rng.random() < 0.45:
            y = self._exhibit(rng.choice(("figure", "table", "table")), x, y, width, bottom)
        if not has_exhibit or rng.random() < 0.75:
            y = self._columns(columns, x, y, width, bottom)
        if len(notes):
            y = self._place("footnote", notes, x, y, width)
        self._margin_line("footer", x, y, width)

    def _margin_line(self, label: str, x: int, y: int, width: int) -> int:
        """A few words and the page number, either of which may be missing."""
        rng, style, end = self.rng, self.style, y
        face, (words, number) = rng.choice((style.small, style.body)), rng.sample(_ALIGNS, 2)
        if rng.random() < 0.6:
            room = width // 4 if number == "centre" else 3 * width // 4
            line = typeset(phrase(rng, rng.randint(1, 5)), face, room, align=words)
            left = _ALIGNS.index(words) * (width - room) // 2
            end = self._place(label, line, x + left, y, room)
        if rng.random() < (0.7 if label == "header" else 0.3):
            line = typeset([str(rng.randint(1, 600))], face, width, align=number)
            end = max(end, self._place("page number", line, x, y, width))
        return end

    def _notes(self, width: int) -> Ink:
        rng, face = self.rng, self.style.small
        notes = [
            typeset(
                prose(rng),
                face,
                width,
                rng.randint(1, 4),
                leading=face.size,
                indent=face.size,
                align="justify",
                last_line_share=rng.uniform(0.2, 1),
            )
            for _ in range(rng.randint(1, 3))
        ]
        return np.vstack(notes)

    def _exhibit(self, kind: str, x: int, y: int, width: int, bottom: int) -> int:
        rng, style = self.rng, self.style
        caption = text_blocks.caption(rng, style, width, kind.capitalize())
        room = bottom - y - len(caption) - style.gap
        if room < 9 * style.em:
            return y
        if kind == "table":
            if rng.random() < 0.7:
                y = self._place("caption", caption, x, y, width)
            return self._place(kind, varied_table(rng, style, width, room), x, y, width)
        if width > 26 * style.em and rng.random() < 0.5:
            return self._inset(x, y, width, room)
        y = self._place(kind, self._picture(width, room), x, y, width)
        return self._place("caption", caption, x, y, width) if rng.random() < 0.6 else y

    def _inset(self, x: int, y: int, width: int, room: int) -> int:
        """A picture with text beside it."""
        rng, style = self.rng, self.style
        own = round(width * rng.uniform(0.25, 0.6))
        picture, rest = self._picture(own, room), width - own - style.em
        lines = max(1, (len(picture) - style.body.height) // style.leading + 1)
        text = typeset(
            prose(rng), style.body, rest, lines, leading=style.leading, align=style.align
        )
        lefts = rng.choice(((0, width - rest), (width - own, 0)))
        end = self._place("figure", picture, x + lefts[0], y, own)
        return max(end, self._place("text", text, x + lefts[1], y, rest))

    def _picture(self, width: int, height: int) -> Ink:
        rng = self.rng
        if rng.random() < 0.4 and width > 10 * self.style.em:
            return figure(rng, self.style, width, height)
        height = min(height, round(self.style.em * rng.uniform(6, 30)))
        return drawing(rng, round(width * rng.uniform(0.55, 1)), height)
