// Where the pipelines go wrong.

import { chart, COLORS, drawCharts, line, plain, SHARE } from "charts";
import { csvButton, element, figure, picture, pictures, table } from "elements";
import { evaluation, fullName, percent, shortName } from "evaluation";

const { results, samples } = evaluation;
const MAX_CLASSES_IN_MATRIX = 100;
const NO_ANSWER = "(no answer)";
const LOG_SHARE = { type: "log", dtick: 1, tickformat: ".2~%" };

// A line for each result that has the field.
function curves(title, field, toPoints, options) {
  const lines = results.flatMap((result, i) =>
    (result[field] ? [line(shortName(i), ...toPoints(result[field]), i)] : []));
  return lines.length > 0 && chart(title, lines, options);
}

export function curveFigures() {
  const rates = (curve) => [curve.false_accept_rate, curve.true_accept_rate];
  const misses = (curve) => [curve.false_accept_rate, curve.true_accept_rate.map((rate) => 1 - rate)];
  const positive = evaluation.task === "classify" ? ` To accept is to answer ${samples.classes[1]}.` : "";
  return [
    curves("ROC", "roc", rates, {
      caption: `The trade between the two errors as the threshold moves. Top left is best.${positive}`,
      x: ["False accepts", SHARE], y: ["True accepts", SHARE],
    }),
    curves("DET", "roc", misses, {
      caption: "The same on logarithmic axes, which spread out small rates. Bottom left is best.",
      x: ["False accepts", LOG_SHARE], y: ["False rejects", LOG_SHARE],
    }),
    curves("Among strangers", "open_set", rates, {
      caption: "The open-set curve: people who were never trained on should get no name.",
      x: ["Strangers given a name", LOG_SHARE], y: ["Known people named rightly", SHARE],
    }),
    samples.classes.length > 2 && curves("CMC", "cmc", (shares) => [shares.map((_, i) => i + 1), shares], {
      caption: "How often the true class is among the first so many answers.",
      x: ["Rank", { tickformat: "d", dtick: samples.classes.length <= 10 ? 1 : undefined }], y: ["Found", SHARE],
      wide: !results[0].open_set,
    }),
  ];
}

function confusionMatrix({ classes, confusion }) {
  const truths = classes.map(({ name }) => name);
  const given = new Set(confusion.map(({ predicted }) => predicted));
  const answers = [...samples.classes, null].filter((name) => given.has(name) || truths.includes(name));
  const counts = truths.map(() => answers.map(() => 0));
  for (const cell of confusion) counts[truths.indexOf(cell.true)][answers.indexOf(cell.predicted)] = cell.count;
  const cells = {
    type: "heatmap", x: answers.map((name) => plain(name ?? NO_ANSWER)), y: truths.map(plain),
    z: counts.map((row, i) => row.map((count) => count / classes[i].tested)), zmin: 0, zmax: 1,
    text: counts, texttemplate: truths.length <= 12 ? "%{text}" : "", showscale: false, xgap: 1, ygap: 1,
    colorscale: [[0, "#f6f8fb"], [0.02, "#d5e6f2"], [0.25, "#8dbbd9"], [1, COLORS[0]]],
    hovertemplate: "%{y} taken for %{x}: %{text}<extra></extra>",
  };
  const names = { type: "category", showgrid: false };
  return chart("Confusion matrix", [cells], {
    caption: "Summed over the splits. The shade is the share of the row's test samples.",
    x: ["Predicted", names], y: ["True", { ...names, autorange: "reversed" }],
    height: truths.length > 4 ? 480 : 280,
  });
}

function mistakeList(result, position) {
  const columns = ["sample", "true", "predicted", "rank", "times"];
  const pictured = samples.errors[position]?.mistakes;
  if (!pictured) {
    return table("Mistakes", result.mistakes, columns.map((key) => [key, (item) => item[key]]), { wide: true });
  }
  const triples = pictured.map((rows, i) => {
    const { row, sample, predicted, rank, times, true: truth } = result.mistakes[i];
    return pictures(
      picture(samples.pictures[row], `${sample.split("/").at(-1)}${times > 1 ? `\n${times} times` : ""}`),
      picture(samples.pictures[rows.predicted], predicted === null ? NO_ANSWER : `taken for ${predicted}`, true),
      picture(samples.pictures[rows.true], `is ${truth}${rank ? `\nrank ${rank}` : ""}`),
    );
  });
  const some = triples.length < result.mistakes.length ? ` These are ${triples.length} of ${result.mistakes.length}; the CSV has all.` : "";
  return figure("Mistakes", {
    caption: "The test image, an image like it of the class that it was taken for, and one of its true class " +
      `with the rank that this class got.${some}`,
    button: csvButton("Mistakes", [columns, ...result.mistakes.map((item) => columns.map((key) => item[key]))]),
    wide: true,
  }, element("div", { className: "mistakes" }, triples));
}

function hardest(result, position) {
  const missed = new Set(result.mistakes.map(({ row }) => row));
  const strips = samples.errors[position]?.hardest.map(({ name, rows }) => [
    element("p", {}, `${name}: ${percent(1 - result.classes.find((item) => item.name === name).recall)} wrong`),
    pictures(rows.map((row) => picture(samples.pictures[row], "", missed.has(row)))),
  ]);
  return strips && figure("The hardest classes", { caption: "A frame marks an image that was misnamed.", wide: true }, strips);
}

function errorsOf(position) {
  const result = results[position];
  const share = (heading, value) => [heading, value, percent];
  const tested = ["Tested", (item) => item.tested, String];
  return [
    result.classes.length <= MAX_CLASSES_IN_MATRIX && confusionMatrix(result),
    table("Each class", result.classes.toSorted((a, b) => a.recall - b.recall), [
      ["Class", (item) => item.name], tested, share("Error", (item) => 1 - item.recall),
      share("Precision", (item) => item.precision), share("Recall", (item) => item.recall), share("F1", (item) => item.f1),
    ], { caption: "Summed over the splits, the hardest first." }),
    result.groups.length > 0 && table("Each group", result.groups,
      [["Group", (item) => item.name], tested, share("Error", (item) => item.error)], { wide: true }),
    result.mistakes.length > 0 && [mistakeList(result, position), hardest(result, position)],
  ];
}

export function errorFigures() {
  if (!results[0].classes) return [];
  const grid = (position) => element("div", { className: "figures wide" }, errorsOf(position));
  let shown = grid(evaluation.best);
  const onchange = ({ target }) => {
    const next = grid(target.selectedIndex);
    shown.replaceWith(next);
    shown = next;
    drawCharts();
  };
  const options = results.map((_, i) => element("option", { selected: i === evaluation.best }, fullName(i)));
  const chooser = element("label", { className: "wide" }, "Of pipeline ", element("select", { onchange }, options));
  return [results.length > 1 && chooser, shown];
}
