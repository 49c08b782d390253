"""DeBERTa-v3's forward pass as an ONNX graph, built from the published weights so that PyTorch is not needed.

The graph reads one sequence at a time, so a result never depends on what else is being judged.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]

_RUNTIME_OPS = "com.microsoft"
# Weights use 7 of their 8 bits: with all 8, sums overflow on CPUs that lack VNNI.
_WEIGHT_RANGE = 63
_ACTIVATION_RANGE = 127
_MIXING_BLOCK = 64


def build_graphs(config: Mapping[str, Any], weights: Any, *, quantize: bool) -> Iterator[onnx.ModelProto]:
    """The network in two halves: word embeddings to the middle layer's states, and those to class logits.

    `weights` is an open safetensors file.
    """
    layers = config["num_hidden_layers"]
    for half in (range(layers // 2), range(layers // 2, layers)):
        yield _Deberta(config, weights, quantize).build(half)


def relative_positions(config: Mapping[str, Any]) -> NDArray[np.int64]:
    """The row of the position table for each pair of tokens: exact when near, logarithmic when far."""
    window, buckets = config["max_position_embeddings"], config["position_buckets"]
    near = buckets // 2
    offset = np.arange(window)[:, None] - np.arange(window)
    distance = np.maximum(np.abs(offset), 1)
    far = np.ceil(np.log(distance / near) / np.log((window - 1) / near) * (near - 1)) + near
    bucket = np.where(distance <= near, offset, np.sign(offset) * far).astype(np.int64)
    return np.asarray(np.clip(bucket + buckets, 0, 2 * buckets - 1), np.int64)


def _hadamard(size: int) -> Floats:
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / np.sqrt(size), np.float32)


class _Deberta:
    def __init__(self, config: Mapping[str, Any], weights: Any, quantize: bool) -> None:
        self._config = config
        self._weights = weights
        self._quantize = quantize
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._head_width = self._width // self._heads
        self._model = helper.make_model(
            helper.make_graph([], "deberta", [], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPS, 1)],
            ir_version=8,
        )
        self._graph = self._model.graph

    def build(self, layers: range) -> onnx.ModelProto:
        positions, last = self._position_table(), self._config["num_hidden_layers"] - 1
        states = self._normalize("states", "deberta.embeddings.LayerNorm") if 0 in layers else "states"
        for index in layers:
            name = f"deberta.encoder.layer.{index}"
            attended = self._attend(states, f"{name}.attention.self", positions)
            if index == last:  # Only the first token reaches the classifier.
                attended, states = (self._op("Gather", x, self._integers(0)) for x in (attended, states))
            states = self._add_and_normalize(attended, states, f"{name}.attention.output")
            widened = self._gelu(self._dense(states, f"{name}.intermediate.dense"))
            states = self._add_and_normalize(widened, states, f"{name}.output")
        if last in layers:
            pooled = self._gelu(self._exact_product(states, *self._parameters("pooler.dense")))
            states = self._exact_product(pooled, *self._parameters("classifier"))

        describe = helper.make_tensor_value_info
        self._graph.input.extend(
            [
                describe("states", TensorProto.FLOAT, ["tokens", self._width]),
                describe("positions", TensorProto.INT64, ["tokens", "tokens"]),
                describe("first_position", TensorProto.INT64, [1]),
                describe("end_position", TensorProto.INT64, [1]),
            ]
        )
        self._graph.output.append(describe(states, TensorProto.FLOAT, ["rows", "columns"]))
        return self._model

    def _position_table(self) -> Floats:
        table = self._tensor("deberta.encoder.rel_embeddings.weight")
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        gain, bias = self._parameters("deberta.encoder.LayerNorm")
        return np.asarray((table - table.mean(axis=1, keepdims=True)) / spread * gain + bias, np.float32)

    def _attend(self, states: str, name: str, positions: Floats) -> str:
        """Disentangled attention: content to content, content to position and position to content."""
        scale = np.float32((3 * self._head_width) ** -0.5)
        query_weight, query_bias = (x * scale for x in self._parameters(f"{name}.query_proj"))
        key_weight, key_bias = self._parameters(f"{name}.key_proj")
        value_weight, value_bias = self._parameters(f"{name}.value_proj")
        projected = self._product(
            states,
            np.concatenate([query_weight, key_weight, value_weight]),
            np.concatenate([query_bias, key_bias, value_bias]),
        )
        by_head = self._op("Reshape", projected, self._integers(0, 3, self._heads, self._head_width))
        stacked = self._op("Transpose", by_head, perm=[1, 2, 0, 3])
        query, key, value = (
            self._op("Gather", stacked, self._constant(np.array(i, np.int64))) for i in range(3)
        )

        scores = self._op("MatMul", query, self._op("Transpose", key, perm=[0, 2, 1]))
        rows = self._op("Expand", "positions", self._integers(self._heads, 1, 1))
        to_position = self._position_scores(query, positions @ key_weight.T + key_bias, rows)
        columns = self._op("Transpose", rows, perm=[0, 2, 1])
        from_position = self._position_scores(key, positions @ query_weight.T + query_bias, columns)
        scores = self._op("Add", scores, to_position)
        scores = self._op("Add", scores, self._op("Transpose", from_position, perm=[0, 2, 1]))
        attended = self._op("MatMul", self._op("Softmax", scores, axis=-1), value)
        return self._op(
            "Reshape", self._op("Transpose", attended, perm=[1, 0, 2]), self._integers(0, self._width)
        )

    def _position_scores(self, content: str, table: Floats, index: str) -> str:
        by_head = self._constant(table.reshape(-1, self._heads, self._head_width).transpose(1, 2, 0))
        in_use = self._op("Slice", by_head, "first_position", "end_position", self._integers(2))
        return self._op("GatherElements", self._op("MatMul", content, in_use), index, axis=2)

    def _add_and_normalize(self, update: str, states: str, name: str) -> str:
        return self._normalize(
            self._op("Add", self._dense(update, f"{name}.dense"), states), f"{name}.LayerNorm"
        )

    def _normalize(self, states: str, name: str) -> str:
        gain, bias = map(self._constant, self._parameters(name))
        return self._op("LayerNormalization", states, gain, bias, epsilon=self._config["layer_norm_eps"])

    def _gelu(self, states: str) -> str:
        return self._op("Gelu", states, domain=_RUNTIME_OPS)

    def _dense(self, states: str, name: str) -> str:
        return self._product(states, *self._parameters(name))

    def _product(self, states: str, weight: Floats, bias: Floats) -> str:
        return (self._integer_product if self._quantize else self._exact_product)(states, weight, bias)

    def _exact_product(self, states: str, weight: Floats, bias: Floats) -> str:
        return self._op("Add", self._op("MatMul", states, self._constant(weight.T)), self._constant(bias))

    def _integer_product(self, states: str, weight: Floats, bias: Floats) -> str:
        """The same product in 8-bit integers, with a scale for each token and each output.

        A few of DeBERTa's channels are far larger than the rest and would use up the integer range.
        Rotating both operands by a Hadamard matrix spreads those channels out and keeps the product.
        """
        rotation = _hadamard(_MIXING_BLOCK)
        blocks = self._op("Reshape", states, self._integers(-1, _MIXING_BLOCK))
        rotated = self._op("MatMul", blocks, self._constant(rotation))
        states = self._op("Reshape", rotated, self._integers(-1, weight.shape[1]))
        weight = (weight.reshape(-1, _MIXING_BLOCK) @ rotation).reshape(weight.shape)

        weight_scale = np.abs(weight).max(axis=1) / np.float32(_WEIGHT_RANGE)
        whole_weight = np.rint(weight / weight_scale[:, None]).astype(np.int8).T
        token_scale = self._op("ReduceMax", self._op("Abs", states), axes=[1])
        step, zero = (
            self._constant(np.array(1 / _ACTIVATION_RANGE, np.float32)),
            self._constant(np.array(128, np.uint8)),
        )
        whole_states = self._op("QuantizeLinear", self._op("Div", states, token_scale), step, zero)
        product = self._op(
            "MatMulIntegerToFloat",
            *(whole_states, self._constant(whole_weight), step, self._constant(weight_scale), zero),
            domain=_RUNTIME_OPS,
        )
        return self._op("Add", self._op("Mul", product, token_scale), self._constant(bias))

    def _parameters(self, name: str) -> tuple[Floats, Floats]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Floats:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
