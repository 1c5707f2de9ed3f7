"""Reads a TensorFlow Lite file of float weights, without TensorFlow.

Fields are known by their positions in TensorFlow Lite's schema.fbs.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TENSOR_TYPES = {0: "<f4", 1: "<f2", 2: "<i4"}
INDEX_TYPES = {1: "<i4", 2: "<u2", 3: "u1"}


class Table:
    """A FlatBuffers table."""

    def __init__(self, data: bytes, start: int) -> None:
        self.data = data
        self.start = start

    def number(self, field: int, kind: str = "<i4") -> int:
        place = self._place(field)
        return self._read(place, kind) if place else 0

    def array(self, field: int, kind: str = "<i4") -> Array:
        if not self._place(field):
            return np.empty(0, kind)
        start = self._target(self._place(field))
        return np.frombuffer(self.data, kind, self._read(start, "<u4"), start + 4)

    def table(self, field: int) -> "Table":
        return Table(self.data, self._target(self._place(field)))

    def tables(self, field: int) -> list["Table"]:
        first = self._target(self._place(field)) + 4
        count = len(self.array(field))
        return [Table(self.data, self._target(first + 4 * i)) for i in range(count)]

    def has(self, field: int) -> bool:
        return self._place(field) > 0

    def _read(self, place: int, kind: str) -> int:
        return int(np.frombuffer(self.data, kind, 1, place)[0])

    def _target(self, place: int) -> int:
        return place + self._read(place, "<u4")

    def _place(self, field: int) -> int:
        """Where the field's value is, or zero if the table leaves it out."""
        offsets = self.start - self._read(self.start, "<i4")
        entry = 4 + 2 * field
        offset = self._read(offsets + entry, "<u2") if entry < self._read(offsets, "<u2") else 0
        return self.start + offset if offset else 0


@dataclass
class Operator:
    code: int
    inputs: list[int]
    output: int
    options: Table


@dataclass
class Model:
    """Tensors go by their numbers."""

    shapes: list[list[int]]
    constants: dict[int, Array]
    operators: list[Operator]
    input: int
    outputs: list[int]


def densified(values: Array, shape: list[int], sparsity: Table) -> Array:
    """A tensor from the values that are stored of it. Each level is dense or compressed by rows."""
    if len(sparsity.array(1)) > 0 or list(sparsity.array(0)) != list(range(len(shape))):
        raise ValueError("sparse tensors in blocks or in another order are not supported")
    places = np.zeros(1, int)
    for size, level in zip(shape, sparsity.tables(2), strict=True):
        if level.number(0, "i1") == 0:
            places = (places[:, None] * size + np.arange(size)).ravel()
        else:
            starts, indices = (
                level.table(field + 1).array(0, INDEX_TYPES[level.number(field, "u1")])
                for field in (2, 4)
            )
            places = np.repeat(places, np.diff(starts.astype(int))) * size + indices
    dense = np.zeros(np.prod(shape), values.dtype)
    dense[places] = values
    return dense


def read(data: bytes) -> Model:
    root = Table(data, int.from_bytes(data[:4], "little"))
    graph = root.tables(2)[0]
    buffers = root.tables(4)
    tensors = graph.tables(0)
    shapes = [tensor.array(0).tolist() for tensor in tensors]

    constants = {}
    for number, (tensor, shape) in enumerate(zip(tensors, shapes, strict=True)):
        stored = buffers[tensor.number(2, "<u4")].array(0, "u1")
        if len(stored) > 0:
            values = stored.view(TENSOR_TYPES[tensor.number(1, "i1")])
            if tensor.has(6):
                values = densified(values, shape, tensor.table(6))
            wide = np.float32 if values.dtype.kind == "f" else np.int64
            constants[number] = values.reshape(shape).astype(wide)

    # Codes outgrew their first field, of one byte.
    codes = [max(code.number(0, "i1"), code.number(3)) for code in root.tables(1)]
    operators = [
        Operator(
            codes[each.number(0, "<u4")], each.array(1).tolist(), each.array(2)[0], each.table(4)
        )
        for each in graph.tables(3)
    ]
    return Model(shapes, constants, operators, graph.array(1)[0], graph.array(2).tolist())
