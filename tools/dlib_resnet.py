"""Converts dlib's face recognition ResNet (public domain) to ONNX, without dlib.

The network takes N x 3 x 150 x 150 RGB values, less their mean and over 256, and gives N x 128.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]

# Channels and count of the residual blocks of each level. All but the first start by halving.
LEVELS = [(32, 3), (64, 4), (128, 3), (256, 3), (256, 1)]
INPUT_SIDE = 150
EMBEDDING_SIZE = 128


def layer_parameters(data: bytes) -> Iterator[Floats]:
    """The parameters of each convolution, affine and final layer, from the input onward."""
    layer_tag = re.compile(rb"\x01\x05con_\d|\x01\x07affine_|\x01\x04fc_2")
    position = 0

    def integer() -> int:
        # dlib writes a byte that gives the length, then the value, least significant byte first.
        nonlocal position
        start = position + 1
        position = start + (data[position] & 0x0F)
        return int.from_bytes(data[start:position], "little")

    while tag := layer_tag.search(data, position):
        position = tag.end()
        if tag[0].endswith(b"fc_2"):
            integer()  # Outputs.
            integer()  # Inputs.
        integer()  # The version of the tensor's format.
        count = integer() * integer() * integer() * integer()
        yield np.frombuffer(data, "<f4", count, position)
        position += 4 * count


class GraphBuilder:
    def __init__(self, parameters: Iterator[Floats]) -> None:
        self.parameters = parameters
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def convolution(self, source: str, channels: int, side: int, stride: int) -> str:
        """A convolution with the affine layer that follows it folded into its weights."""
        values = next(self.parameters)
        weights, bias = values[:-channels].reshape(channels, -1, side, side), values[-channels:]
        gain, shift = next(self.parameters).reshape(2, channels)
        return self.node(
            "Conv",
            source,
            self.constant(weights * gain.reshape(-1, 1, 1, 1)),
            self.constant(bias * gain + shift),
            strides=[stride] * 2,
            pads=[side // 2 if stride == 1 else 0] * 4,
        )

    def padded(self, source: str, channels: int = 0, pixels: int = 0) -> str:
        """dlib adds tensors of unequal shape as if the smaller ended in zeros."""
        if channels == pixels == 0:
            return source
        ends = np.array([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64)
        return self.node("Pad", source, self.constant(ends))

    def branch(self, source: str, channels: int, stride: int) -> str:
        first = self.node("Relu", self.convolution(source, channels, 3, stride))
        return self.convolution(first, channels, 3, 1)


def convert(data: bytes) -> bytes:
    graph = GraphBuilder(layer_parameters(data))
    value = graph.node("Relu", graph.convolution("image", 32, 7, 2))
    value = graph.node("MaxPool", value, kernel_shape=[3, 3], strides=[2, 2])
    side, width = 35, 32
    for level, (channels, blocks) in enumerate(LEVELS):
        for block in range(blocks):
            if level > 0 and block == 0:
                branch = graph.padded(graph.branch(value, channels, 2), pixels=1 - side % 2)
                pooled = graph.node("AveragePool", value, kernel_shape=[2, 2], strides=[2, 2])
                value = graph.padded(pooled, channels=channels - width)
                side, width = side // 2, channels
            else:
                branch = graph.branch(value, channels, 1)
            value = graph.node("Relu", graph.node("Add", value, branch))
    value = graph.node("Flatten", graph.node("GlobalAveragePool", value))
    projection = next(graph.parameters).reshape(width, EMBEDDING_SIZE)
    value = graph.node("MatMul", value, graph.constant(projection))

    floats = onnx.TensorProto.FLOAT
    inputs = [helper.make_tensor_value_info("image", floats, ["N", 3, INPUT_SIDE, INPUT_SIDE])]
    outputs = [helper.make_tensor_value_info(value, floats, ["N", EMBEDDING_SIZE])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dlib-resnet", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 13)],
        ir_version=8,
    )
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())
