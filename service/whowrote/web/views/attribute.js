// Which of some candidates, if any, wrote each questioned text.

import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { pooledNotice, pooledTexts } from "../case/pooling.js";
import { byName, theCase } from "../case/store.js";
import { confirmed } from "../confirm.js";
import { button, disclosure, el, fill, isolated, table } from "../dom.js";
import { bySubfolder, chooser } from "../dropped.js";
import { findings } from "../findings.js";
import { count, counted, share } from "../numbers.js";
import { missingInput } from "../problems.js";
import { rolling } from "../rolling.js";
import { reliabilityPlot } from "../validation.js";

function candidate(number, onRemove) {
  const group = el(
    "fieldset",
    {},
    el("legend", {}, `Candidate ${number}`),
    el("label", {}, "Name", el("input", { required: true, maxlength: 200, autocomplete: "off" })),
    el("text-source", { "data-label": "Known writing", "data-hint": "Best from several occasions." }),
    button(
      { class: "quiet remove", "aria-label": `Remove candidate ${number}`, onclick: () => onRemove(group) },
      "Remove",
    ),
  );
  return group;
}

const sourceOf = (group) => group.querySelector("text-source");
const isBlank = (group) => !group.querySelector("input").value.trim() && !sourceOf(group).hasOwnTexts;

/** The candidates that are entered on the page, one by one or as a folder with a subfolder for each. */
function ownCandidates(box) {
  const [groups, add, status] = ["#candidates", "#add-candidate", "[role=status]"].map((at) => box.querySelector(at));
  let made = 0;
  const addCandidate = () => groups.appendChild(candidate(++made, remove));

  async function remove(group) {
    const loss = "Their known writing leaves this page too.";
    if (sourceOf(group).hasOwnTexts && !(await confirmed("Remove this candidate?", loss, "Remove"))) return;
    group.remove();
    add.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function addFolders(folders) {
    const loose = folders.get("")?.length;
    folders.delete("");
    for (const name of [...folders.keys()].sort()) {
      const group = [...groups.children].find(isBlank) ?? addCandidate();
      group.querySelector("input").value = name;
      sourceOf(group).add(folders.get(name));
    }
    const left = loose ? ` Left out, as in no subfolder: ${counted(loose, "file")}.` : "";
    fill(status, `Added ${counted(folders.size, "candidate")}, one for each subfolder.${left}`);
  }

  addCandidate();
  addCandidate();
  add.addEventListener("click", () => addCandidate().querySelector("input").focus());
  add.after(...chooser("Add a folder of writers", { webkitdirectory: true }, (all) => addFolders(bySubfolder(all))));
  groups.addEventListener("files", (event) => {
    const folders = bySubfolder(event.detail);
    // The subfolders of a candidate who has been named are their works.
    const isNamed = event.target.closest("fieldset").querySelector("input").value.trim();
    if (isNamed || [...folders.keys()].filter(Boolean).length < 2) return;
    event.preventDefault();
    addFolders(folders);
  });
  return groups.children;
}

function addCandidates(body, groups) {
  const names = new Set();
  for (const group of groups) {
    const field = group.querySelector("input");
    const name = field.value.trim();
    if (!name || names.has(name)) {
      field.focus();
      throw missingInput("Give each candidate a name of their own.");
    }
    names.add(name);
    // The service reads a backslash in a part's name as an escape, and browsers do not write it as one.
    group
      .querySelector("text-source")
      .addTo(body, `candidate.${name.replaceAll("\\", "\\\\")}`, `Known writing of ${name}`);
  }
  if (names.size < 2) throw missingInput("Add at least two candidates. For one known writer, use Verify.");
}

function validation({ method, known_accuracy: accuracy, known_words: words, trials, reliability }) {
  const measured =
    `When each known text was left out in turn, ${share(accuracy)} went to the right candidate. That says nothing ` +
    `of a writer who is not a candidate. The plot rests on ${count(trials)} simulated cases with other writers.`;
  const rows = Object.entries(words).map(([name, amount]) => [isolated(name), count(amount)]);
  const about = el(
    "div",
    {},
    el("p", {}, method),
    el("p", {}, measured),
    table("Known words", ["Candidate", "Known words"], rows),
  );
  return el("div", { class: "columns" }, about, reliabilityPlot(reliability));
}

const finding = (answer, read, windowWords) => ({
  task: "attribute",
  title: answer.id,
  answer,
  read,
  people: "candidates",
  first: () => rolling({ ...answer, ...read }, windowWords),
  last: () => answer.validation && disclosure("How often the method is right", () => validation(answer.validation)),
});

/** The documents to send as JSON, or none if each file is one. */
async function documentsOf(body, writer, isPooled, signal) {
  if (!isPooled) return { documents: writer?.texts.map(({ id, text }) => ({ id, text })) };
  const { texts, ...notes } = writer ?? (await pooledTexts(body.getAll("file"), signal));
  const read = { texts: texts.map(({ text }) => text), files: texts.map(({ id }) => id) };
  return { documents: [{ id: writer?.name ?? "The pooled texts", texts: read.texts }], read, notes };
}

/** `read` has the texts that were pooled, and `texts` those that were sent one by one from the case. */
function attribution({ found, body, read, notes, texts }) {
  const readFor = (answer, at) => read ?? { text: texts?.[at] ?? answer.text };
  const windowWords = Number(body.get("window_words"));
  return [
    answerHeading("Attribution", reportButton("v1/attribute", body, "attribution")),
    read && [pooledNotice(read), extractionNotes(notes)],
    extractionNotes(found),
    findings(found.results.map((answer, at) => finding(answer, readFor(answer, at), windowWords))),
    limits({ more: ["Who wrote the known texts is taken from you. It was not checked."] }),
  ];
}

export function attributeView(view) {
  const parts = ["form", "text-source", "#attribute-pooled", "#case-candidates", "#own-candidates"];
  const [form, questioned, pooled, fromCase, own] = parts.map((each) => view.querySelector(each));
  const groups = ownCandidates(own);
  const known = () => theCase.knownBut(questioned.writer);
  const usesCase = () => fromCase.checked && known().length > 1;

  function showCandidates() {
    fromCase.parentElement.hidden = known().length < 2;
    fill(fromCase.nextElementSibling, `The candidates are the ${counted(known().length, "known writer")} of the case`);
    // A hidden field that is required would stop the form.
    for (const group of groups) group.disabled = usesCase();
    own.hidden = usesCase();
  }
  // Candidates who were entered here are not set aside unasked.
  own.addEventListener("input", () => {
    fromCase.checked = false;
  });
  form.addEventListener("input", showCandidates);
  theCase.watch(form, usesCase, showCandidates);

  async function ask(signal) {
    const body = bodyOf(form);
    if (usesCase()) body.set("candidates", JSON.stringify(byName(known())));
    else addCandidates(body, groups);
    const { documents, read, notes } = await documentsOf(body, questioned.writer, pooled.checked, signal);
    if (documents) {
      body.delete("file");
      body.set("documents", JSON.stringify(documents));
    }
    const found = await post("v1/attribute", body, signal);
    return { found, body, read, notes, texts: read ? null : documents?.map(({ text }) => text) };
  }
  onAsk(form, "Comparing with the candidates…", ask, attribution);
}
