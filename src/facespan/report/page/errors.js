// Where the pipelines go wrong.

import { charts } from "charts";
import { forChosenResult } from "chooser";
import { csvButton, element, figure, picture, pictures, table } from "elements";
import { evaluation, percent, worded } from "evaluation";

const { results, samples } = evaluation;
const NO_ANSWER = "(no answer)";

// With the name of its file below the caption.
const photo = (row, caption, wrong) =>
  picture(samples.pictures[row], [caption, samples.names[row]].filter(Boolean).join("\n"), wrong);

function mistakeList(result, position) {
  const columns = ["sample", "true", "predicted", "rank", "times"];
  const pictured = samples.errors[position]?.mistakes;
  if (!pictured) {
    return table("Mistakes", result.mistakes, columns.map((key) => [key, (item) => item[key]]), { wide: true });
  }
  const triples = pictured.map((rows, i) => {
    const { row, predicted, rank, times, true: truth } = result.mistakes[i];
    return pictures(
      photo(row, times > 1 && `${times} times`),
      photo(rows.predicted, predicted === null ? NO_ANSWER : `taken for ${predicted}`, true),
      photo(rows.true, `is ${truth}${rank ? `, rank ${rank}` : ""}`),
    );
  });
  const some = triples.length < result.mistakes.length ? ` These are ${triples.length} of ${result.mistakes.length}; the CSV has all.` : "";
  return figure("Mistakes", {
    caption: worded`The test sample, one like it of the class that it was taken for, and one of its true class ` +
      worded`with the rank that this class got.${some}`,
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
  return strips && figure(worded`The hardest classes`, { caption: "A frame marks an image that was misnamed.", wide: true }, strips);
}

function wrongPairs(title, pairs, { score }, caption) {
  if (!pairs?.length) return null;
  const columns = [["First", (pair) => pair.samples[0]], ["Second", (pair) => pair.samples[1]], [score.name, (pair) => pair.score, String]];
  if (!samples.pictures) return table(title, pairs, columns, { caption, wide: true });
  const shown = pairs.slice(0, samples.pairs_pictured).map((pair) =>
    element("div", {}, element("p", {}, `${score.name} ${pair.score.toPrecision(3)}`), pictures(pair.rows.map((row) => photo(row)))));
  return figure(title, {
    caption: caption + (shown.length < pairs.length ? ` The CSV has ${pairs.length}.` : ""), wide: true,
    button: csvButton(title, [columns.map(([heading]) => heading), ...pairs.map((pair) => columns.map(([, value]) => value(pair)))]),
  }, element("div", { className: "mistakes pairs" }, shown));
}

const errorsOfPairs = (result) => [
  wrongPairs("The worst false matches", result.false_matches, result, "The most alike of the pairs that count as two people. Look for anyone who is there under two names."),
  wrongPairs("The worst false non-matches", result.false_non_matches, result, "The least alike of the pairs that count as one person. Look for wrong labels."),
];

function errorsOfNames(result, position) {
  const share = (heading, value) => [heading, value, percent];
  const tested = ["Tested", (item) => item.tested, String];
  return [
    charts("errors", position),
    table(worded`Each class`, result.classes.toSorted((a, b) => a.recall - b.recall), [
      [worded`Class`, (item) => item.name], tested, share("Error", (item) => 1 - item.recall),
      share("Precision", (item) => item.precision), share("Recall", (item) => item.recall), share("F1", (item) => item.f1),
    ], { caption: "Summed over the splits, the hardest first." }),
    result.groups.length > 0 && table("Each group", result.groups,
      [["Group", (item) => item.name], tested, share("Error", (item) => item.error)], { wide: true }),
    result.mistakes.length > 0 && [mistakeList(result, position), hardest(result, position)],
  ];
}

export function errorFigures() {
  if (results[0].classes) return forChosenResult(errorsOfNames);
  return results.some((result) => result.false_matches) ? forChosenResult(errorsOfPairs) : [];
}
