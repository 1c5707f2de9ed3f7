// Whom a pipeline fails: its results for each value of --by.

import { charts } from "charts";
import { forChosenResult } from "chooser";
import { passing } from "curves";
import { element, table } from "elements";
import { evaluation, formatted, fullName, labelOf, percent, pValue, verdictOn, worded } from "evaluation";

function rateTable(title, groups, result, names, caption) {
  const columns = names.filter((name) => result.metrics[name]).flatMap((name) => {
    const column = (heading, pick, format) => [heading, ([, { metrics }]) => metrics[name] && pick(metrics[name]), format];
    const shown = (value) => formatted(name, value);
    return [
      column(labelOf(name), ({ mean }) => mean, shown), column("From", ({ ci95 }) => ci95?.[0], shown), column("To", ({ ci95 }) => ci95?.[1], shown),
      ...(result.metrics[name].of ? [column("Of", (metric) => metric.of, (count) => count.toLocaleString("en"))] : []),
    ];
  });
  return columns.length > 0 && table(title, [...groups, ["All", result]], [["Group", ([group]) => group], ...columns],
    { caption: `${caption} From and To are the 95 % confidence interval.`, best: groups.length, wide: true });
}

function everyMeasure(groups) {
  const names = Object.keys(evaluation.measures).filter((name) => groups.some(([, { metrics }]) => name in metrics) &&
    !/threshold|match_rate/.test(name) && (name !== "accuracy_without_copies" || evaluation.split.copies_in_test > 0));
  const counts = evaluation.samples
    ? [[worded`Samples`, ([, part]) => part.samples, String], ["Not usable", ([, part]) => part.unusable, String]] : [];
  return table("Each group's measures", groups, [["Group", ([group]) => group], ...counts,
    ...names.map((name) => [labelOf(name), ([, { metrics }]) => metrics[name]?.mean, (value) => formatted(name, value)])], { wide: true });
}

function galleries(groups) {
  const all = groups.flatMap(([, part]) => part.galleries ?? []);
  const columns = (key, heading) => [...new Set(all.filter((each) => each[key] !== null).map(({ people }) => people))].map((size) =>
    [`${heading}, ${size} enrolled`, ([, part]) => part.galleries?.find(({ people }) => people === size)?.[key], percent]);
  return all.length > 0 && table("Galleries of each group", groups,
    [["Group", ([group]) => group], ...columns("strangers_named", "Strangers named"), ...columns("known_named", "Known named")], {
      caption: "The rule of identify, in random galleries of so many of the group's people with one photo each. " +
        `The strangers are of the same group, and the stated rate for them is ${percent(evaluation.naming_rate)}.`,
      wide: true,
    });
}

function verification(groups, result, position) {
  return [
    rateTable("At one threshold", groups, result, ["false_match_rate", "false_non_match_rate"],
      `Of the pairs within each group, at a ${passing(result, "match_threshold")}.`),
    charts("group", position),
    rateTable("By the rule of verify, in each group", groups, result, ["stated_false_match_rate", "stated_false_non_match_rate"],
      `The rule sets a threshold for each pair, so that the stated ${percent(evaluation.false_accept_rate)} should hold in every group.`),
    rateTable("Against your gallery", groups, result, ["strangers_named", "known_named"], "By the rule of identify."),
    galleries(groups),
  ];
}

function comparisons() {
  const all = evaluation.comparisons_by_group;
  return all.length > 0 && table("Is the difference within a group more than noise?", all, [
    ["Group", (item) => item.group], ["Measure", (item) => labelOf(item.measure)],
    ["Better", (item) => fullName(item.better)], ["Worse", (item) => fullName(item.worse)],
    ["Lead", (item) => item.difference, (value) => formatted(evaluation.headline, value)],
    ["p", (item) => item.p_value, pValue], ["Verdict", verdictOn, String],
  ], { caption: "For each measure, p is corrected for comparing in all the groups.", wide: true });
}

function groupsOf(result, position) {
  const groups = Object.entries(result.by);
  const { headline, task } = evaluation;
  return [
    evaluation.results.length > 1 && result.verdict && element("p", { className: "wide" }, result.verdict),
    task === "verify" ? verification(groups, result, position) : [
      charts("group", position),
      rateTable("Each group, with its interval", groups, result, [headline], worded`Over the test samples of all the splits.`),
    ],
    everyMeasure(groups),
  ];
}

export const groupFigures = () => (evaluation.results[0].by ? [charts("groups"), comparisons(), forChosenResult(groupsOf)] : []);
