// The document that the page is drawn from, and how its values read.

export const evaluation = JSON.parse(document.getElementById("evaluation").textContent);

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
// A rare error keeps two digits.
export const percent = (share) =>
  `${share > 1e-9 && share < 0.00995 ? (100 * share).toPrecision(2) : (100 * share).toFixed(1)} %`;
export const pValue = (value) => (value < 0.001 ? "< 0.001" : value.toFixed(3));
export const verdictOn = ({ significant }) => (significant ? "More than noise" : "Could be noise");
export const labelOf = (measure) => capitalized(evaluation.measures[measure].label);

// A tag for our own texts: a report on photos of people says so. What is put into them stays as it is.
export function worded(texts, ...values) {
  const reworded = (text) => evaluation.words.reduce((result, [usual, word]) => result.replaceAll(usual, word), text);
  return String.raw({ raw: texts.map(reworded) }, ...values);
}

export function formatted(measure, value) {
  return evaluation.measures[measure].percent ? percent(value) : value.toPrecision(4);
}

export function mention(position) {
  return evaluation.results.length > 1 ? `pipeline ${position + 1}` : "the pipeline";
}

export function fullName(position) {
  const { title } = evaluation.results[position];
  return evaluation.results.length > 1 ? `${position + 1}. ${title}` : title;
}
