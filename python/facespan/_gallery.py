"""People, photos and faces, in the file that the command line and the web app use too."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from facespan import _core
from facespan._faces import Face, faces_of
from facespan._inputs import (
    FileName,
    Photo,
    Photos,
    Scheduler,
    as_photo,
    as_photos,
    cluster_at,
    existing,
)
from facespan._options import ReaderOptions, reader_options
from facespan._records import Record, Records, log, warn_of


class NamedFace(Face):
    name: str | None
    reason: str | None  # Why it has no name.
    reason_code: str | None  # "no_match", "too_poor", "name_taken" or "two_names"
    similarity: float
    threshold: float


class Gallery:
    """A gallery file, which `enroll` or `scan` makes. Threads and processes may share one.

    With no `encoder` it uses the one that filled the file. `Gallery(":memory:")` has no file, and
    lasts as long as the object.
    """

    def __init__(self, path: FileName = _core.GALLERY, **options: Unpack[ReaderOptions]) -> None:
        limits = (options.get("min_size"), options.get("max_size"), options.get("count"))
        search_is_given = any(limit is not None for limit in limits)
        self._file = _core.Gallery(path, reader_options(options), search_is_given)

    @property
    def path(self) -> Path:
        return self._file.path

    def enroll(self, photos: Photos, *, name: str | None = None) -> Record:
        """Adds the people of a labelled folder or CSV; or, with `name`, photos of that person."""
        if name is not None:
            if name != name.encode(errors="ignore").decode():
                raise _core.InputError(f"the name {name!r} is not UTF-8")
            report = self._file.enroll_named(name, as_photos(photos))
        elif isinstance(photos, str | os.PathLike):
            report = self._file.enroll_labelled(existing(photos))
        else:
            raise TypeError("give one folder or CSV of labelled photos, or say who with name=")
        warn_of(report["skipped"])
        for poor in report["too_poor"]:
            log.warning("%s is of no use for naming: %s", poor["path"], poor["reason"])
        for alias in report["same_person"]:
            log.warning("%s", alias["advice"])
        return Record(report)

    def identify(
        self,
        photos: Photos,
        *,
        false_match_rate: float = _core.IDENTIFY_FALSE_MATCH_RATE,
        top: int = _core.IDENTIFY_TOP,
    ) -> Records[NamedFace]:
        """As `detect`, with names. With `top`, each face lists so many of the nearest people."""
        return faces_of(self._file.identify(as_photos(photos), false_match_rate, top), NamedFace)

    def scan(
        self,
        inputs: FileName | Iterable[FileName],
        *,
        prune: bool = False,
        scheduler: Scheduler = None,
    ) -> Record:
        """Stores every face of the photos and videos below `inputs`. A second call resumes.

        `scheduler` is the address or the client of a Dask cluster.
        """
        paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
        with cluster_at(scheduler) as cluster:
            report = self._file.scan(paths, prune, cluster)
        warn_of(report["skipped"] + report["incomplete"])
        return Record(report)

    def find(self, who: Photo, *, false_match_rate: float | None = None) -> Records[Record]:
        """The stored faces of a person, or of whoever a photo shows; the best file first."""
        if isinstance(who, str) and (self._file.has_person(who) or not Path(who).is_file()):
            files = self._file.find_name(who, false_match_rate)
        else:
            files = self._file.find_photo(as_photo(who), false_match_rate)
        return Records(
            Record({"path": file["path"], **face}) for file in files for face in file["faces"]
        )

    def cluster(
        self, *, false_match_rate: float = _core.CLUSTER_FALSE_MATCH_RATE
    ) -> Records[Record]:
        """Groups the unnamed faces by person, and lists each with its `cluster`, largest first."""
        clusters = self._file.cluster(false_match_rate)["clusters"]
        return Records(
            Record({"cluster": cluster["id"], **face})
            for cluster in clusters
            for face in cluster["faces"]
        )

    def people(self) -> Records[Record]:
        """Each one's `name` and number of `faces`."""
        return Records(map(Record, self._file.people()["people"]))

    def name(self, cluster: int, name: str) -> Record:
        """Gives a cluster's faces to a new person, or to one in the gallery."""
        return Record(self._file.name(cluster, name))

    def rename(self, name: str, new: str) -> Record:
        return Record(self._file.rename(name, new))

    def merge(self, name: str, into: str) -> Record:
        return Record(self._file.merge(name, into))

    def undo(self) -> Record:
        """Takes back the last edit of labels."""
        return Record(self._file.undo())

    def look_alikes(self, name: str) -> Records[Record]:
        """The unnamed faces that may be theirs, but that `forget` leaves unless given them."""
        return Records(map(Record, self._file.look_alikes(name)["look_alikes"]))

    def forget(self, name: str | None = None, *, faces: Iterable[int] = ()) -> Record:
        """Erases a person, and the unnamed faces that are surely theirs, for good, without asking.

        It also erases the unnamed `faces`, by their `id`, and returns the `look_alikes` it left.
        """
        report = Record(self._file.forget(name, list(faces)))
        if report.incomplete:
            log.warning("%s", report.incomplete)
        return report

    def __repr__(self) -> str:
        return f"facespan.Gallery({str(self.path)!r})"
