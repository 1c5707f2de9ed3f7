"""Measuring pipelines on samples that they did not learn from."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any, Unpack

from facespan import _core
from facespan._inputs import FileName, Samples, Scheduler, cluster_at
from facespan._options import DataOptions, fill, labelled
from facespan._records import Record, Records, warn_of

if TYPE_CHECKING:
    from pandas import DataFrame


class EvaluationOptions(DataOptions, total=False):
    task: str
    split: str
    repeats: int
    test: FileName
    pairs: FileName
    tune: str | Iterable[str]
    metric: str
    strangers: float
    claims: str
    false_accept_rate: float
    hide: str
    permutations: int
    builtin: bool
    detector: str
    encoder: str
    title: str
    learning_curve: bool
    seed: int


class Evaluation(Record):
    """What `facespan evaluate --json` prints. In a notebook it shows as its report, or a table."""

    answer: str
    headline: str  # The metric that the results are ranked by.
    best: int
    results: Records[Record]
    notes: list[str]

    def __init__(self, fields: Mapping[str, Any], html: str | None = None) -> None:
        super().__init__(fields)
        self.html = html  # The report, if one was asked for.

    def to_frame(self) -> "DataFrame":
        """A row for each pipeline, with each metric's mean and its `_std`. Needs pandas."""
        rows = [{"pipeline": result.title} | _figures(result.metrics) for result in self.results]
        return Records(map(Record, rows)).to_frame().set_index("pipeline")

    def _table(self) -> list[tuple[str, str]]:
        named = [(result.title, result) for result in self.results]
        named.append((f"({self.baseline.name})", self.baseline))
        figures = [(name, result.metrics[self.headline]) for name, result in named]
        return [(f"{figure.mean:.4f} ± {figure.std:.4f}", name) for name, figure in figures]

    def __repr__(self) -> str:
        rows = [f"{figure}  {name}" for figure, name in self._table()]
        return "\n".join([self.headline, *rows, self.answer, *self.notes])

    def _repr_html_(self) -> str:
        if self.html:  # The sandbox keeps the report's scripts away from the notebook.
            # Without a base, its links to its own sections would lead to the notebook's address.
            page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
            style = "width: 100%; height: 80vh; border: 0"
            return (
                f'<iframe title="Report" sandbox="allow-scripts allow-downloads" style="{style}" '
                f'srcdoc="{escape(page)}"></iframe>'
            )
        rows = [f"<tr><td>{figure}<td>{escape(name)}" for figure, name in self._table()]
        remarks = [f"<p>{escape(remark)}</p>" for remark in [self.answer, *self.notes]]
        return "".join([f"<table><tr><th>{self.headline}<th>pipeline", *rows, "</table>", *remarks])


def _figures(metrics: Record) -> dict[str, float]:
    means = {name: figure.mean for name, figure in metrics.items()}
    return means | {f"{name}_std": figure.std for name, figure in metrics.items()}


def evaluate(
    data: FileName | Samples,
    labels: Iterable[object] | None = None,
    *,
    pipeline: str | Iterable[str] = (),
    groups: Iterable[object] | None = None,
    report: bool | FileName = False,
    scheduler: Scheduler = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Runs one pipeline or several on the same splits of a labelled folder or file, or of samples.

    `report=True` draws the full report, and a path also writes it there. `scheduler` is the address
    or the client of a Dask cluster.
    """
    request = _core.EvaluationRequest()
    source = labelled(data, labels, groups, options, request)
    path = None if isinstance(report, bool) else report
    fill({"pipelines": pipeline, "report": path, "illustrated": bool(report)}, request)
    with cluster_at(scheduler) as cluster:
        document, html = _core.evaluate(source, request, cluster)
    warn_of(document["skipped"])
    return Evaluation(document, html or None)
