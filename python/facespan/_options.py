"""The keywords that several functions share. The library's own structs hold the defaults."""

import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypedDict

from facespan import _core
from facespan._inputs import FileName, Samples, as_names, as_samples, existing


class DetectorOptions(TypedDict, total=False):
    builtin: bool
    detector: FileName
    min_size: int
    max_size: int
    count: int
    step: float
    skin: bool


class ReaderOptions(DetectorOptions, total=False):
    encoder: FileName


class DataOptions(TypedDict, total=False):
    label: str
    group: str
    per_class: int
    shape: str
    votes: FileName
    classes: str | Iterable[str]
    positive: str


def fill(options: Mapping[str, Any], *structs: object) -> None:
    """Sets each option on the first struct that has it. None leaves the default."""
    owners = {
        name: struct for struct in reversed(structs) for name in dir(struct) if name[0] != "_"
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
        try:
            if isinstance(getattr(owners[name], name), list):
                value = [value] if isinstance(value, str) else [str(item) for item in value]
            setattr(owners[name], name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None


def reader_options(options: Mapping[str, Any]) -> _core.ReaderOptions:
    reader = _core.ReaderOptions()
    fill(options, reader, reader.search)
    return reader


def labelled(
    data: FileName | Samples,
    labels: Iterable[object] | None,
    groups: Iterable[object] | None,
    options: Mapping[str, Any],
    *structs: object,
) -> _core.DataSource | _core.Samples:
    """The data of `train` or `evaluate`. Options that do not say how to read it go to `structs`."""
    if isinstance(data, str | os.PathLike):
        if labels is not None or groups is not None:
            raise TypeError(
                "a file or folder has its own labels and groups; give pipeline= by name"
            )
        source = _core.DataSource(existing(data))
        fill(options, *structs, source.reading, source)
        return source
    if labels is None:
        raise TypeError("samples in memory need labels")
    fill(options, *structs)
    samples = as_samples(data)
    samples.labels = as_names(labels, "labels")
    samples.groups = as_names(() if groups is None else groups, "groups")
    return samples
