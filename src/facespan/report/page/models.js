// What the models of the first split learnt.

import { charts } from "charts";
import { figure, picture, pictures } from "elements";
import { capitalized, evaluation, mention, worded } from "evaluation";

const { models } = evaluation;
const from = ({ result }, text) => `${text} From ${mention(result)}.`;

function axes(title, model, text) {
  return model && figure(title, { caption: from(model, text), wide: true },
    pictures(picture(model.mean, "mean"), model.pictures.map((src, i) => picture(src, `${i + 1}`))));
}

function units(title, model) {
  const caption = model && from(model, "Light pixels raise a unit's output, and dark ones lower it.");
  return model && figure(title, { caption, wide: true },
    pictures(model.pictures.map((src, i) => picture(src, model.names?.[i] ?? `${i + 1}`))));
}

function reconstruction({ counts, values, faces }) {
  const ratio = (count) => Math.round((10 * values) / count) / 10;
  const captions = [...counts.map((count) => `${count}\n${ratio(count)} : 1`), "original"];
  const rows = faces.map((face, row) =>
    pictures(face.map((src, i) => picture(src, row === faces.length - 1 && captions[i]))));
  return figure("Reconstructions", {
    caption: `Test images rebuilt from more and more components, with the compression of their ${values} values.`,
    wide: true,
  }, rows);
}

function completions(model) {
  const kinds = ["given", "completed", "true"];
  return figure("True against completed images", { caption: from(model, "All are test images."), wide: true },
    kinds.map((kind) => pictures(model[kind].map((src, i) => picture(src, i === 0 && capitalized(kind))))));
}

export function modelFigures() {
  if (!models) return [];
  return [
    axes("Eigenfaces", models.eigenfaces, "The mean image, and the directions in which the images vary most."),
    axes("Fisherfaces", models.fisherfaces, worded`The mean image, and the directions that best part the classes.`),
    models.spectrum?.reconstruction && reconstruction(models.spectrum.reconstruction),
    charts("models"),
    units("Weights of the hidden units", models.hidden_units),
    units(worded`Weights of each class`, models.class_weights),
    models.completions && completions(models.completions),
  ];
}
