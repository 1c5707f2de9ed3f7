"""People, photos and faces, in the file that the command line and the web app use too."""

import datetime
import os
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack

from facespan import _core
from facespan._faces import (
    Comparison,
    EmbeddedFace,
    Masks,
    NamedFace,
    Verdict,
    comparison_of,
    embedded_by,
    faces_of,
    masks_text,
    named_among,
    verdict_of,
)
from facespan._inputs import (
    Boxes,
    Faces,
    FileName,
    Photo,
    Photos,
    Scheduler,
    as_one_photo,
    as_paths,
    as_photos,
    as_sources,
    cluster_at,
    existing,
)
from facespan._options import NetworkOptions, ServerOptions, filled
from facespan._records import Record, Records, log, reported, warn_of
from facespan._tracking import TrackedFrame, Tracker, watched


class FindOptions(TypedDict, total=False):
    false_match_rate: float | None
    sheet: FileName | None  # A picture of the faces.
    copy: FileName | None  # A folder for copies of their files.
    together_with: str | Iterable[str]
    without: str | Iterable[str]
    since: str | None  # As "2019", "2019-07" or "2019-07-14".
    until: str | None
    folder: FileName | None
    best: int | None  # Only so many, the clearest first.
    keep_location: bool  # Leaves the GPS position in everyone's copies.
    album: FileName | None  # A folder for pages with the photos by year.


def _hits(document: dict[str, Any]) -> Records[Record]:
    found = reported(document)
    faces = (
        Record({key: file[key] for key in ("person", "path") if key in file} | dict(face))
        for file in found.files
        for face in file.faces
    )
    return Records(faces, found.skipped)


def _date_text(date: str | datetime.date | None) -> str:
    return date.isoformat()[:10] if isinstance(date, datetime.date) else date or ""


def _naming(rate: float | None, top: int) -> _core.TrackOptions:
    return filled(_core.TrackOptions(), {"identify": True, "false_match_rate": rate, "top": top})


class Server:
    """The web app and the HTTP API, from `Gallery.serve` until `stop` or the end of a `with`."""

    def __init__(self, running: _core.Server) -> None:
        self._running = running
        address = running.address()
        self.url: str = address["url"]  # Of the app, with the token.
        self.port: int = address["port"]
        self.token: str | None = address["token"]  # None if it has only keys.

    def stop(self) -> None:
        self._running.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Gallery:
    """A gallery file, which `enroll` or `scan` makes; until then it is empty.

    Threads and processes may share one. With no `encoder` it uses the one that filled the file.
    `Gallery(":memory:")` has no file, and lasts as long as the object.
    """

    def __init__(self, path: FileName = _core.GALLERY, **options: Unpack[NetworkOptions]) -> None:
        limits = ("min_size", "max_size", "count", "min_confidence")
        self._search_is_given = any(options.get(limit) is not None for limit in limits)
        # Absolute, so that it stays this file if the working folder changes.
        self._path = Path(path) if os.fspath(path) == _core.IN_MEMORY else Path(path).absolute()
        self._networks = filled(_core.NetworkOptions(), options)
        self._file = _core.Recognizer(self._path, self._networks)

    @property
    def path(self) -> Path:
        return self._path

    def enroll(
        self,
        photos: Photos | Faces,
        *,
        name: str | None = None,
        strict: bool = False,
        dry_run: bool = False,
    ) -> Record:
        """Adds the people of a labelled folder or CSV; or, with `name`, their photos or faces.

        Each of the result's `faces` has its `status`, `id`, `quality` and `advice`. `strict` holds
        back those that have any advice, and `dry_run` changes nothing.
        """
        if name is not None:
            if name != name.encode(errors="ignore").decode():
                raise _core.InputError(f"the name {name!r} is not UTF-8")
            report = self._file.enroll_named(name, as_photos(photos), strict, dry_run)
        elif isinstance(photos, str | os.PathLike):
            report = self._file.enroll_labelled(existing(photos), strict, dry_run)
        else:
            raise TypeError("give one folder or CSV of labelled photos, or say who with name=")
        warn_of(report["skipped"])
        for poor in report["too_poor"]:
            log.warning("%s is of no use for naming: %s", poor["path"], poor["reason"])
        for doubt in (*report["doubtful"], *report["same_person"]):
            log.warning("%s", doubt["advice"])
        return Record(report)

    def identify(
        self,
        photos: Photos | Faces,
        *,
        false_match_rate: float | None = None,
        top: int = 0,
        annotate: FileName | None = None,
        blur: FileName | None = None,
        keep: str | Iterable[str] = (),
        hide: str | Iterable[str] = (),
        agreed: bool = False,
        solid: bool = False,
        mute: bool = False,
        sheet: FileName | None = None,
        masks: Masks | None = None,
        frames: bool = False,
    ) -> Records[NamedFace]:
        """As `detect`, with names. With `top`, each face lists so many of the nearest people.

        The copies in `blur` have every face hidden but those of the people in `keep` and, with
        `agreed`, of those who `agree`; or only the faces that may be of the people in `hide`.
        """
        asked = filled(
            _core.IdentifyOptions(),
            {
                "false_match_rate": false_match_rate,
                "top": top,
                "annotate": annotate,
                "blur": blur,
                "keep": keep,
                "hide": hide,
                "agreed": agreed,
                "solid": solid,
                "mute": mute,
                "sheet": sheet,
            },
        )
        if masks is not None:
            asked.set_masks(masks_text(masks))
        return faces_of(self._file.identify(as_sources(photos), asked, frames), NamedFace)

    def identify_among(
        self,
        face: Photo | Faces,
        candidates: Mapping[str, Photos | Faces],
        *,
        people: int,
        false_match_rate: float | None = None,
        top: int = 0,
    ) -> NamedFace:
        """As `facespan.identify_among`, with this gallery's encoder and calibration."""
        asked = {"people": people, "false_match_rate": false_match_rate, "top": top}
        return named_among(self._file, face, candidates, asked)

    def verify(
        self,
        a: Photo | Faces,
        b: Photo | Faces,
        *,
        false_match_rate: float = _core.VerifyOptions().false_match_rate,
    ) -> Verdict:
        """As `facespan.verify`, with this gallery's encoder and calibration."""
        return verdict_of(self._file, a, b, false_match_rate)

    def compare(
        self,
        first: Photos | Faces,
        second: Photos | Faces,
        *,
        false_match_rate: float = _core.CompareOptions().false_match_rate,
    ) -> Comparison:
        """As `facespan.compare`, with this gallery's encoder and calibration."""
        return comparison_of(self._file, first, second, false_match_rate)

    def embed(
        self, photos: Photos, *, boxes: Boxes | None = None, aligned: bool = False
    ) -> Records[EmbeddedFace]:
        """As `facespan.embed`, with this gallery's encoder."""
        return embedded_by(self._file, photos, boxes, aligned)

    def watch(
        self, source: FileName | int, *, false_match_rate: float | None = None, top: int = 0
    ) -> Generator[TrackedFrame, None, None]:
        """As `facespan.watch`, with names."""
        return watched(self._file, source, _naming(false_match_rate, top))

    def tracker(self, *, false_match_rate: float | None = None, top: int = 0) -> Tracker:
        """One that names the faces."""
        return Tracker(self._file, _naming(false_match_rate, top))

    def scan(
        self,
        inputs: FileName | Iterable[FileName] | None = None,
        *,
        prune: bool = False,
        cluster: bool = False,
        scheduler: Scheduler = None,
    ) -> Record:
        """Stores every face of the photos and videos below `inputs`. A second call resumes.

        With none, it scans the `folders` again. `scheduler` is the address or the client of a Dask
        cluster.
        """
        paths = [] if inputs is None else as_paths(inputs)
        if inputs is not None and not paths:
            raise _core.InputError("the list of inputs is empty")
        asked = filled(
            _core.ScanOptions(),
            {"prune": prune, "cluster": cluster, "search_is_given": self._search_is_given},
        )
        with cluster_at(scheduler) as workers:
            report = self._file.scan(paths, asked, workers)
        warn_of(report["incomplete"])
        return reported(report)

    def folders(self) -> Records[Record]:
        """Those that were scanned: their `path`, `files`, `in_reach` and `excluded` subfolders."""
        return Records(map(Record, self._file.folders()["folders"]))

    def remove_folder(self, folder: FileName) -> int:
        """Drops its files and their unnamed faces from the gallery, and returns how many files.

        A subfolder is also left out of later scans, until it is scanned by its own name.
        """
        return self._file.remove_folder(Path(folder))

    def reembed(self, *, without_missing: bool = False) -> Record:
        """Changes the file over to the `encoder` that this object was given. Labels stay."""
        asked = filled(_core.ReembedOptions(), {"without_missing": without_missing})
        return reported(self._file.reembed(asked))

    def find(self, who: Photo | Faces, **options: Unpack[FindOptions]) -> Records[Record]:
        """The stored faces of a person, or of whoever a photo shows; the best file first."""
        asked = filled(_core.FindOptions(), options)
        return _hits(
            self._file.find_text(who, asked)
            if isinstance(who, str)
            else self._file.find_photo(as_one_photo(who), asked)
        )

    def find_everyone(self, **options: Unpack[FindOptions]) -> Records[Record]:
        """As `find` for each `person`, less their selfies. `copy` gets a folder for each."""
        return _hits(self._file.find_everyone(filled(_core.FindOptions(), options)))

    def cluster(
        self,
        *,
        false_match_rate: float = _core.ClusterOptions().false_match_rate,
        sheet: FileName | None = None,
    ) -> Records[Record]:
        """Groups the unnamed faces by person, and lists each with its `cluster`, largest first."""
        asked = filled(
            _core.ClusterOptions(), {"false_match_rate": false_match_rate, "sheet": sheet}
        )
        return Records(
            Record({"cluster": cluster["id"], **face})
            for cluster in self._file.cluster(asked)["clusters"]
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

    def separate(self, name: str, other: str) -> Record:
        """Says that two people who look like one are two, so that both can be named."""
        return Record(self._file.separate(name, other))

    def accept(self, name: str | None = None) -> Record:
        """Gives a person's sure suggestions their name, or everyone's, as one edit."""
        return Record(self._file.accept(name))

    def agree(self, *names: str, withdraw: bool = False) -> list[str]:
        """Notes that these people agree to be shown in blurred copies. Returns all who do."""
        return list(self._file.agree(list(names), not withdraw))

    def born(self, name: str, date: str | datetime.date | None) -> Record:
        """Notes when a person was born: a day, or as "2019-07" or "2019". None takes it back."""
        return Record(self._file.born(name, _date_text(date)))

    def adjust(
        self,
        paths: FileName | Iterable[FileName],
        *,
        date: str | datetime.date | None = None,
        turn: int = 0,
        only_undated: bool = False,
    ) -> int:
        """Dates scanned photos or folders, or turns them clockwise, and returns how many.

        The files stay as they are. A `date` of "" takes back the one that was given.
        """
        asked = filled(_core.AdjustOptions(), {"turn": turn, "only_undated": only_undated})
        asked.paths = as_paths(paths)
        if date is not None:
            asked.date = _date_text(date)
        return self._file.adjust(asked)

    def check_labels(self) -> Record:
        """The `faces` that look wrongly named, and the `people` who may be one."""
        return Record(self._file.check_labels())

    def undo(self) -> Record:
        """Takes back the last edit of labels."""
        return Record(self._file.undo())

    def look_alikes(self, name: str, *, sheet: FileName | None = None) -> Records[Record]:
        """The unnamed faces that may be theirs, but that `forget` leaves unless given them."""
        asked = filled(_core.ForgetOptions(), {"name": name, "sheet": sheet})
        return Records(map(Record, self._file.look_alikes(asked)["look_alikes"]))

    def forget(self, name: str | None = None, *, faces: Iterable[int] = ()) -> Record:
        """Erases a person, and the unnamed faces that are surely theirs, for good, without asking.

        It also erases the unnamed `faces`, by their `id`, and returns the `look_alikes` it left.
        """
        asked = filled(_core.ForgetOptions(), {"name": name})
        asked.faces = list(faces)
        report = Record(self._file.forget(asked))
        if report.incomplete:
            log.warning("%s", report.incomplete)
        return report

    def backup(self, file: FileName) -> None:
        """Copies the gallery as it is at one moment, also while others use it."""
        self._file.backup(Path(file))

    def visits(self) -> Records[Record]:
        """Those that the cameras of `serve` have stored, the latest first."""
        return Records(map(Record, self._file.visits()["visits"]))

    def visit_picture(self, visit: int) -> bytes:
        """Its face, as a JPEG file."""
        return self._file.visit_picture(visit)

    def name_visit(self, visit: int, name: str) -> Record:
        """Enrols its face, and gives the name to its visitor's other visits too."""
        return Record(self._file.name_visit(visit, name))

    def erase_visits(self, visits: Iterable[int] | Literal["all"]) -> int:
        """For good, by their `id`. Returns how many."""
        return self._file.erase_visits(None if visits == "all" else list(visits))

    def export_labels(
        self, output: FileName | None = None, *, xmp: bool = False, copy: FileName | None = None
    ) -> Record:
        """Writes a folder of each person's crops, or a .csv file.

        Instead, `xmp` writes a sidecar beside each photo, and `copy` is a folder for copies of
        the photos with the names inside them.
        """
        asked = filled(_core.ExportOptions(), {"output": output, "xmp": xmp, "copy": copy})
        return reported(self._file.export_labels(asked))

    def import_labels(
        self, inputs: FileName | Iterable[FileName], *, overwrite: bool = False
    ) -> Record:
        """Reads names from a CSV, XMP, Picasa or Google Takeout, or adds other galleries."""
        asked = filled(_core.ImportOptions(), {"overwrite": overwrite})
        return reported(self._file.import_labels(as_paths(inputs), asked))

    def serve(self, **options: Unpack[ServerOptions]) -> Server:
        """Starts the web app, the HTTP API and any cameras, and returns."""
        asked = filled(_core.ServerOptions(), options)
        asked.networks = self._networks
        return Server(_core.Server(self._path, asked))

    def __repr__(self) -> str:
        return f"facespan.Gallery({str(self.path)!r})"
