"""Finds and names faces, and measures how often that is wrong.

The functions have the words and defaults of the command line, and give the fields of its --json.
The estimators for scikit-learn are in `facespan.sklearn`.
"""

from facespan import _core, networks
from facespan._bodies import actions, pose, throws
from facespan._core import InputError, set_threads
from facespan._evaluation import Evaluation, demo, evaluate, inspect
from facespan._faces import (
    Comparison,
    EmbeddedFace,
    Face,
    NamedFace,
    Verdict,
    compare,
    detect,
    embed,
    expression,
    identify_among,
    verify,
)
from facespan._gallery import Gallery, Server
from facespan._inputs import Photo, Photos, Samples
from facespan._models import Model, stages, train
from facespan._pictures import blur, crop, draw
from facespan._records import Record, Records
from facespan._tracking import TrackedFrame, Tracker, tracker, watch

__version__ = _core.version

__all__ = [
    "Comparison",
    "EmbeddedFace",
    "Evaluation",
    "Face",
    "Gallery",
    "InputError",
    "Model",
    "NamedFace",
    "Photo",
    "Photos",
    "Record",
    "Records",
    "Samples",
    "Server",
    "TrackedFrame",
    "Tracker",
    "Verdict",
    "blur",
    "actions",
    "compare",
    "crop",
    "demo",
    "detect",
    "draw",
    "embed",
    "evaluate",
    "expression",
    "identify_among",
    "inspect",
    "networks",
    "pose",
    "set_threads",
    "stages",
    "throws",
    "tracker",
    "train",
    "verify",
    "watch",
]
