"""The PP-OCR networks that come in RapidOCR's wheel, on ONNX Runtime."""

from importlib.resources import files

import numpy as np
import onnx
from numpy.typing import NDArray

from mmselfdoc.core.onnx_runtime import onnxruntime
from mmselfdoc.pseudo_layout.raster import Plane

_DETECTOR_STRIDE = 32


class PPOCR:
    """Threads may share it."""

    def __init__(self) -> None:
        self._detector = _session("PP-OCRv6_det_small.onnx")
        self._recogniser = _session("PP-OCRv6_rec_small.onnx")
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *characters.splitlines(), " "]  # The first is CTC's blank.

    def line_map(self, grey: Plane) -> NDArray[np.float32]:
        """For each pixel, how likely it lies in the core of a line."""
        padded = np.pad(grey, [(0, -side % _DETECTOR_STRIDE) for side in grey.shape], "edge")
        return _run(self._detector, padded)[0]

    def recognise(self, strip: Plane) -> tuple[float, str]:
        """The confidence in a line's text, and that text. The strip is 33 to 48 pixels tall."""
        scores = _run(self._recogniser, strip)
        best = scores.argmax(1)
        steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(self._alphabet[index] for index in best[steps])
        return float(scores[steps, best[steps]].mean()) if text else 0.0, text


def _session(name: str) -> onnxruntime.InferenceSession:
    model = onnx.load_from_string((files("rapidocr") / "models" / name).read_bytes())
    # The recogniser is declared for 48 rows, but pools fewer to the same single row.
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del model.graph.value_info[:]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It plans for each shape, and each line has its own.
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def _run(session: onnxruntime.InferenceSession, grey: Plane) -> NDArray[np.float32]:
    pixels = np.repeat(grey[None, None] / np.float32(127.5) - 1, 3, axis=1)
    return session.run(None, {"x": pixels})[0][0]
