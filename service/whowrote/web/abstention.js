// Why there is no answer, and what to do about it in the console.

import { el } from "./dom.js";
import { REGISTERS, languageName } from "./wording.js";

const link = (view, words) => el("a", { href: `#/${view}` }, words);
const ownModel = () => link("train", "train a model");
const ownVerifier = () => link("train?task=verification", "train a verifier");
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
      verify: ["If both are in one language, ", ownVerifier(), " on texts in it by five or more other writers."],
    })[task],
  out_of_domain: (task) =>
    task === "profile"
      ? [
          "Use running prose in the writer's own voice, such as mail or messages. ",
          ["If this kind of text is what you study, ", ownModel(), " on it."],
        ]
      : "Keep only the writer's running prose.",
  not_prose: () => [
    "Remove any code, logs, tables and repeated lines, and ask again. If they belong to this kind of writing, ",
    ownVerifier(),
    " on it, and choose that under “Verifier”.",
  ],
  no_population: () => [
    link("case", "Add such texts to the case"),
    ", by five or more other writers. Then leave “Verifier” at “Bundled, by language”, tick the box to weigh against ",
    "the other writers, and ask again. Or ",
    ownVerifier(),
    " on their texts.",
  ],
  no_model: (task, trait) =>
    trait === "author" ? ownCandidates() : ["With labelled texts of this kind, you can ", ownModel(), "."],
  unknown_author: (task) =>
    task === "attribute" ? "Add other candidates, or more known writing by these." : ownCandidates(),
};

// For other reasons and tasks, the service's own sentence is already in plain words.
const WHY = {
  unsupported_language: ({ language, task }) =>
    language
      ? `The text seems to be in ${languageName(language)}, and ${task === "attribute" ? "too few candidates have known texts in it" : "no model here reads it"}.`
      : "The texts are not all in a language that the model reads.",
  no_model: ({ trait, language, register }) =>
    `No built-in model of this kind tells the ${trait} of ${REGISTERS[register] ?? "writing"} in ${languageName(language)}.`,
  not_prose: ({ side }) =>
    `${side === "known" ? "The known writing" : "The questioned text"} does not read as running prose: it has too ` +
    "much code, too many figures or too many repeats.",
  no_population: ({ population }) =>
    "The method needs other writers of the same kind of text to compare with, and has none. The nearest are " +
    `${population}.`,
  several_writers: () => "This is a chat of several people. Each has an answer of their own.",
};

/** `read` has what was found of the text, where the answer itself does not. */
export function abstention(answer, task, trait, read = answer) {
  // A verification's cause is a narrower reason.
  const reason = answer.cause ?? answer.reason;
  const { language, register } = read;
  const why = WHY[reason]?.({ ...answer, task, trait, language, register }) ?? answer.detail;
  return [
    // The verdict has said why nobody is named.
    reason !== "unknown_author" && el("p", {}, el("strong", {}, "Why: "), why),
    reason in ADVICE && el("p", {}, el("strong", {}, "What to do: "), ADVICE[reason](task, trait)),
  ];
}
