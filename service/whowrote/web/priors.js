// How common each label is among the possible writers. The labels are those of the last answer.

import { button, el, fill, isolated, note } from "./dom.js";
import { missingInput } from "./problems.js";
import { capitalised, labelName } from "./wording.js";

const HINT = "Give every label of a trait a number, such as a head count, or leave them all empty. Then profile again.";

export function priorsForm(details) {
  const content = details.appendChild(el("div", { class: "priors" }));
  // By trait, each label's field.
  const traits = new Map();

  function group([trait, fields]) {
    const labelled = [...fields].map(([label, field]) => el("label", {}, isolated(labelName(label, trait)), field));
    return el("fieldset", {}, el("legend", {}, capitalised(trait)), el("div", { class: "fields" }, labelled));
  }

  function empty() {
    for (const field of content.querySelectorAll("input")) field.value = "";
    content.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function draw() {
    details.hidden = !traits.size;
    fill(content, note(HINT), [...traits].map(group), el("div", {}, button({ onclick: empty }, "Clear the priors")));
  }

  function offer(profiles) {
    for (const [trait, { probabilities }] of profiles.flatMap(({ predictions }) => Object.entries(predictions))) {
      const labels = Object.keys(probabilities ?? {}).sort();
      const field = (label) => traits.get(trait)?.get(label) ?? el("input", { type: "number", min: 0, step: "any" });
      if (labels.length) traits.set(trait, new Map(labels.map((label) => [label, field(label)])));
    }
    draw();
  }

  /** Gives the sentence that belongs with the answer, if any prior is set. */
  function addTo(body) {
    const set = [...traits].filter(([, fields]) => [...fields.values()].some((field) => field.value));
    if (!set.length) return null;
    const numbers = set.map(([trait, fields]) => {
      if ([...fields.values()].some((field) => !field.value)) {
        throw missingInput(`Priors: give every label of ${trait} a number, or none of them.`);
      }
      return [trait, Object.fromEntries([...fields].map(([label, field]) => [label, field.valueAsNumber]))];
    });
    body.set("priors", JSON.stringify(Object.fromEntries(numbers)));
    return `These probabilities rest on your priors for ${set.map(([trait]) => trait).join(" and ")}.`;
  }

  function clear() {
    traits.clear();
    draw();
  }

  return { offer, addTo, clear };
}
