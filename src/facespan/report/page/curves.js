// The errors as a threshold moves.

import { charts } from "charts";
import { table } from "elements";
import { evaluation, formatted, fullName, labelOf, percent } from "evaluation";

const { results } = evaluation;

// "cosine distance of at most 0.41", with the similarity that `verify` would print for it.
export function passing({ score, metrics }, name) {
  if (!metrics[name]) return null;
  const { mean } = metrics[name];
  const similarity = score.name === "cosine distance" ? ` (a similarity of at least ${formatted(name, 1 - mean)})` : "";
  return `${score.name.replaceAll("_", " ")} of ${score.passes} ${formatted(name, mean)}${similarity}`;
}

// A table of the results that have any of these measures, after the threshold that they are at.
function ratesAt(title, threshold, names, caption) {
  const measured = names.filter((name) => results.some(({ metrics }) => name in metrics));
  return measured.length > 0 && table(title, results, [
    [evaluation.split ? "Pipeline" : "Scores", (_, i) => fullName(i)],
    ...(threshold ? [["A pair passes at a", (result) => passing(result, threshold)]] : []),
    ...measured.map((name) => [labelOf(name), ({ metrics }) => metrics[name]?.mean, percent]),
  ], { caption, wide: true });
}

export function curveFigures() {
  const rate = percent(evaluation.false_accept_rate);
  return [
    ratesAt("At the threshold of fewest errors", "threshold", ["false_accept_rate", "false_reject_rate"]),
    ratesAt("At the match threshold", "match_threshold", ["false_match_rate", "false_non_match_rate"]),
    ratesAt("By the rule of verify", null, ["stated_false_match_rate", "stated_false_non_match_rate"],
      `It sets a threshold for each pair, so that ${rate} of false pairs should pass in any group of people.`),
    charts("curves"),
  ];
}
