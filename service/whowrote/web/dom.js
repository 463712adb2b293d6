// Builds elements. A string always becomes text, and never markup.

const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";

export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity).filter(isShown)) parent.append(child);
  return parent;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, ...children) => el("button", { type: "button", ...attributes }, children);
export const note = (...children) => el("p", { class: "note" }, children);
export const notice = (...children) => el("p", { class: "notice" }, children);
export const list = (items) =>
  el(
    "ul",
    {},
    items.map((item) => el("li", {}, item)),
  );
export const unseen = (text) => el("span", { class: "unseen" }, text);

/** Keeps a name's own direction from reordering the words around it. */
export const isolated = (text) => el("bdi", {}, String(text));

/** The service puts the names of fields and commands in backticks. */
export const withCode = (message, shown = (name) => el("code", {}, name)) =>
  message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? shown(part) : part));

/** Its content is built when it is first opened. */
export function disclosure(summary, content, isOpen = false) {
  const details = el("details", { open: isOpen }, el("summary", {}, summary));
  const add = () => details.append(el("div", {}, content()));
  if (isOpen) add();
  else details.addEventListener("toggle", add, { once: true });
  return details;
}

/** The first `wordy` columns hold words, and the others figures. On a phone, a wide table's rows become blocks. */
export function table(title, headings, rows, wordy = 1) {
  const stacks =
    (headings.length > 4 || (headings.length > 3 && wordy > 1)) &&
    headings.every((heading) => typeof heading === "string");
  const kind = (column) => (column < wordy ? null : "number");
  const cell = (value, column) =>
    column
      ? el("td", { class: kind(column), "data-heading": stacks && headings[column] }, value)
      : el("th", { scope: "row", "data-heading": stacks && headings[0] }, value);
  const head = el(
    "tr",
    {},
    headings.map((heading, column) => el("th", { class: kind(column), scope: "col" }, heading)),
  );
  const body = rows.map((row) => el("tr", {}, row.map(cell)));
  return el(
    "div",
    { class: "scrolls", role: "group", "aria-label": title, tabindex: 0 },
    el("table", { class: stacks && "stacks", "aria-label": title }, el("thead", {}, head), el("tbody", {}, body)),
  );
}

export const facts = (pairs) =>
  el(
    "dl",
    {},
    pairs.filter(Boolean).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
  );

export function bar(share, kind = "") {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return el("span", { class: `bar ${kind}`, "aria-hidden": "true" }, filled);
}

export function announce(message) {
  fill(document.getElementById("announcer"), el("p", {}, message));
}
