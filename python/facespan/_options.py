"""The keywords that several functions share. The library's own structs hold the defaults."""

import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypedDict, TypeVar

from facespan import _core
from facespan._inputs import FileName, Samples, as_names, as_samples, existing

Struct = TypeVar("Struct")

# The fields that hold further options, which are given as keywords too.
_NESTED = ("networks", "search", "naming", "reading", "filter", "watching")
# The fields that hold a few numbers, which the command line parts with commas.
_PLACES = ("at", "hoop")


class DetectorOptions(TypedDict, total=False):
    builtin: bool
    detector: FileName
    min_size: int
    max_size: int
    count: int
    min_confidence: float
    step: float
    skin: bool


class NetworkOptions(DetectorOptions, total=False):
    encoder: FileName


class ServerOptions(TypedDict, total=False):
    port: int
    token: str
    keys: FileName
    host: str
    allow_host: str | Iterable[str]
    allow_origin: str | Iterable[str]
    tls_cert: FileName
    tls_key: FileName
    behind_proxy: bool
    queue: int
    log: FileName
    camera: str | Iterable[str] | Mapping[str, str]  # "NAME=ADDRESS", or {NAME: ADDRESS}
    cameras: FileName
    mqtt: str
    keep_visits: float  # In days.
    false_match_rate: float


class NamingOptions(TypedDict, total=False):
    gallery: FileName
    person: str
    at: str | Iterable[float]
    false_match_rate: float


class DataOptions(TypedDict, total=False):
    label: str
    group: str
    per_class: int
    shape: str
    votes: FileName
    classes: str | Iterable[str]
    positive: str


def _owners(struct: object) -> dict[str, object]:
    owners: dict[str, object] = {}
    for name in dir(struct):
        if name in _NESTED:
            owners = _owners(getattr(struct, name)) | owners
        elif name[0] != "_":
            owners[name] = struct
    return owners


def filled(struct: Struct, options: Mapping[str, Any], *others: object) -> Struct:
    """Sets each option on the struct, or the first other that has it. None leaves the default."""
    owners = {
        name: owner for one in (*reversed(others), struct) for name, owner in _owners(one).items()
    }
    for name, value in options.items():
        if name not in owners:
            hints = "".join(
                f"; did you mean '{hint}'?" for hint in get_close_matches(name, owners, 1)
            )
            raise TypeError(f"'{name}' is not an option here{hints}")
        if value is None:
            continue
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if name == "camera" and isinstance(value, Mapping):
            value = [f"{camera}={address}" for camera, address in value.items()]
        try:
            if name in _PLACES and not isinstance(value, str):
                value = ",".join(map(str, value))
            if isinstance(getattr(owners[name], name), list):
                value = [value] if isinstance(value, str) else [str(item) for item in value]
            setattr(owners[name], name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
    return struct


def labelled(
    data: FileName | Samples,
    labels: Iterable[object] | None,
    groups: Iterable[object] | None,
    options: Mapping[str, Any],
    struct: object,
) -> _core.DataSource | _core.Samples:
    """The data of `train` or `evaluate`. Options that do not say how to read it go to `struct`."""
    if isinstance(data, str | os.PathLike):
        if labels is not None or groups is not None:
            raise TypeError(
                "a file or folder has its own labels and groups; give pipeline= by name"
            )
        source = _core.DataSource(existing(data))
        filled(struct, options, source)
        return source
    if labels is None:
        raise TypeError("samples in memory need labels")
    filled(struct, options)
    samples = as_samples(data)
    samples.labels = as_names(labels, "labels")
    samples.groups = as_names(() if groups is None else groups, "groups")
    return samples
