"""Bodies in photos and videos."""

from collections.abc import Iterable
from typing import Unpack

from facespan import _core
from facespan._inputs import FileName, Photos, as_paths, as_photos, existing
from facespan._options import NamingOptions, filled
from facespan._records import Record, Records, reported, warn_of


class PoseOptions(NamingOptions, total=False):
    csv: FileName
    annotate: FileName
    in_space: bool  # The command's --3d.
    fingers: bool


class ActionsOptions(NamingOptions, total=False):
    hoop: str | Iterable[float]
    speed: float
    report: FileName
    annotate: FileName


class ThrowsOptions(ActionsOptions, total=False):
    player: str
    actions: FileName
    action: str
    model: FileName
    ball: bool
    by: str
    save: FileName
    fingers: bool


def pose(photos: Photos, **options: Unpack[PoseOptions]) -> Records[Record]:
    """For each photo or video its `people`, and its `frames` with their poses and angles."""
    document = Record(_core.pose(as_photos(photos), filled(_core.PoseOptions(), options)))
    files = document.inputs
    skipped = [
        Record({"path": file.path, "error": file.error}) for file in files if "error" in file
    ]
    read = [file for file in files if "people" in file]
    if skipped and not read:
        raise _core.InputError(f"{skipped[0].path}: {skipped[0].error}")
    warn_of(skipped)
    posed = Records(read, skipped)
    posed.passed_over = document.passed_over if any(document.passed_over.values()) else None
    return posed


def actions(video: FileName, **options: Unpack[ActionsOptions]) -> Record:
    """The `people` in a video of basketball, each with a `timeline` of what they do."""
    return reported(_core.actions(existing(video), filled(_core.ActionsOptions(), options)))


def throws(inputs: FileName | Iterable[FileName], **options: Unpack[ThrowsOptions]) -> Record:
    """The `throws` in videos or keypoints with each `result`, and how steady the `shooters` are."""
    paths = [existing(path) for path in as_paths(inputs)]
    return reported(_core.throws(paths, filled(_core.ThrowsOptions(), options)))
