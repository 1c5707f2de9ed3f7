// Draws the document's charts with plotly.js. What they show is settled in report/charts.

import { csvButton, element, figure, saveButton } from "elements";
import { evaluation } from "evaluation";

const MARKER_SIZES = { circle: 7, "circle-open": 15 };

// Plotly reads a few tags in its texts, links among them.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function axis({ title, log, share, names, range, ticks, labels }, isUpright) {
  const ends = log ? range.map(Math.log10) : range;
  return {
    title: { text: plain(title), standoff: 8 }, type: log ? "log" : "linear",
    range: isUpright && names.length > 0 ? ends.toReversed() : ends,
    tickvals: ticks, ticktext: labels.map(plain), hoverformat: share ? ".3~p" : ".4~g",
    automargin: true, showgrid: names.length === 0, gridcolor: "#e9edf2", zeroline: false,
  };
}

function band({ x, y, low, high, color }, chart) {
  const { log, range } = chart.y;
  const steps = [...low.keys()].filter((i) => low[i] !== null && (!log || y[i] > 0) && (!chart.x.log || x[i] > 0));
  const edge = (values) => steps.map((i) => values[i]);
  return {
    x: [...edge(x), ...edge(x).reverse()],
    y: [...edge(high), ...edge(low).reverse()].map((end) => (log ? Math.max(end, range[0]) : end)),
    mode: "none", fill: "toself", fillcolor: `${color}26`, hoverinfo: "skip", showlegend: false,
  };
}

function trace({ name, x, y, color, style, symbol, dashed, width, low, high, thresholds, notes }, chart) {
  const common = { name: plain(name), showlegend: name !== "", x, y, marker: { color } };
  if (style === "bars") return { ...common, type: "bar", orientation: "h", width, hoverinfo: "x" };
  if (style === "columns") return { ...common, type: "bar", width, base: low, y: y.map((top, i) => top - low[i]) };
  return {
    ...common,
    mode: [style === "line" && "lines", symbol && "markers", notes.length > 0 && "text"].filter(Boolean).join("+"),
    line: { color, width: 2, dash: dashed ? "dot" : "solid" },
    marker: { color, symbol: symbol ?? "circle", size: MARKER_SIZES[symbol] ?? 8 },
    text: notes.map(plain), textposition: "bottom right", cliponaxis: false,
    ...(chart.y.names.length > 0 && { hoverinfo: "x+name" }),
    ...(thresholds.length > 0 && { customdata: thresholds, hovertemplate: "%{x}, %{y}, at %{customdata:.4~g}" }),
    ...(style === "dots" && low.length > 0 && {
      error_x: { array: high.map((end, i) => end - x[i]), arrayminus: low.map((end, i) => x[i] - end), color, thickness: 1.3, width: 3 },
    }),
  };
}

function cells({ heatmap: { shades, texts, colors, key, written }, x, y }) {
  return {
    type: "heatmap", z: shades, zmin: 0, zmax: 1, colorscale: colors, xgap: 1, ygap: 1, hoverongaps: false,
    text: texts, texttemplate: written ? "%{text}" : "", showscale: key.length > 0,
    colorbar: { tickvals: key.map(([shade]) => shade), ticktext: key.map(([, label]) => label), thickness: 12, outlinewidth: 0 },
    hovertext: texts.map((row, i) => row.map((text, j) => plain(`${y.names[i]}, ${x.names[j]}: ${text}`))), hoverinfo: "text",
  };
}

// A row for each row of cells, or for each point of the series.
function csvRows({ heatmap, series, x, y }) {
  if (heatmap) return [[y.title || "Group", ...x.names], ...heatmap.values.map((row, i) => [y.names[i], ...row])];
  const more = [["Threshold", "thresholds"], ["From", "low"], ["To", "high"]]
    .filter(([, list]) => series.some((each) => each.style !== "columns" && each[list].length > 0));
  const read = ({ names }, place) => names[Math.round(place)] ?? place;
  const rows = (each) => each.x.map((place, i) => [
    each.name, read(x, place), each.style === "columns" ? each.y[i] - each.low[i] : read(y, each.y[i]), ...more.map(([, list]) => each[list][i]),
  ]);
  return [["Curve", x.title, y.title, ...more.map(([heading]) => heading)], ...series.flatMap(rows)];
}

const waiting = [];

function chartFigure(chart) {
  const { title, caption, series, wide } = chart;
  const holder = element("div", { className: "chart", role: "img", ariaLabel: title });
  const bands = series.filter(({ style, low }) => style === "line" && low.length > 0).map((each) => band(each, chart));
  const traces = chart.heatmap ? [cells(chart)] : [...bands, ...series.map((each) => trace(each, chart))];
  const line = { color: "#586374", width: 1.5, dash: "dash" };
  waiting.push(() => Plotly.newPlot(holder, traces, {
    height: chart.height + 19 * series.filter(({ name }) => !wide && name.length > 20).length,
    margin: { l: 10, r: 22, t: 10, b: 10 },
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1c2430" },
    showlegend: series.some(({ name }) => name !== ""),
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { namelength: -1 },
    barmode: "overlay",
    xaxis: axis(chart.x, false),
    yaxis: axis(chart.y, true),
    shapes: chart.rules.map((x) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line })),
  }, { displayModeBar: false, responsive: true }));
  const asSvg = () => Plotly.toImage(holder, { format: "svg", width: null, height: null });
  const button = element("span", { className: "buttons" }, csvButton(title, csvRows(chart)), saveButton(title, "svg", asSvg));
  return figure(title, { caption, wide, button }, holder);
}

// The figures of a section's charts, or only of those that are of the result at `position`.
export const charts = (section, position) => evaluation.charts
  .filter((chart) => chart.section === section && (position === undefined || [position, null].includes(chart.result)))
  .map(chartFigure);

// A chart takes its width from the page, so it is drawn only once it stands there.
export const drawCharts = () => Promise.all(waiting.splice(0).map((draw) => draw()));
