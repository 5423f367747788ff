"""Winograd's method for 3×3 convolutions, which needs down to a quarter of the products.

For a patch d of S×S pixels and a kernel g, the M×M tile of output is Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A,
where S = M + 2: exact, but for rounding. With patches flattened, each two-sided product is one
product with a Kronecker square.
"""

import numpy as np

_POINTS = (0, 1, -1, 2, -2)
# Below these, the transforms or the reading of the larger kernels cost what the products save.
_MIN_CHANNELS, _MIN_TILES = 64, 32


def best_tile(channels: int, pixels: int) -> int | None:
    """M, or None where the direct method is as fast."""
    if channels < _MIN_CHANNELS:
        return None
    return next((tile for tile in (4, 2) if pixels >= _MIN_TILES * tile**2), None)


def transforms(tile: int) -> list[np.ndarray]:
    """The Kronecker squares of G, Bᵀ and Aᵀ."""

    def evaluation(terms: int) -> np.ndarray:
        """Evaluates a polynomial of so many terms at the points, and at infinity."""
        finite = np.vander(_POINTS[: tile + 1], terms, increasing=True)
        return np.vstack([finite, np.eye(terms)[-1]])

    matrices = evaluation(3), np.linalg.inv(evaluation(tile + 2)).T, evaluation(tile).T
    return [np.kron(matrix, matrix) for matrix in matrices]
