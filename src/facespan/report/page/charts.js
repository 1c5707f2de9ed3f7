// Charts, by plotly.js.

import { element, figure, saveButton } from "elements";

export const COLORS = ["#0068aa", "#c85000", "#1a8a5a", "#8e4fb0", "#b58900",
  "#d1437a", "#22a5c4", "#7a5230", "#7f9a1d", "#424b59"];
export const GRAY = "#98a2b0";
export const SHARE = { tickformat: ".1~%", hoverformat: ".1%" };
export const colorOf = (i) => COLORS[i % COLORS.length];

// Plotly reads a few tags in its texts, links among them.
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function line(name, x, y, i, more) {
  const mode = x.length > 30 ? "lines" : "lines+markers";
  const dash = i < COLORS.length ? "solid" : "dot";
  return { name: plain(name), x, y, mode, line: { color: colorOf(i), width: 2, dash }, ...more };
}

export function verticalRule(x) {
  const style = { color: GRAY, width: 1.5, dash: "dash" };
  return { type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: style };
}

function axis([title, more]) {
  const text = { text: plain(title), standoff: 8 };
  return { title: text, automargin: true, gridcolor: "#e9edf2", zeroline: false, ...more };
}

const waiting = [];

// `x` and `y` are each [title, plotly's axis options].
export function chart(title, traces, { x, y, height = 330, layout, ...options }) {
  const holder = element("div", { className: "chart", role: "img", ariaLabel: title });
  const legendRows = traces.filter(({ name }) => name?.length > 20).length;
  waiting.push(() => Plotly.newPlot(holder, traces, {
    height: height + 19 * legendRows,
    margin: { l: 10, r: 14, t: 10, b: 10 },
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1c2430" },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { namelength: -1 },
    xaxis: axis(x),
    yaxis: axis(y),
    ...layout,
  }, { displayModeBar: false, responsive: true }));
  const asSvg = () => Plotly.toImage(holder, { format: "svg", width: null, height: null });
  return figure(title, { ...options, button: saveButton(title, "svg", asSvg) }, holder);
}

// A chart takes its width from the page, so it is drawn only once it stands there.
export const drawCharts = () => Promise.all(waiting.splice(0).map((draw) => draw()));
