// Why there is no answer, and what to do about it in the console.

import { el } from "./dom.js";

const link = (view, words) => el("a", { href: `#/${view}` }, words);
const ownModel = () => link("train", "train a model");
const ownCandidates = () => [
  "To choose among writers of your own, ",
  link("attribute", "compare with candidates"),
  ".",
];

const ADVICE = {
  too_short: () => "Add more writing by the same person. Several short texts can be pooled.",
  unsupported_language: (task) =>
    ({
      profile: ["If the language was misread, choose it under “Language”. Otherwise ", ownModel(), " for it."],
      attribute: "Add known texts in the questioned text's language for at least two candidates.",
      verify: [link("train", "Train a verifier"), " on texts in that language."],
    })[task],
  out_of_domain: (task) => [
    task === "profile"
      ? "Use running prose in the writer's own voice, such as mail or messages."
      : "Keep only the writer's running prose.",
    task !== "attribute" && [" If this kind of text is what you study, ", ownModel(), " on it."],
  ],
  no_model: (task, trait) =>
    trait === "author" ? ownCandidates() : ["With labelled texts of this kind, you can ", ownModel(), "."],
  unknown_author: (task) =>
    task === "attribute" ? "Add other candidates, or more known writing by these." : ownCandidates(),
};

/** Less the sentences that name a request's fields or a command, which are of no use here. */
const forReaders = (detail) =>
  detail
    .split(/(?<=\.) (?=[A-Z])/)
    .filter((sentence) => !/`|^Then /.test(sentence))
    .join(" ");

export const abstention = ({ reason, detail }, task, trait) => [
  el("p", {}, el("strong", {}, "Why: "), forReaders(detail ?? "")),
  reason in ADVICE && el("p", {}, el("strong", {}, "What to do: "), ADVICE[reason](task, trait)),
];
