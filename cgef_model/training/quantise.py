"""Shrink an ONNX transformer to 8-bit products whose result does not depend on the batch.

ONNX Runtime's own dynamic quantiser picks one scale for a whole batch. Here each token gets its own, which is also
closer to the exact result.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_WEIGHT_LEVELS = 63  # 7 bits: wider weights overflow on processors without VNNI
_LARGE_TABLE = 100_000


def quantise_graph(model: onnx.ModelProto) -> None:
    rewrite = _Rewrite(model.graph)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in rewrite.weights:
            rewrite.product(node)
        elif node.op_type == "Gather" and rewrite.is_large_table(node.input[0]):
            rewrite.lookup(node)
        else:
            rewrite.nodes.append(node)
    used = {name for node in rewrite.nodes for name in node.input}
    weights = [weight for name, weight in rewrite.weights.items() if name in used]
    graph = model.graph
    graph.CopyFrom(helper.make_graph(rewrite.nodes, graph.name, graph.input, graph.output, weights))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


class _Rewrite:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.weights = {weight.name: weight for weight in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []
        self._quantised: dict[str, tuple[str, str]] = {}
        self._one = self._constant(np.array(1, np.float32))
        self._levels = self._constant(np.array(127, np.float32))
        self._zero = self._constant(np.array(128, np.uint8))

    def is_large_table(self, name: str) -> bool:
        return name in self.weights and np.prod(self.weights[name].dims) > _LARGE_TABLE

    def lookup(self, node: onnx.NodeProto) -> None:
        table = self._constant(numpy_helper.to_array(self.weights[node.input[0]]).astype(np.float16))
        self._add("Cast", self._add("Gather", table, node.input[1]), to=TensorProto.FLOAT, out=node.output[0])

    def product(self, node: onnx.NodeProto) -> None:
        weight = numpy_helper.to_array(self.weights[node.input[1]])
        column_scales = np.abs(weight).max(axis=0).clip(1e-12) / _WEIGHT_LEVELS
        codes = self._constant(np.rint(weight / column_scales).astype(np.int8))
        tokens, token_scales = self._per_token(node.input[0])
        inputs = tokens, codes, self._one, self._constant(column_scales), self._zero
        product = self._add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        self._add("Mul", product, token_scales, out=node.output[0])

    def _per_token(self, name: str) -> tuple[str, str]:
        if name not in self._quantised:
            largest = self._add("ReduceMax", self._add("Abs", name), axes=[-1])
            scales = self._add("Div", largest, self._levels)
            scaled = self._add("Mul", name, self._add("Reciprocal", scales))
            self._quantised[name] = self._add("QuantizeLinear", scaled, self._one, self._zero), scales
        return self._quantised[name]

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"quantised_weight_{len(self.weights)}"
        self.weights[name] = numpy_helper.from_array(array, name)
        return name

    def _add(self, operator: str, *inputs: str, out: str = "", **attributes: Any) -> str:
        out = out or f"quantised_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [out], **attributes))
        return out
