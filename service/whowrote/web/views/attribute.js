// Which of some candidates, if any, wrote each questioned text.

import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { button, disclosure, el, isolated, table } from "../dom.js";
import { findings } from "../findings.js";
import { count, share } from "../numbers.js";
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

const finding = (answer, windowWords) => ({
  task: "attribute",
  title: answer.id,
  answer,
  read: answer,
  people: "candidates",
  first: () => rolling(answer, windowWords),
  last: () => answer.validation && disclosure("How often the method is right", () => validation(answer.validation)),
});

export function attributeView(view) {
  const [form, groups, add] = ["form", "#candidates", "#add-candidate"].map((each) => view.querySelector(each));
  const changed = () => form.dispatchEvent(new Event("input"));
  const remove = (group) => {
    group.remove();
    add.focus();
    changed();
  };
  let made = 0;
  const addCandidate = () => groups.appendChild(candidate(++made, remove));
  addCandidate();
  addCandidate();
  add.addEventListener("click", () => addCandidate().querySelector("input").focus());

  onAsk(form, "Comparing with the candidates…", async (signal) => {
    const body = bodyOf(form);
    addCandidates(body, groups.children);
    const found = await post("v1/attribute", body, signal);
    return [
      answerHeading("Attribution", reportButton("v1/attribute", body, "attribution")),
      extractionNotes(found),
      findings(found.results.map((answer) => finding(answer, Number(body.get("window_words"))))),
      limits({ more: ["Who wrote the known texts is taken from you. It was not checked."] }),
    ];
  });
}
