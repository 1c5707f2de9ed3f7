// How the models were tuned and trained.

import { charts } from "charts";
import { table } from "elements";
import { evaluation, formatted, labelOf, worded } from "evaluation";

function choices({ candidates, chosen, tuning }) {
  const score = (heading, key) => [heading, (item) => item[key], (value) => formatted(tuning.measure, value)];
  const pipeline = ["Pipeline", (item) => item.pipeline];
  return candidates.length > 0 && [
    table("The race of auto", candidates, [pipeline, score("Training", "training"), score("Validation", "validation")], {
      caption: worded`${labelOf(tuning.measure)} by ${tuning.method}, within the first split's training samples.`,
      best: 0, wide: true,
    }),
    chosen.length > 1 && table("Its winners", chosen, [pipeline, ["Splits won", (item) => item.splits, String]],
      { caption: "The race is run again on every split.", wide: true }),
  ];
}

export const trainingFigures = () => (evaluation.models ? [evaluation.results.map(choices), charts("training")] : []);
