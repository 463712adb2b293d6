// Who wrote how much, and the means to merge, rename, drop and mark them.

import { confirmed } from "../confirm.js";
import { announce, bar, button, el, fill, isolated, note, table, unseen } from "../dom.js";
import { count, counted } from "../numbers.js";
import { amountOf } from "./choice.js";
import { theCase } from "./store.js";

const MOST_SHOWN = 200;

export function writersPanel() {
  const ticked = new Set();
  const [listing, heading, tally] = [el("div"), el("h2", { tabindex: -1 }), el("small", { role: "status" })];
  const filter = el("input", { type: "search", oninput: draw });
  const fewest = el("input", { type: "number", min: 1, oninput: draw });
  const newName = el("input", { maxlength: 200, autocomplete: "off" });
  const chosen = () => theCase.writers.filter(({ name }) => ticked.has(name));
  const isListed = ({ name, words }) =>
    name.toLowerCase().includes(filter.value.toLowerCase()) && !(words >= fewest.valueAsNumber);

  function action(words, act) {
    const onclick = async () => {
      const writers = chosen();
      if (!writers.length || (await act(writers)) === false) return;
      ticked.clear();
      draw();
      announce(`The case has ${counted(theCase.writers.length, "writer")}.`);
    };
    return button({ onclick }, words);
  }

  async function merge(writers) {
    const name = newName.value.trim() || writers[0].name;
    const all = new Set([...writers, theCase.find(name) ?? writers[0]]);
    const question = `Merge ${counted(all.size, "writer")} as ${name}?`;
    if (all.size > 1 && !(await confirmed(question, "They cannot be parted again.", "Merge"))) return false;
    theCase.merge(writers, name);
    newName.value = "";
  }

  async function drop(writers) {
    const question = `Drop ${counted(writers.length, "writer")}?`;
    if (!(await confirmed(question, `The case will lose ${amountOf(writers)}.`, "Drop"))) return false;
    theCase.drop(writers);
  }

  const actions = [
    action("Merge or rename", merge),
    action("Mark as questioned", (writers) => theCase.setQuestioned(writers, true)),
    action("Mark as known", (writers) => theCase.setQuestioned(writers, false)),
    action("Drop", drop),
  ];

  function showTicked() {
    const { length } = chosen();
    for (const each of actions) each.ariaDisabled = String(!length);
    fill(tally, length ? `${count(length)} ticked` : "Tick writers to change them.");
  }

  function row(writer, most) {
    const onchange = ({ target }) => {
      if (target.checked) ticked.add(writer.name);
      else ticked.delete(writer.name);
      showTicked();
    };
    const box = el("input", { type: "checkbox", checked: ticked.has(writer.name), onchange });
    const badge = writer.isQuestioned && el("span", { class: "badge" }, "questioned");
    const name = el("label", { class: "check" }, box, el("span", {}, isolated(writer.name), " ", badge));
    return [name, count(writer.texts.length), count(writer.words), bar(writer.words / most)];
  }

  function tickListed() {
    const listed = theCase.writers.filter(isListed);
    const isAll = listed.every(({ name }) => ticked.has(name));
    ticked.clear();
    if (!isAll) for (const { name } of listed) ticked.add(name);
    draw();
  }

  function draw() {
    const { writers } = theCase;
    const listed = writers.filter(isListed);
    const rows = listed.slice(0, MOST_SHOWN).map((writer) => row(writer, writers[0].words));
    panel.hidden = !writers.length;
    fill(heading, `${counted(writers.length, "writer")}: ${amountOf(writers)}`);
    fill(
      listing,
      table("Writers", ["Writer", "Texts", "Words", unseen("Amount")], rows),
      listed.length > rows.length && note(`These are the first ${MOST_SHOWN} of ${count(listed.length)}.`),
    );
    showTicked();
  }

  const fields = [
    el("label", {}, "Find a writer", filter),
    el("label", {}, "With fewer words than", fewest),
    el("label", {}, "New name", newName),
  ];
  const panel = el(
    "section",
    { class: "panel writers" },
    heading,
    el("div", { class: "fields" }, fields),
    el("div", { class: "actions" }, button({ onclick: tickListed }, "Tick all or none"), actions, tally),
    listing,
    note("Questioned writing is never used as a candidate's, or as another writer's to weigh against."),
  );
  theCase.addEventListener("change", draw);
  draw();
  return panel;
}
