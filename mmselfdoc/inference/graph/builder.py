"""A short way to write ONNX nodes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from onnx import GraphProto, helper, numpy_helper

Value = str  # The name of a tensor in the graph.


class Builder:
    """`builder.Add(x, 1.0)` appends that operator to the graph and returns its output.

    An input that is no name becomes a constant: float32, or int64 for whole numbers.
    """

    def __init__(self, graph: GraphProto, prefix: str = "") -> None:
        self.graph = graph
        self._prefix = prefix

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        return partial(self._node, operator)

    def constant(self, value: Any) -> Value:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64, copy=False)
        name = f"{self._prefix}constant{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def column(self, table: Value, index: int) -> Value:
        return self.Gather(table, index, axis=1)

    def enlarge(self, maps: Value, times: int) -> Value:
        """Repeats each cell, as torch's nearest interpolation does."""
        modes = dict(coordinate_transformation_mode="asymmetric", nearest_mode="floor")
        return self.Resize(maps, "", np.array([1, 1, times, times], float), **modes)

    def best(self, scores: Value, count: int) -> Value:
        """The positions of the highest scores, best first. There may be fewer than `count`."""
        return self.TopK(scores, self.Min(self.Shape(scores), count), outputs=2)[1]

    def _node(self, operator: str, *inputs: Any, outputs: int | str = 1, **attributes: Any) -> Any:
        """`outputs` is their number, or the name of the only one."""
        name = f"{self._prefix}{operator}{len(self.graph.node)}"
        results = [outputs] if isinstance(outputs, str) else [f"{name}_{i}" for i in range(outputs)]
        arguments = [self.constant(value) for value in inputs]
        self.graph.node.append(helper.make_node(operator, arguments, results, name, **attributes))
        return results[0] if len(results) == 1 else results
