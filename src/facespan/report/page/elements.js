// Building blocks. Text only ever enters the page as text nodes, so a name cannot become markup.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function figure(title, { caption, wide, button }, ...content) {
  const heading = [element("h3", {}, title), button, caption && element("p", {}, caption)];
  const className = wide ? "wide" : "";
  return element("figure", { className }, element("figcaption", {}, heading), content);
}

export function saveButton(title, extension, makeAddress) {
  const download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.${extension}`;
  const onclick = async () => element("a", { href: await makeAddress(), download }).click();
  return element("button", { type: "button", onclick }, `Save ${extension.toUpperCase()}`);
}

// A spreadsheet would run a text that starts like a formula, unless an apostrophe comes first.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${/^\s*[=+\-@]/.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function csvAddress(rows) {
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  return URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
}

export const csvButton = (title, rows) => saveButton(title, "csv", () => csvAddress(rows));

// A column is [heading, value of an item, how a number reads]. The CSV gets the unrounded values.
export function table(title, items, columns, { best, ...options } = {}) {
  const rows = items.map((item, i) => columns.map(([, value]) => value(item, i)));
  const cell = (tag, text, j) => element(tag, { className: columns[j][2] ? "number" : "" }, text);
  const shown = (value, j) => ((value ?? null) === null ? "–" : (columns[j][2] ?? String)(value));
  const headings = columns.map(([heading]) => heading);
  const head = element("tr", {}, headings.map((heading, j) => cell("th", heading, j)));
  const body = rows.map((row, i) =>
    element("tr", { className: i === best ? "best" : "" }, row.map((v, j) => cell("td", shown(v, j), j))),
  );
  const content = element("table", {}, element("thead", {}, head), element("tbody", {}, body));
  const button = csvButton(title, [headings, ...rows]);
  const className = rows.length > 20 ? "scroll long" : "scroll";
  return figure(title, { ...options, button }, element("div", { className }, content));
}

export function picture(src, caption, wrong) {
  const image = src && element("img", { src, alt: caption || "" });
  return element("div", { className: wrong ? "picture wrong" : "picture" },
    element("span", {}, image), element("span", {}, caption));
}

export const pictures = (...items) => element("div", { className: "pictures" }, items);
