// The weight of the evidence that one known writer wrote a questioned text.

import { abstention } from "../abstention.js";
import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { LONGEST_NAME, pinned, post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { pooledNotice } from "../case/pooling.js";
import { byName, theCase } from "../case/store.js";
import { disclosure, el, facts, fill, note, notice, table } from "../dom.js";
import { evidence, plainText } from "../evidence.js";
import { styleAlone, wordsAndHabits } from "../grounds.js";
import { cardLink, modelChoice } from "../model-choice.js";
import { count, counted, percent, signed } from "../numbers.js";
import { missingInput } from "../problems.js";
import { verifierValidation } from "../validation.js";
import { ofVerification } from "../wording.js";

const FEWEST_REFERENCE = 5;

/** Bayes' rule, for a prior in per cent. */
function posterior({ log10_lr: log }, prior) {
  const odds = (prior / (100 - prior)) * 10 ** log;
  const result = `With your prior of ${prior}%, the probability of one writer is ${percent(odds / (1 + odds))}.`;
  return el("p", { class: "meaning" }, result, " This rests on your prior, and is not in the report.");
}

function verdict(found, prior) {
  const isAnswered = found.status !== "abstained";
  const { headline, meaning } = ofVerification(found);
  return el(
    "section",
    { class: "panel finding" },
    el("p", { class: "verdict" }, headline),
    el("p", { class: "meaning" }, meaning),
    styleAlone(found),
    found.warnings.map((warning) => notice(warning)),
    isAnswered ? prior > 0 && posterior(found, prior) : abstention(found, "verify"),
    facts([
      isAnswered && ["First hypothesis", found.propositions.same],
      isAnswered && ["Second hypothesis", found.propositions.different],
      ["Words compared", `${count(found.known_words)} known, ${count(found.questioned_words)} questioned`],
    ]),
  );
}

function grounds(found) {
  if (found.status === "abstained") return [el("h3", {}, "The questioned text, as it was read"), plainText(found)];
  const shares = found.methods.map((method) => [method.description, signed(method.contribution)]);
  return [
    el("h3", {}, "Evidence in the questioned text"),
    evidence(found, found, "one writer", "Log10 ratio, before any bound"),
    disclosure("What each method adds", () => table("Methods", ["Method", "Adds"], shares)),
    el("h3", {}, "How often the method is right"),
    verifierValidation(found.validation, found.log10_lr),
  ];
}

export function verifyView(view) {
  const form = view.querySelector("form");
  const [known, questioned] = form.querySelectorAll("text-source");
  const [reference, prior] = ["#case-reference", "#verify-prior"].map((each) => form.querySelector(each));
  const others = () => theCase.knownBut(known.writer, questioned.writer);
  const usesCase = () => reference.checked && !reference.disabled;

  function showReference() {
    const isTooFew = others().length < FEWEST_REFERENCE;
    // A verifier that the user trained has its own population.
    reference.disabled = isTooFew || form.elements.model.value !== "";
    const toCase = el("a", { href: "#/case" }, "add five or more to the case");
    const ready = `Weigh against the ${counted(others().length, "other writer")} of the case`;
    const caution = known.writer ? "" : ". The known writer must not be among them";
    fill(reference.nextElementSibling, isTooFew ? ["To weigh against other writers, ", toCase] : [ready, caution]);
  }
  known.addEventListener("input", ({ target }) => {
    if (target.matches("select")) reference.checked = known.writer !== null && others().length >= FEWEST_REFERENCE;
  });
  form.addEventListener("input", showReference);
  theCase.watch(form, usesCase, showReference);

  onAsk(form, "Weighing the evidence…", async (signal) => {
    if (known.writer && known.writer === questioned.writer) {
      throw missingInput("The known and the questioned writing are the same. Choose another for one of them.");
    }
    const [body, read, stated] = [bodyOf(form), questioned.read, prior.valueAsNumber];
    if (known.writer) body.set("known_writer", known.writer.name.slice(0, LONGEST_NAME));
    if (questioned.writer) body.set("name", questioned.writer.name.slice(0, LONGEST_NAME));
    if (usesCase()) body.set("reference", JSON.stringify(byName(others())));
    const found = { ...(await post("v1/verify", body, signal)), ...read };
    body.set("model", pinned(found.model));
    return { found, body, stated };
  }, ({ found, body, stated }) => {
    const model = note("Answered by ", cardLink(found.model), `, version ${found.model.version}.`);
    return [
      answerHeading("Verification", reportButton("v1/verify", body, "verification")),
      extractionNotes(found),
      pooledNotice(found),
      verdict(found, stated),
      el("section", { class: "panel grounds" }, grounds(found), wordsAndHabits(found), model),
      limits({ more: ["Who wrote the known texts is taken from you. It was not checked."] }),
    ];
  });
  return modelChoice(form.elements.model, "verification");
}
