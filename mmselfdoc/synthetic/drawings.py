"""Line art, as in an engraving or a diagram."""

from random import Random

import cv2
import numpy as np

from mmselfdoc.synthetic.ink import Ink, blank


def drawing(rng: Random, width: int, height: int) -> Ink:
    """Outlines that overlap, some of them hatched or stippled."""
    noise, ink = np.random.default_rng(rng.getrandbits(64)), blank(height, width)
    shaded, size = rng.random(), np.array([width, height])
    for _ in range(rng.randint(2, 14)):
        centre, radii = (noise.uniform([[0.15], [0.05]], [[0.85], [0.45]], (2, 2)) * size).tolist()
        turn, step = rng.choice((0, 0, rng.randrange(90))), rng.choice((10, 10, 45, 90))
        corners = cv2.ellipse2Poly([*map(int, centre)], [*map(int, radii)], turn, 45, 405, step)
        shake = noise.normal(0, rng.choice((0, 0, 3)), (len(corners), 2))
        outline = (np.array(corners) + shake).astype(np.int32)
        if rng.random() < shaded:
            rows, columns = inside = np.nonzero(cv2.fillPoly(blank(height, width), [outline], 255))
            phase = rows * rng.uniform(-0.3, 0.3) + columns * rng.uniform(-0.3, 0.3)
            grain = noise.random(len(rows)) * rng.choice((0.2, 1))
            ink[inside] = 255 * ((phase + grain) % 1 < rng.uniform(0.1, 0.8))
        cv2.polylines(ink, [outline], True, 255, rng.choice((1, 1, 2, 3)))
    if rng.random() < 0.25:
        cv2.rectangle(ink, (0, 0), (width - 1, height - 1), 255, 2)
    return ink
