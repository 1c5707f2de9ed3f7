// Free throws: the angles' curves in each class, and how consistent the shooter is.
import { chart, colorOf, line, verticalRule } from "charts";
import { table } from "elements";
import { capitalized, evaluation } from "evaluation";

const { throws } = evaluation;
const spoken = (name) => capitalized(name.replaceAll("_", " "));
const number = (value) => value.toFixed(Math.abs(value) < 1 ? 2 : 1);
const withUnit = (name, unit) => `${spoken(name)} (${unit})`;

function band({ mean, std }, i) {
  const steps = [...mean.keys()].filter((step) => std[step] !== null);
  const edge = (sign) => steps.map((step) => mean[step] + sign * std[step]);
  const x = steps.map((step) => throws.seconds[step]);
  return {
    x: [...x, ...x.toReversed()], y: [...edge(1), ...edge(-1).reverse()], mode: "none",
    fill: "toself", fillcolor: `${colorOf(i)}28`, hoverinfo: "skip", showlegend: false,
  };
}

function curves(joint) {
  const points = throws.classes.flatMap(({ curves }) => curves[joint].mean).filter((angle) => angle !== null);
  // Single poses make no curve.
  if (points.length <= throws.classes.length) return null;
  const traces = throws.classes.flatMap(({ name, throws: count, curves }, i) =>
    [band(curves[joint], i), line(`${name} (${count})`, throws.seconds, curves[joint].mean, i)]);
  return chart(`${spoken(joint)} angle`, traces, {
    caption: "The mean, within one standard deviation. No model sees what is right of the dashed line.",
    x: ["Seconds from the release"], y: ["Degrees"], height: 290, layout: { shapes: [verticalRule(0)] },
  });
}

function consistency({ name, throws: count, measures }) {
  const meanIn = (own, measure) => own.measures.find((each) => each.name === measure.name)?.mean;
  const byClass = throws.shooters.length === 1 ? throws.classes : [];
  return table(name === null ? "Consistency" : `Consistency of ${name}`, measures, [
    ["Measure", (measure) => withUnit(measure.name, measure.unit)],
    ["Throws", (measure) => measure.throws, String],
    ["Mean", (measure) => measure.mean, number],
    ["Std. dev.", (measure) => measure.std, number],
    ...byClass.map((own) => [`Mean if ${own.name}`, (measure) => meanIn(own, measure), number]),
  ], {
    caption: `Over ${count} throws${name === null ? ", taken as one shooter's" : ""}. The smaller the standard ` +
      "deviation, the more alike they are. A fast joint's also holds what it moves in part of a frame.",
    wide: true,
  });
}

function unusual() {
  const all = throws.shooters.flatMap((shooter) => shooter.unusual);
  return all.length > 0 && table("Unusual throws", all, [
    ["Throw", (item) => item.throw],
    ["Farthest in", (item) => withUnit(item.measure, item.unit)],
    ["Value", (item) => item.value, number],
    ["Usual", (item) => item.usual, number],
    ["Deviations", (item) => item.deviations, number],
  ], { caption: "Four or more standard deviations from the shooter's median. A fault of tracking shows here too.", wide: true });
}

export function throwFigures() {
  if (!throws) return [];
  const shooters = throws.shooters.filter((shooter) => shooter.throws > 1);
  return [Object.keys(throws.classes[0].curves).map(curves), shooters.map(consistency), unusual()];
}
