"""Converts MobileFaceNet, and MediaPipe's body and hand networks, from TensorFlow Lite to ONNX.

Values are channels-last, as TensorFlow has them. Each operator that ONNX defines channels-first
stands between two transposes, and those that cancel are left out. The result takes one picture.
"""

from typing import Any

import numpy as np
import onnx
import tflite
from onnx import helper, numpy_helper
from tflite import Operator

CHANNELS_FIRST = [0, 3, 1, 2]
CHANNELS_LAST = [0, 2, 3, 1]
# These only widen or unpack a constant, which reading the file has done.
DEQUANTIZE, DENSIFY = 6, 124
SAME_PADDING = 0
RELU, RELU6 = 1, 3
# Relu, abs, sub, mul and add: how an old TensorFlow spells PReLU, as relu(x) + a * (x - abs(x)).
SPELT_PRELU = [19, 101, 41, 18, 0]


class Converter:
    def __init__(self, model: tflite.Model) -> None:
        self.shapes = model.shapes
        self.constants = dict(model.constants)
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.values = {model.input: "input"}
        self.planes: dict[str, str] = {}  # The channels-first form of each value that has one.

    def add_all(self, operators: list[Operator]) -> None:
        while operators:
            group = operators[: len(SPELT_PRELU)]
            if [operator.code for operator in group] == SPELT_PRELU:
                slopes = self.weight(2 * self.constants[group[3].inputs[0]][:, None, None])
                self.values[group[-1].output] = self.on_planes("PRelu", group[0], slopes)
                operators = operators[len(group) :]
            else:
                self.add(operators[0])
                operators = operators[1:]

    def add(self, operator: Operator) -> None:
        if operator.code in (DEQUANTIZE, DENSIFY):
            self.constants[operator.output] = self.constants[operator.inputs[0]]
            return
        by_code = {
            0: self.sum,
            2: self.concatenation,
            3: self.convolution,
            4: self.depthwise_convolution,
            5: self.depth_to_space,
            9: self.fully_connected,
            14: self.logistic,
            17: self.max_pool,
            22: self.reshape,
            23: self.resize,
            34: self.pad,
            40: self.mean,
        }
        self.values[operator.output] = by_code[operator.code](operator)

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def weight(self, values: Any) -> str:
        name = f"weight_{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.array(values, order="C"), name))
        return name

    def operand(self, operator: Operator, position: int = 0) -> str:
        tensor = operator.inputs[position]
        return self.values.get(tensor) or self.weight(self.constants[tensor])

    def on_planes(self, kind: str, operator: Operator, *inputs: str, **attributes: Any) -> str:
        value = self.operand(operator)
        planes = self.planes.get(value) or self.node("Transpose", value, perm=CHANNELS_FIRST)
        return self.from_planes(self.node(kind, planes, *inputs, **attributes))

    def from_planes(self, planes: str) -> str:
        value = self.node("Transpose", planes, perm=CHANNELS_LAST)
        self.planes[value] = planes
        return value

    def activated(self, value: str, operator: Operator, field: int) -> str:
        activation = operator.options.number(field, "i1")
        if activation == RELU6:
            return self.node("Clip", value, self.weight(np.float32(0)), self.weight(np.float32(6)))
        return self.node("Relu", value) if activation == RELU else value

    def window(self, operator: Operator) -> dict[str, Any]:
        options = operator.options
        same = options.number(0, "i1") == SAME_PADDING
        return {
            "auto_pad": "SAME_UPPER" if same else "VALID",
            "strides": [options.number(2), options.number(1)],
        }

    def filtered(self, operator: Operator, filters: tflite.Array, groups: int) -> str:
        inputs = self.weight(filters), self.operand(operator, 2)
        return self.on_planes("Conv", operator, *inputs, group=groups, **self.window(operator))

    def convolution(self, operator: Operator) -> str:
        filters = self.constants[operator.inputs[1]].transpose(CHANNELS_FIRST)
        return self.activated(self.filtered(operator, filters, 1), operator, 3)

    def depthwise_convolution(self, operator: Operator) -> str:
        filters = self.constants[operator.inputs[1]].transpose(3, 0, 1, 2)
        channels = self.shapes[operator.inputs[0]][3]
        return self.activated(self.filtered(operator, filters, channels), operator, 4)

    def max_pool(self, operator: Operator) -> str:
        size = [operator.options.number(4), operator.options.number(3)]
        return self.on_planes("MaxPool", operator, kernel_shape=size, **self.window(operator))

    def fully_connected(self, operator: Operator) -> str:
        inputs = (self.operand(operator, i) for i in range(3))
        return self.activated(self.node("Gemm", *inputs, transB=1), operator, 0)

    def sum(self, operator: Operator) -> str:
        first, second = self.operand(operator), self.operand(operator, 1)
        if first in self.planes and second in self.planes:
            total = self.on_planes("Add", operator, self.planes[second])
        else:
            total = self.node("Add", first, second)
        return self.activated(total, operator, 0)

    def concatenation(self, operator: Operator) -> str:
        parts = (self.operand(operator, i) for i in range(len(operator.inputs)))
        return self.node("Concat", *parts, axis=operator.options.number(0))

    def depth_to_space(self, operator: Operator) -> str:
        return self.on_planes("DepthToSpace", operator, blocksize=operator.options.number(0))

    def logistic(self, operator: Operator) -> str:
        return self.node("Sigmoid", self.operand(operator))

    def reshape(self, operator: Operator) -> str:
        shape = self.weight([1, *self.shapes[operator.output][1:]])
        return self.node("Reshape", self.operand(operator), shape)

    def resize(self, operator: Operator) -> str:
        before, after = (np.array(self.shapes[i]) for i in (operator.inputs[0], operator.output))
        scales = self.weight((after / before)[CHANNELS_FIRST].astype(np.float32))
        if not operator.options.number(3, "i1"):
            raise ValueError("only resizing about half-pixel centres is supported")
        return self.on_planes("Resize", operator, "", scales, mode="linear")

    def pad(self, operator: Operator) -> str:
        starts_then_ends = self.constants[operator.inputs[1]].T.ravel()
        return self.node("Pad", self.operand(operator), self.weight(starts_then_ends))

    def mean(self, operator: Operator) -> str:
        axes = self.constants[operator.inputs[1]].tolist()
        keep = operator.options.number(0, "i1")
        return self.node("ReduceMean", self.operand(operator), axes=axes, keepdims=keep)


def convert(
    data: bytes, channels_first_input: bool = False, scaling: tuple[float, float] | None = None
) -> bytes:
    """With a `scaling`, a mean and a divisor, the network applies that to its planes itself."""
    model = tflite.read(data)
    converter = Converter(model)
    shape = model.shapes[model.input]
    if channels_first_input:
        shape = [shape[axis] for axis in CHANNELS_FIRST]
        planes = "input"
        if scaling:
            mean, factor = np.array([[scaling[0]], [1 / scaling[1]]], np.float32)
            planes = converter.node("Sub", planes, converter.weight(mean))
            planes = converter.node("Mul", planes, converter.weight(factor))
        converter.values[model.input] = converter.from_planes(planes)
    converter.add_all(model.operators)

    def declared(name: str, shape: list[int]) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, *shape[1:]])

    outputs = [declared(converter.values[i], model.shapes[i]) for i in model.outputs]
    used = {name for node in converter.nodes for name in node.input} | {o.name for o in outputs}
    nodes = [node for node in converter.nodes if node.output[0] in used]
    graph = helper.make_graph(
        nodes, "converted", [declared("input", shape)], outputs, converter.weights
    )
    network = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
    return bytes(network.SerializeToString())
