// How a form takes its texts from the case: one writer's, or all.

import { el, fill } from "../dom.js";
import { counted } from "../numbers.js";
import { missingInput } from "../problems.js";
import { theCase } from "./store.js";

export function amountOf(writers) {
  const total = (of) => writers.reduce((sum, writer) => sum + of(writer), 0);
  const [texts, words] = [total((writer) => writer.texts.length), total((writer) => writer.words)];
  return `${counted(texts, "text")}, ${counted(words, "word")}`;
}

/** A list of the case's writers, in a label that is hidden while there are none. */
export function writerChoice(title, onChoose) {
  const select = el("select", { oninput: onChoose });
  const label = el("label", { class: "writer-choice" }, el("span", { class: "unseen" }, `${title} comes from`), select);
  const option = (writer) => el("option", { value: writer.name }, `${writer.name} (${amountOf([writer])})`);

  function draw() {
    const [chosen, { writers }] = [select.value, theCase];
    const kinds = Map.groupBy(writers, (writer) => (writer.isQuestioned ? "Questioned" : "Known"));
    const groups = [...kinds].map(([kind, own]) => el("optgroup", { label: `${kind}, in the case` }, own.map(option)));
    fill(select, new Option("Pick from the case, or give texts below", ""), groups);
    select.value = theCase.find(chosen) ? chosen : "";
    label.hidden = !writers.length;
  }

  theCase.watch(select, () => select.value !== "", draw);
  return select;
}

/** For a form that asks about the whole case. Returns what gives its writers, or refuses if there are none. */
export function wholeCase(form) {
  const link = (words) => el("a", { href: "#/case" }, words);

  function draw() {
    const { writers } = theCase;
    const held = [link("The case"), ` has ${counted(writers.length, "writer")}: ${amountOf(writers)}.`];
    fill(form.querySelector(".case-summary"), writers.length ? held : ["First ", link("add writing to the case"), "."]);
  }

  theCase.watch(form, () => true, draw);
  return () => {
    if (!theCase.writers.length) throw missingInput("The case is empty. Add writing to it first.");
    return theCase.writers;
  };
}
