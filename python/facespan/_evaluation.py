"""Measuring pipelines on samples that they did not learn from."""

import tomllib
from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any, Unpack

from facespan import _core
from facespan._inputs import FileName, Samples, Scheduler, as_names, cluster_at, existing
from facespan._options import DataOptions, DetectorOptions, filled, labelled
from facespan._records import Record, Records, reported

if TYPE_CHECKING:
    from pandas import DataFrame


class EvaluationOptions(DataOptions, DetectorOptions, total=False):
    encoder: FileName | Iterable[str]  # Several are compared.
    by: str | Iterable[object]  # Columns or "folder"; for samples in memory, a value for each.
    task: str
    split: str
    repeats: int
    test: FileName
    pairs: FileName
    tune: str | Iterable[str]
    sweep: bool
    gradient_check: bool
    metric: str
    strangers: float
    claims: str
    false_accept_rate: float
    threshold: float
    gallery: FileName
    curves: FileName
    figures: FileName
    hide: str
    permutations: int
    boxes: FileName
    overlap: float
    model: FileName
    title: str
    learning_curve: bool
    seed: int


class Evaluation(Record):
    """What `facespan evaluate --json` prints. In a notebook it shows as its report, or a table."""

    answer: str
    headline: str  # The metric that the results are ranked by.
    best: int | None  # A sweep has none.
    results: Records[Record]
    notes: list[str]

    def __init__(self, fields: Mapping[str, Any], html: str | None = None) -> None:
        super().__init__(fields)
        self.html = html  # The report, if one was asked for.

    def to_frame(self) -> "DataFrame":
        """A row for each pipeline, with each metric's mean and its `_std`. Needs pandas."""
        rows = [
            {"pipeline": result.get("title", result.pipeline)} | _columns(result.metrics)
            for result in self.results
        ]
        return Records(map(Record, rows)).to_frame().set_index("pipeline")

    def by_frame(self) -> "DataFrame":
        """As `to_frame`, with a row for each pipeline and each value of `by`."""
        rows = [
            {"pipeline": result.get("title", result.pipeline), "group": group}
            | _columns(part.metrics)
            for result in self.results
            for group, part in result.by.items()
        ]
        return Records(map(Record, rows)).to_frame().set_index(["pipeline", "group"])

    def _table(self) -> list[tuple[str, str]]:
        named = [(result.title, result) for result in self.results]
        named.append((f"({self.baseline.name})", self.baseline))
        metrics = [(name, result.metrics[self.headline]) for name, result in named]
        return [(f"{metric.mean:.4f} ± {metric.std:.4f}", name) for name, metric in metrics]

    def __repr__(self) -> str:
        if "baseline" not in self:  # A ready detector or model is compared with nothing.
            return repr(self.results[0].metrics)
        rows = [f"{metric}  {name}" for metric, name in self._table()]
        return "\n".join([self.headline, *rows, self.answer, *self.notes])

    def _repr_html_(self) -> str | None:
        if "baseline" not in self:
            return None
        if self.html:  # The sandbox keeps the report's scripts away from the notebook.
            # Without a base, its links to its own sections would lead to the notebook's address.
            page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
            style = "width: 100%; height: 80vh; border: 0"
            return (
                f'<iframe title="Report" sandbox="allow-scripts allow-downloads" style="{style}" '
                f'srcdoc="{escape(page)}"></iframe>'
            )
        rows = [f"<tr><td>{metric}<td>{escape(name)}" for metric, name in self._table()]
        remarks = [f"<p>{escape(remark)}</p>" for remark in [self.answer, *self.notes]]
        return "".join([f"<table><tr><th>{self.headline}<th>pipeline", *rows, "</table>", *remarks])


def _columns(metrics: Record) -> dict[str, float]:
    means = {name: metric.mean for name, metric in metrics.items()}
    return means | {f"{name}_std": metric.std for name, metric in metrics.items()}


def _recipe(file: FileName) -> dict[str, Any]:
    """Its settings as keywords."""
    try:
        settings = tomllib.loads(existing(file).read_text("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise _core.InputError(f"{file} is not a recipe: {error}") from None
    keywords = {name.replace("-", "_"): value for name, value in settings.items()}
    if "false_match_rate" in keywords:
        keywords["false_accept_rate"] = keywords.pop("false_match_rate")
    return keywords | {"recipe": file}


def evaluate(
    data: FileName | Samples,
    labels: Iterable[object] | None = None,
    *,
    pipeline: str | Iterable[str] = (),
    groups: Iterable[object] | None = None,
    report: bool | FileName = False,
    recipe: FileName | None = None,
    scheduler: Scheduler = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Runs one pipeline or several on the same splits of a labelled folder or file, or of samples.

    `report=True` draws the full report, and a path also writes it there. A `recipe` stands in for
    the options that are not given. `scheduler` is the address or the client of a Dask cluster.
    """
    keywords = ({} if recipe is None else _recipe(recipe)) | dict(options)
    if pipelines := [pipeline] if isinstance(pipeline, str) else list(pipeline):
        keywords["pipeline"] = pipelines
    if report:
        keywords["illustrated" if report is True else "report"] = report
    asked = _core.EvaluateOptions()
    by = None if labels is None or isinstance(keywords.get("by"), str) else keywords.pop("by", None)
    source = labelled(data, labels, groups, keywords, asked)
    if by is not None and isinstance(source, _core.Samples):
        source.categories = as_names(by, "by")
    with cluster_at(scheduler) as cluster:
        document, html = _core.evaluate(source, asked, cluster)
    return Evaluation(reported(document), html or None)


def inspect(
    data: FileName, *, sheets: FileName | None = None, **options: Unpack[DataOptions]
) -> Record:
    """What a labelled folder or file holds, and its flaws. Contact sheets go to `sheets`."""
    found = Record(
        _core.inspect(existing(data), filled(_core.InspectOptions(), {"sheets": sheets, **options}))
    )
    reported(found.data)
    return found


def demo(out: FileName | None = None, *, builtin: bool = False, seed: int = 0) -> Record:
    """Names people in the installed demo faces, and writes a picture and a report to `out`."""
    return Record(
        _core.demo(filled(_core.DemoOptions(), {"out": out, "builtin": builtin, "seed": seed}))
    )
