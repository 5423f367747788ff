"""Tables as offices print them: of any size, with columns of prose, empty cells and few rules."""

from random import Random

import numpy as np

from mmselfdoc.synthetic.ink import Ink, blank, stamp
from mmselfdoc.synthetic.style import Style
from mmselfdoc.synthetic.typeface import Typeface
from mmselfdoc.synthetic.typesetting import Align, typeset
from mmselfdoc.synthetic.words import NUMBERS, phrase, prose


def varied_table(rng: Random, style: Style, width: int, height: int) -> Ink:
    face = rng.choice((style.small, style.body))
    width = round(width * min(1, rng.uniform(0.55, 1.5)))
    height = min(height, round(style.em * 7 * 9 ** rng.random()))
    count = rng.randint(2, max(2, min(12, width // (4 * style.em))))
    shares = [rng.uniform(1, 5)] + [rng.choice((1, 1, 1, 1.3, 2.5)) for _ in range(count - 1)]
    edges = (np.cumsum([0, *shares]) / sum(shares) * (width - style.rule)).astype(int).tolist()
    wordy = [share > 2 or (not n and rng.random() < 0.8) for n, share in enumerate(shares)]
    lines, filled = rng.choice((1, 1, 1, 2, 4)), min(1, rng.uniform(0.5, 1.5))
    spacing, pause = round(style.em * 1.5 * rng.random() ** 2), rng.choice((0, 0, 0.15))
    align: Align = rng.choice(("right", "right", "centre"))
    leaders = rng.random() < 0.15

    ink, tops = blank(height, width), [0]
    while True:
        is_head, y = len(tops) == 1, tops[-1] + style.rule + spacing // 2
        is_title = not is_head and rng.random() < pause
        cells = []
        for n in range(1 if is_title else count):
            room = max(1, edges[n + 1] - edges[n] - style.em // 2)
            if is_head:
                words = phrase(rng, rng.randint(1, 3))
                cell = typeset(words, rng.choice((face, style.bold)), room, 2, align="centre")
            elif wordy[n]:
                cell = _words(rng, face, room, rng.randint(1, lines), leaders and not n)
            else:
                cell = typeset([rng.choice(NUMBERS)], face, room, align=align)
            cells.append(cell if not n or is_head or rng.random() < filled else cell * 0)
        y += is_title * style.em
        bottom = y + max(map(len, cells)) + spacing // 2 + is_head * style.em // 2
        if bottom + style.rule > height:
            break
        for cell, x in zip(cells, edges, strict=False):
            stamp(ink, cell, x + style.em // 4, y)
        tops.append(bottom)
    ink = ink[: tops[-1] + style.rule]
    _draw_rules(rng, ink, tops, edges, style.rule)
    return ink


def _words(rng: Random, face: Typeface, width: int, lines: int, leaders: bool) -> Ink:
    cell = typeset(prose(rng), face, width, lines, last_line_share=rng.uniform(0.2, 1))
    if leaders:
        cell[-face.height // 4, :: face.space] = 255
    return cell


def _draw_rules(rng: Random, ink: Ink, tops: list[int], edges: list[int], rule: int) -> None:
    outer = [*tops[:2], tops[-1]]
    across = rng.choice((tops, tops, outer, outer, outer, tops[1:2], tops[1:2], tops[:2], []))
    down = rng.choice((edges, edges, edges[1:-1], [edges[0], edges[-1]], []))
    for y in across:
        ink[y : y + rule] = 230
    for x in down if len(across) > 2 else ():
        ink[:, x : x + rule] = 230
    if rng.random() < 0.1:
        ink[: outer[1]] = 255 - ink[: outer[1]]
