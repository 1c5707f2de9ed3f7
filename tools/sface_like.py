"""Dresses dlib's ResNet as SFace, so that the default encoder's whole road can be tried without it.

Like SFace's file, the network takes one picture of 3 x 112 x 112 RGB values from 0 to 255, lists
its weights among its inputs, and gives strangers cosines near 0.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from dlib_resnet import EMBEDDING_SIZE, INPUT_SIDE, Floats, GraphBuilder
from onnx import compose, helper
from onnx.reference import ReferenceEvaluator
from PIL import Image

InputFormat = dict[str, Any]  # The [input] table of a manifest.

CHIN_ROWS = 16  # dlib's crop reaches lower than SFace's, whose last row is repeated.

# The square of an ORL photo that frames the face about as dlib's template does.
DEMO_FRAME = (3, 26, 89, 112)


def standardised(graph: GraphBuilder, pixels: str, dlib: InputFormat) -> str:
    mean = np.array(dlib["mean"], np.float32).reshape(3, 1, 1)
    centred = graph.node("Sub", pixels, graph.constant(mean))
    return graph.node("Div", centred, graph.constant(np.array(dlib["divisor"], np.float32)))


def reframed(graph: GraphBuilder, pixels: str, sface: InputFormat, dlib: InputFormat) -> str:
    """The part of SFace's crop that is dlib's, by the scale and shift that fit their templates."""
    ours, theirs = np.array(dlib["landmarks"]), np.array(sface["landmarks"])
    scale = np.sqrt(theirs.var(axis=0).sum() / ours.var(axis=0).sum())
    first = theirs.mean(axis=0) - scale * ours.mean(axis=0)
    corners = np.array([first, first + scale * (INPUT_SIDE - 1)])
    (left, top), (right, bottom) = corners / (np.add(sface["size"], [0, CHIN_ROWS]) - 1)
    ends = np.array([0, 0, 0, 0, 0, 0, CHIN_ROWS, 0], np.int64)
    return graph.node(
        "Resize",
        graph.node("Pad", pixels, graph.constant(ends), mode="edge"),
        graph.constant(np.array([0, 0, top, left, 1, 1, bottom, right], np.float32)),
        "",
        graph.constant(np.array([1, 3, INPUT_SIDE, INPUT_SIDE], np.int64)),
        mode="linear",
        coordinate_transformation_mode="tf_crop_and_resize",
    )


def mean_embedding(resnet: onnx.ModelProto, dlib: InputFormat, demo_faces: Path) -> Floats:
    crops = [
        Image.open(photo).convert("RGB").resize((INPUT_SIDE, INPUT_SIDE), box=DEMO_FRAME)
        for photo in sorted(demo_faces.glob("*/1.pgm"))
    ]
    images = ((np.array(crops) - dlib["mean"]) / dlib["divisor"]).astype(np.float32)
    (embeddings,) = ReferenceEvaluator(resnet).run(None, {"image": images.transpose(0, 3, 1, 2)})
    return np.asarray(np.asarray(embeddings).mean(axis=0), np.float32)


def convert(network: bytes, dlib: InputFormat, sface: InputFormat, demo_faces: Path) -> bytes:
    model = onnx.load_from_string(network)
    centre = mean_embedding(model, dlib, demo_faces)
    resnet = compose.add_prefix_graph(model.graph, "resnet/")

    graph = GraphBuilder(iter([]))
    image = standardised(graph, reframed(graph, "data", sface, dlib), dlib)
    graph.nodes += [helper.make_node("Identity", [image], [resnet.input[0].name]), *resnet.node]
    embedding = graph.node("Sub", resnet.output[0].name, graph.constant(centre))

    weights = [*graph.constants, *resnet.initializer]
    floats = onnx.TensorProto.FLOAT
    inputs = [helper.make_tensor_value_info("data", floats, [1, 3, *sface["size"]])]
    inputs += [helper.make_tensor_value_info(w.name, w.data_type, w.dims) for w in weights]
    outputs = [helper.make_tensor_value_info(embedding, floats, [1, EMBEDDING_SIZE])]
    model.graph.CopyFrom(helper.make_graph(graph.nodes, "sface-like", inputs, outputs, weights))
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())
