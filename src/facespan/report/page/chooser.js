// Figures that are of one result at a time.

import { drawCharts } from "charts";
import { element } from "elements";
import { evaluation, fullName } from "evaluation";

// `figuresOf` takes a result and its position. The best comes first, and a list offers the others.
export function forChosenResult(figuresOf) {
  const { results } = evaluation;
  const best = evaluation.best ?? 0;  // A sweep has none.
  const grid = (position) => element("div", { className: "figures wide" }, figuresOf(results[position], position));
  let shown = grid(best);
  const onchange = ({ target }) => {
    const next = grid(target.selectedIndex);
    shown.replaceWith(next);
    shown = next;
    drawCharts();
  };
  const options = results.map((_, i) => element("option", { selected: i === best }, fullName(i)));
  const chooser = element("label", { className: "wide" }, "Of pipeline ", element("select", { onchange }, options));
  return [results.length > 1 && chooser, shown];
}
