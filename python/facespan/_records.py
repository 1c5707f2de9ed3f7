"""Results: the documents of --json, with their fields as attributes too."""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from facespan._core import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger("facespan")


class Record(dict[str, Any]):
    """A dict whose items are also attributes: `face.box` is `face["box"]`."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__({name: _with_records(value) for name, value in fields.items()})

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no '{name}', only {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


Row = TypeVar("Row", bound=Record)


class Records(list[Row]):
    """A list of results. `skipped` has the `path` and `error` of each input passed over.

    With `frames=True`, `frames` has the faces of each frame of each video.
    `passed_over` counts what was not read in the folders given, and is None if all was.
    """

    def __init__(self, rows: Iterable[Row] = (), skipped: Iterable[Record] = ()) -> None:
        super().__init__(rows)
        self.skipped = list(skipped)
        self.frames: list[Record] = []
        self.copies: list[Record] = []
        self.passed_over: Record | None = None

    def to_frame(self) -> "DataFrame":
        """A row for each, with a box as the columns x, y, width and height. Needs pandas."""
        import pandas

        return pandas.DataFrame([_flattened(row) for row in self])


def _with_records(value: Any) -> Any:
    if type(value) is dict:
        return Record(value)
    if type(value) is list and value and isinstance(value[0], dict):
        return Records(map(Record, value))
    return value


def _flattened(record: Record) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in record.items():
        if name == "box":
            cells.update(zip(("x", "y", "width", "height"), value, strict=True))
        elif isinstance(value, Record):
            cells.update({f"{name}.{inner}": cell for inner, cell in _flattened(value).items()})
        else:
            cells[name] = value
    return cells


def _complaint(document: Mapping[str, Any]) -> str:
    name = document["path"] or f"image {document.get('input', 'in memory')}"
    return f"{name}: {document['error']}"


def warn_of(skipped: Iterable[Mapping[str, Any]]) -> None:
    for document in skipped:
        log.warning("skipped %s", _complaint(document))


def reported(document: Mapping[str, Any]) -> Record:
    """The document of a task, whose `skipped` inputs are also logged."""
    warn_of(document["skipped"])
    return Record(document)


def passed_over_in(documents: list[dict[str, Any]]) -> Record | None:
    """Takes the counts of a batch out of the document that bears them."""
    counts = [Record(one.pop("passed_over")) for one in documents if "passed_over" in one]
    return counts[0] if counts else None


def sifted(documents: list[dict[str, Any]]) -> tuple[list[dict[str, Any]], list[Record]]:
    """The answers of a batch, and what it skipped. Raises InputError if it skipped everything."""
    answers = [document for document in documents if "error" not in document]
    skipped = [Record(document) for document in documents if "error" in document]
    if skipped and not answers:
        raise InputError(_complaint(skipped[0]))
    warn_of(skipped)
    return answers, skipped
