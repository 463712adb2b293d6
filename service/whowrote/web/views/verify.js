// The weight of the evidence that one known writer wrote a questioned text.

import { abstention } from "../abstention.js";
import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { pinned, post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { disclosure, el, facts, note, notice, table } from "../dom.js";
import { evidence, plainText } from "../evidence.js";
import { styleAlone, wordsAndHabits } from "../grounds.js";
import { cardLink, modelChoice } from "../model-choice.js";
import { count, signed } from "../numbers.js";
import { verifierValidation } from "../validation.js";
import { ofVerification } from "../wording.js";

function verdict(found) {
  const { headline, meaning } = ofVerification(found);
  return el(
    "section",
    { class: "panel finding" },
    el("p", { class: "verdict" }, headline),
    el("p", { class: "meaning" }, meaning),
    styleAlone(found),
    found.warnings.map((warning) => notice(warning.replace(" (see `copied`)", ""))),
    found.status === "abstained" && abstention(found, "verify"),
    facts([
      ["One writer", found.propositions.same],
      ["Two writers", found.propositions.different],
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
  onAsk(form, "Weighing the evidence…", async (signal) => {
    const body = bodyOf(form);
    const found = await post("v1/verify", body, signal);
    body.set("model", pinned(found.model));
    const model = note("Answered by ", cardLink(found.model), `, version ${found.model.version}.`);
    return [
      answerHeading("Verification", reportButton("v1/verify", body, "verification")),
      extractionNotes(found),
      verdict(found),
      el("section", { class: "panel grounds" }, grounds(found), wordsAndHabits(found), model),
      limits({ more: ["Who wrote the known texts is taken from you. It was not checked."] }),
    ];
  });
  return modelChoice(form.elements.model, "verification");
}
