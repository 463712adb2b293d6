// The features for and against an answer, beside the text that they point at.

import { announce, bar, button, el, facts, fill, isolated, note } from "./dom.js";
import { MarkedText } from "./marked-text.js";
import { counted, signed } from "./numbers.js";
import { FAMILIES, TOPIC, featureName } from "./wording.js";

const MOST_SPANS = 20;
const kindOf = (contribution) => (contribution > 0 ? "for" : "against");

function featureItem(feature) {
  const [name, kind] = [featureName(feature), kindOf(feature.contribution)];
  const about = FAMILIES[feature.family] ?? feature.family;
  return { ...feature, name, kind, title: `${name}: ${kind}`, about, isTopic: feature.kind === "topic" };
}

function passageItem({ span, contribution }, at) {
  const [name, kind] = [`Passage ${at + 1}`, kindOf(contribution)];
  return { name, kind, title: `${name}: ${kind}`, spans: [span], contribution, onlyIfChosen: true };
}

const opening = (sentence) => sentence.replace(/^((?:\S+ ){4}).+/, "$1…");

function concordance(item, text) {
  const places = text.placesOf(item);
  if (!places.length) {
    return note(item.value === 0 ? "It speaks by being absent from the text." : "It has no single place in the text.");
  }
  const lines = places.map((place, at) => {
    const [before, hit, after] = text.context(place);
    const onclick = () => {
      text.choose(item, place);
      text.reveal();
    };
    const suggestion = item.notes?.[at] && el("small", {}, ` (for “${item.notes[at]}”)`);
    return el("li", {}, button({ onclick }, before, el("mark", { class: item.kind }, hit), after, suggestion));
  });
  const heading =
    places.length < MOST_SPANS ? counted(places.length, "place") : `${MOST_SPANS} places; there may be more`;
  return [note(heading), el("ol", { class: "concordance" }, lines)];
}

const legend = (hasCopies) =>
  note(
    el("mark", { class: "for" }, "A line below"),
    " speaks for, ",
    el("mark", { class: "against" }, "a broken line above"),
    ` against. Each feature is marked in up to ${MOST_SPANS} places.`,
    hasCopies && [
      " ",
      el("mark", { class: "copied" }, "Struck-out text"),
      " is also in the known texts, and was left out.",
    ],
  );

function sum(answer, features, scoreName) {
  const listed = features.reduce((total, feature) => total + feature.contribution, 0);
  const terms = [
    ["Listed features", listed],
    ["All other features", answer.rest],
    ["Starting value", answer.base],
  ];
  return el(
    "div",
    { class: "sum" },
    facts([...terms, [scoreName, answer.score]].map(([name, value]) => [name, signed(value)])),
  );
}

/** `side` is what a positive contribution speaks for. `read` has the text that the spans index. */
export function evidence(answer, read, side, scoreName = "Score (not a probability)") {
  const features = answer.features.map(featureItem);
  const passages = (answer.passages ?? []).map(passageItem);
  const copied = { kind: "copied", title: "Also in the known texts", spans: answer.copied ?? [] };
  const text = new MarkedText(
    read,
    [...features, ...passages, copied],
    (item, place) => rows.has(item) && choose(item, place),
  );
  for (const passage of passages) passage.about = opening(text.context(text.placesOf(passage)[0])[1]);
  const rows = new Map();
  let chosen = null;

  function choose(item, place) {
    const before = rows.get(chosen);
    if (before) {
      before.toggle.ariaExpanded = "false";
      fill(before.places);
    }
    chosen = item === chosen ? null : item;
    text.choose(chosen, chosen ? place : undefined);
    if (!chosen) return announce("Every feature is marked.");
    rows.get(chosen).toggle.ariaExpanded = "true";
    fill(rows.get(chosen).places, concordance(chosen, text));
    announce(`${chosen.name} is marked in ${counted(chosen.spans.length, "place")}.`);
  }

  function group(title, items, among) {
    const largest = Math.max(...among.map((item) => Math.abs(item.contribution)));
    const row = (item) => {
      const topic = item.isTopic && [" ", el("span", { class: "badge" }, "topic")];
      const toggle = button(
        { class: "feature", "aria-expanded": "false", onclick: () => choose(item) },
        el("span", {}, el("code", {}, isolated(item.name)), " ", el("small", {}, item.about), topic),
        bar(Math.abs(item.contribution) / largest, item.kind),
        el("span", { class: "number" }, signed(item.contribution)),
      );
      rows.set(item, { toggle, places: el("div", { class: "places" }) });
      return el("li", {}, toggle, rows.get(item).places);
    };
    return items.length > 0 && [el("h4", {}, title), el("ul", { class: "features" }, items.map(row))];
  }

  const speaking = (kind) => features.filter((item) => item.kind === kind);
  const listing = el(
    "div",
    {},
    note(
      "Choose a feature to see where it occurs, and again to see them all. None is proof by itself.",
      features.some((item) => item.isTopic) && ` One that is marked “topic” ${TOPIC}.`,
    ),
    group(["For ", isolated(side)], speaking("for"), features),
    group(["Against ", isolated(side)], speaking("against"), features),
    sum(answer, features, scoreName),
    group("The sentences that weigh most", passages, passages),
  );
  return el(
    "div",
    { class: "evidence" },
    el("div", { class: "beside" }, legend(copied.spans.length > 0), text.element),
    listing,
  );
}

/** With no answer there are no features, but the reader can still check what was read. */
export const plainText = (read) => new MarkedText(read, []).element;
