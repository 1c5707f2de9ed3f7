// Free throws: the angles' curves in each class, and how consistent the shooter is.
import { charts } from "charts";
import { table } from "elements";
import { capitalized, evaluation } from "evaluation";

const { throws } = evaluation;
const spoken = (name) => capitalized(name.replaceAll("_", " "));
const number = (value) => value.toFixed(Math.abs(value) < 1 ? 2 : 1);
const withUnit = (name, unit) => `${spoken(name)} (${unit})`;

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
  return [charts("throws"), shooters.map(consistency), unusual()];
}
