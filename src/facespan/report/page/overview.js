// The results side by side, the data, and how to get them again.

import { charts } from "charts";
import { element, figure, picture, pictures, table } from "elements";
import { evaluation, formatted, fullName, labelOf, pValue, verdictOn, worded } from "evaluation";

const { baseline, best, data, headline, measures, results, samples, split } = evaluation;
const shownMeasures = Object.keys(measures).filter((name) =>
  results.some(({ metrics }) => name in metrics) &&
  (name !== "accuracy_without_copies" || split.copies_in_test > 0));
const hasTruePairs = headline !== "false_match_rate";
const entries = [...results, baseline];
const nameOf = (entry, i) => (entry === baseline ? `Baseline: ${baseline.name}` : fullName(i));

function resultTable() {
  const column = (heading, name, pick) =>
    [heading, ({ metrics }) => metrics[name] && pick(metrics[name]), (value) => formatted(name, value)];
  const mean = (name) => column(labelOf(name), name, (metric) => metric.mean);
  const several = results[0].metrics[headline].values.length > 1;
  return table("All measures", entries, [
    [split ? "Pipeline" : "Scores", nameOf],
    mean(headline),
    ...(several ? [column("Std. dev.", headline, (metric) => metric.std)] : []),
    // The rates at thresholds have tables of their own, which say what those are.
    ...shownMeasures.filter((name) => name !== headline && !/threshold|false_/.test(name)).map(mean),
  ], { best, wide: true, caption: several && `Means over ${split.count} splits, the same for every pipeline.` });
}

function comparisons() {
  const own = evaluation.comparisons.filter(({ better }) => better === best);
  return own.length > 0 && table("Is the difference more than noise?", own, [
    ["Against", ({ worse }) => fullName(worse)],
    ["Lead", (item) => item.difference, (value) => formatted(headline, value)],
    ["p", (item) => item.p_value, pValue],
    ["Verdict", verdictOn, String],
  ], {
    caption: `The lead of pipeline ${best + 1} in ${measures[headline].label}. p is the chance of so large a ` +
      "gap between equally good pipelines, corrected for comparing several.",
    wide: true,
  });
}

export function resultFigures() {
  const notes = evaluation.notes.map((note) => element("li", {}, note));
  return [charts("sweeps"), charts("ranking"), hasTruePairs && resultTable(), charts("chance"), comparisons(),
    notes.length > 0 && figure("Bear in mind", { wide: true }, element("ul", {}, notes))];
}

export function dataFigures() {
  if (!samples) return [];
  const examples = samples.examples.map(({ row, name }) => picture(samples.pictures[row], name));
  return [
    examples.length > 0 && figure("Examples", { wide: true }, pictures(examples)),
    charts("data"),
    data.skipped.length > 0 && table("Files that were skipped", data.skipped,
      [["File", (item) => item.path], ["Cause", (item) => item.error]], { wide: true }),
  ];
}

export function methodFigures() {
  const facts = [["Data", data.source], ["Thresholds from", data.development], ["True pairs", data.true_pairs],
    ["False pairs", data.false_pairs], ["People", data.people], [worded`SHA-256 of the samples`, data.hash],
    ...results.map(({ pipeline, title }, i) => [fullName(i), title.startsWith(pipeline) ? null : pipeline]),
    ["Seed", evaluation.seed], ["Version", `facespan ${evaluation.version}`]].filter(([, value]) => (value ?? null) !== null);
  const rate = `${Number((100 * evaluation.false_accept_rate).toPrecision(6))} %`;
  const meaning = (name) => measures[name].meaning.replace("the stated rate", `a ${rate} rate`);
  const listing = (title, text) => text && figure(title, { wide: true }, element("pre", {}, text));
  return [
    listing("Command", evaluation.command),
    listing("Recipe", evaluation.recipe),
    table("This run", facts, [["Item", ([item]) => item], ["Value", ([, value]) => value]], { wide: true }),
    table("What the measures mean", shownMeasures, [["Measure", labelOf], ["Meaning", meaning]], { wide: true }),
  ];
}
