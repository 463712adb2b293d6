// Adds writing to the case, and saves and opens it.

import { extractionNotes, listedNotice } from "../answer.js";
import { post } from "../api.js";
import { bodyOf } from "../asking.js";
import { readCase, theCase } from "../case/store.js";
import { writersPanel } from "../case/writers.js";
import { confirmed } from "../confirm.js";
import { button, el, fill, note } from "../dom.js";
import { download } from "../download.js";
import { chooser, filesOf } from "../dropped.js";
import { counted } from "../numbers.js";
import { problemBox } from "../problems.js";

function account({ writers, unattributed, reading }) {
  const unnamed = unattributed.length ? ` Questioned, for want of a name: ${counted(unattributed.length, "text")}.` : "";
  const skipped = reading.skipped.map(({ name, reason }) => `${name}: ${reason}`);
  const removed = Object.entries(reading.removed).map(([what, texts]) => `${what}, from ${counted(texts, "text")}`);
  const read = `Read ${counted(reading.documents, "text")} and ${counted(Object.keys(writers).length, "name")}.`;
  return [el("p", {}, read, unnamed), extractionNotes({ skipped, removed }), listedNotice("Notes", reading.notes)];
}

const mayDiscard = async (question, verb) =>
  !theCase.isUnsaved || confirmed(question, "The present case has writing or answers that are not saved.", verb);

export function caseView(view) {
  const parts = ["#case-adding", "form", "#case-news", "#case-writers"];
  const [adding, form, news, listing] = parts.map((each) => view.querySelector(each));
  const state = el("small");

  const telling = (act) => async (found) => {
    try {
      if (found.length) fill(news, await act(found));
    } catch (error) {
      fill(news, problemBox(error, form));
    }
  };

  const add = telling(async (found) => {
    const body = bodyOf(form);
    for (const { file, path } of found) body.append("file", file, path);
    fill(news, note(`Reading ${counted(found.length, "file")}…`), el("progress", { "aria-label": "Reading" }));
    const corpus = await post("v1/corpus", body);
    theCase.add(corpus);
    return account(corpus);
  });

  const open = telling(async ([{ file }]) => {
    const saved = await readCase(file);
    if (!(await mayDiscard("Open another case?", "Open"))) return null;
    theCase.open(saved);
    return el("p", {}, `Opened ${file.name}.`);
  });

  const save = button({ class: "primary", onclick: saveCase }, "Save the case");
  const close = button({ onclick: closeCase }, "Close the case");

  async function saveCase() {
    try {
      download("whowrote-case.json", await theCase.save());
    } catch (error) {
      fill(news, problemBox(error));
    }
    showState();
  }

  async function closeCase() {
    if (!(await mayDiscard("Close the case?", "Close"))) return;
    theCase.open({ writers: [], answers: {} });
    fill(news);
  }

  function showState() {
    save.hidden = close.hidden = state.hidden = theCase.isEmpty;
    fill(state, theCase.isUnsaved ? "Not saved" : "Saved");
  }

  fill(
    adding.querySelector(".actions"),
    chooser("Add files", { multiple: true }, add),
    chooser("Add a folder", { webkitdirectory: true }, add),
    chooser("Open a saved case", { accept: ".json" }, open),
    [close, save, state],
  );
  view.addEventListener("drop", async ({ dataTransfer }) => {
    add(await filesOf([...dataTransfer.items].filter((item) => item.kind === "file")));
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    view.addEventListener(type, () => adding.classList.toggle("dropping", type === "dragover"));
  }
  listing.append(writersPanel());
  for (const type of ["change", "answer"]) theCase.addEventListener(type, showState);
  showState();
}
