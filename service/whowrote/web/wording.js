// What an answer may be said to mean. A test holds these words to those of the report.

import { fixed, percent, rounded } from "./numbers.js";

export const NONE_OF_THEM = "None of them";
export const LIMITS = [
  "Disguised or imitated style and machine-written or machine-edited text are not tested for. Any of them can " +
    "make this result wrong.",
  "The method sees the text only, and cannot tell who typed or sent it. Each answer assumes a single writer.",
  "A shared topic, genre or workplace can look like a shared writer, and one writer differs from genre to genre.",
  "The validation figures hold for texts like those they were measured on. They were not measured on this case.",
  "The result is a lead, and not proof. It should not be the only ground for a decision about a person.",
];
export const FAMILIES = {
  word: "word or phrase",
  char: "run of characters",
  distorted: "pattern, with * for rarer words",
  function: "function word",
  frequent: "frequent word",
  content: "content word",
  pos: "parts of speech",
  errors: "slip or habit",
  stylometric: "measure of style",
  stylometric_raw: "measure of style",
  stems: "word stem",
  variety: "national spelling",
};
const NO_FINDING = "This is not a finding, and is no evidence for or against anyone.";
const NOT_A_PROBABILITY =
  "A likelihood ratio is not the probability that the known writer is the author. That also depends on the other " +
  "evidence, and on how many people could have written the text.";
const CLEAR_LEAD = 2;
const REASONS = {
  too_short: "there is too little text",
  unsupported_language: "the language cannot be compared",
  no_model: "no model covers this text",
  out_of_domain: "the text is unlike those that the method was validated on",
};

/** Each label's probability over all outcomes, so that a stranger's nearest candidate does not look likely. */
export function chances({ probabilities, none_probability: none }) {
  const ranked = Object.entries(probabilities).sort((a, b) => b[1] - a[1]);
  return ranked.map(([label, among]) => [label, among * (1 - (none ?? 0))]);
}

const declined = (reason) => ({
  headline: "No answer",
  meaning: `No answer is given, because ${REASONS[reason] ?? reason}. ${NO_FINDING}`,
});

function caveat(people, count, none) {
  if (!people) return `The model can choose only among its ${count} labels, and the writer may fit none.`;
  if (none !== null) {
    return `This allows for a probability of ${percent(none)} that the writer is none of the ${count} ${people}.`;
  }
  return (
    `This assumes that the writer is one of the ${count} ${people}. That was not tested: one of them is named ` +
    "even if somebody else wrote the text."
  );
}

/** `people` is what to call the labels if they are persons, such as "candidates". */
export function ofPrediction(prediction, people) {
  const { label, reason, none_probability: none } = prediction;
  const ranked = chances(prediction);
  if (reason === "unknown_author") {
    return {
      headline: "Nobody is named",
      meaning:
        `The text is not close enough to any of the ${ranked.length} ${people ?? "labels"} to name one. ` +
        `The probability that the writer is none of them is ${percent(none)}. ` +
        "This identifies nobody, and does not rule any of them out.",
    };
  }
  if (label === null) return declined(reason);
  const [, chance] = ranked.find(([name]) => name === label);
  const [rival, rivalsChance] = ranked.find(([name]) => name !== label) ?? ["", 0];
  let doubt = chance < 0.5 ? "This answer is more probably wrong than right. " : "";
  if (chance < CLEAR_LEAD * rivalsChance) doubt += `It is not clearly ahead of ${rival}, at ${percent(rivalsChance)}. `;
  const grounds = "The probability rests on the text and on assumed starting odds, and on no other evidence.";
  return {
    headline: `${people ? "Closest in style" : "Best-fitting label"}: ${label}, with probability ${percent(chance)}`,
    doubt,
    meaning: `${grounds} ${caveat(people, ranked.length, none)}`,
  };
}

export function ofVerification({ log10_lr: log, reason, verbal, bounded }) {
  if (log === null) return declined(reason);
  const [ratio, same, other] = [10 ** Math.abs(log), "the writer of the known texts", "another writer"];
  const [more, less] = log > 0 ? [same, other] : [other, same];
  const weight =
    ratio < 1.05
      ? `about as probable if ${same} wrote the questioned text as if ${other} did`
      : `about ${rounded(ratio, 2)} times as probable if ${more} wrote the questioned text as if ${less} did`;
  const bound = bounded ? " The ratio was cut back to the limit that the validation supports." : "";
  const figure = `${log < 0 ? "" : "+"}${fixed(log, 2)}`;
  return {
    headline: `Weight of the evidence: ${verbal}`,
    meaning: `The observed style is ${weight} (log10 likelihood ratio ${figure}).${bound} ${NOT_A_PROBABILITY}`,
  };
}

export function cautions({ warnings = [], windows }) {
  const named = new Set((windows ?? []).map((window) => window.label).filter((label) => label !== null));
  const mixed =
    "Parts of this text are closest to different candidates. If it has several writers, the answer for the " +
    "whole does not hold, and a low probability rules nobody out.";
  return named.size > 1 ? [...warnings, mixed] : warnings;
}

/** Brackets show where a run of characters ends, and ¶ is a break. */
export function featureName({ family, feature, value }) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const visible = feature.replace(/[\n\u2028]/g, "¶").replace(/(?! )[\p{C}\p{Z}]/gu, (each) => `⟨U+${code(each)}⟩`);
  const name = ["char", "distorted"].includes(family) ? `[${visible}]` : visible;
  return value === 0 ? `${name} (absent)` : name;
}
