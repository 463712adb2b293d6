// What an answer may be said to mean. A test holds these words to those of the report.

import { count, counted, fixed, percent, rounded } from "./numbers.js";

export const NONE_OF_THEM = "None of them";
const ELSEWHERE = "Another country or first language";
export const TOPIC = "may come from what the text is about, and not from the writer's habits";
// An accuracy on a handful of texts is noise.
export const FEWEST_TEXTS = 20;
const LIMITS = [
  "Disguised or imitated style and machine-written or machine-edited text are not tested for. Any of them can " +
    "make this result wrong.",
  "The method sees the text only, and cannot tell who typed or sent it. Each answer assumes a single writer.",
  "A shared topic, genre or workplace can look like a shared writer, and one writer differs from genre to genre.",
  "The validation figures hold for texts like those they were measured on. They were not measured on this case.",
  "The result is a lead, and not proof. It should not be the only ground for a decision about a person.",
];
const MACHINE_LIMIT =
  "Disguised or imitated style and machine-edited text are not tested for, and the check for machine-written text " +
  "misses some. Any of them can make this result wrong.";
export const GENRES = {
  academic: "academic writing",
  blog: "blog posts",
  chat: "chat messages",
  "company-review": "reviews of companies",
  encyclopedia: "encyclopedia articles",
  essay: "essays",
  "essay-or-story": "essays or stories",
  fiction: "present-day fiction",
  "film-review": "reviews of films",
  "group-chat": "group chats",
  "hotel-review": "reviews of hotels",
  legal: "legal writing",
  letter: "letters",
  "mailing-list": "posts to mailing lists",
  "negotiation-chat": "chats that negotiate",
  news: "news reports",
  novel: "old novels",
  "old-essay": "old essays",
  "persuasion-chat": "chats that persuade",
  "product-review": "reviews of products",
  "q-and-a": "posts on question-and-answer sites",
  speech: "speeches",
  statement: "witness statements",
  "student-essay": "students' essays",
  "travel-review": "travel reviews",
  tweets: "tweets",
  "work-email": "work emails",
  unseen: "kinds of writing that were left out of training",
};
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
export const METHODS = {
  svm: "a support vector machine (SVM), which gives every word and run of letters a weight and adds them up",
  rd:
    "a weighted sum (SVM) of RD words alone: those that are representative and distinctive, because one group uses " +
    "them evenly and unlike the others",
  tree: "decision trees, which ask a series of yes-or-no questions about how often words and signs occur",
};
export const WEAK_MODEL = "When it was tested, this model was no better than always giving the commonest label.";
export const HABITS =
  "Habits are found by rule and may be misread, so check the lines. They describe the texts, and are not to be added " +
  "to the score. The most striking are listed: two writers can share some by chance, and a short text lacks most.";
export const REGISTERS = { modern: "present-day writing", literary: "literary writing" };
const LEAST_CHANGE = 0.0005;
const languages = new Intl.DisplayNames("en", { type: "language" });
const countries = new Intl.DisplayNames("en", { type: "region" });
const NO_FINDING = "This is not a finding, and is no evidence for or against anyone.";
const NOT_A_PROBABILITY =
  "A likelihood ratio is not the probability that the known writer is the author. That also depends on the other " +
  "evidence, and on how many people could have written the text.";
const CLEAR_LEAD = 2;
const REASONS = {
  too_short: "there is too little text",
  unsupported_language: "the language cannot be compared",
  no_model: "no model covers this text",
  several_writers: "several people wrote the text",
  out_of_domain: "the text is unlike those that the method was validated on",
};

export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);
export const genreName = (genre) => (Object.hasOwn(GENRES, genre) ? GENRES[genre] : genre);
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? languages.of(code) : code);
export const labelName = (label, target) =>
  target === "nationality" && /^[A-Z]{2}$/.test(label) ? countries.of(label) : label;
/** Some models see one sign in place of every proper name. */
export const withNames = (words) => words.replaceAll("Ⓝ", "⟨a name⟩");
export const noneName = (target) => (target === "nationality" ? ELSEWHERE : NONE_OF_THEM);
export const limitsOf = (machineWritten) => (machineWritten === null ? LIMITS : [MACHINE_LIMIT, ...LIMITS.slice(1)]);

/** Each label's probability over all outcomes, so that a stranger's nearest candidate does not look likely. */
export function chances({ probabilities, none_probability: none }) {
  const ranked = Object.entries(probabilities).sort((a, b) => b[1] - a[1]);
  return ranked.map(([label, among]) => [label, among * (1 - (none ?? 0))]);
}

const declined = (reason) => ({
  headline: "No answer",
  meaning: `No answer is given, because ${REASONS[reason] ?? reason}. ${NO_FINDING}`,
});

function caveat(people, count, none, target) {
  if (target === "nationality" && none !== null) {
    return `This allows for a probability of ${percent(none)} that the writer has ${ELSEWHERE.toLowerCase()}.`;
  }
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
export function ofPrediction(prediction, people, target) {
  const { label, reason, none_probability: none } = prediction;
  const ranked = chances(prediction);
  if (reason === "other_nationality") {
    const [[nearest]] = ranked;
    const among = prediction.probabilities[nearest];
    return {
      headline: `${ELSEWHERE}, with probability ${percent(none)}`,
      meaning:
        `That is likelier than any one of the model's ${ranked.length} countries, but rules none of them out. If the ` +
        `writer is known to be from one of them, ${labelName(nearest, target)} fits best, at ${percent(among)}.`,
    };
  }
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
  const [named, second] = [label, rival].map((each) => labelName(each, target));
  if (chance < CLEAR_LEAD * rivalsChance) doubt += `It is not clearly ahead of ${second}, at ${percent(rivalsChance)}. `;
  const grounds = "The probability rests on the text and on assumed starting odds, and on no other evidence.";
  return {
    headline: `${people ? "Closest in style" : "Best-fitting label"}: ${named}, with probability ${percent(chance)}`,
    doubt,
    meaning: `${grounds} ${caveat(people, ranked.length, none, target)}`,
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

/** For each warning that several traits have, how to say it once: after their names, unless all have it. */
export function sharedWarnings(byTrait) {
  const [traits, shared] = [Object.keys(byTrait), new Map()];
  for (const warning of Object.values(byTrait).flat()) {
    const having = traits.filter((trait) => byTrait[trait].includes(warning));
    const names = capitalised(`${having.slice(0, -1).join(", ")} and ${having.at(-1)}`);
    if (having.length > 1) shared.set(warning, having.length === traits.length ? warning : `${names}: ${warning}`);
  }
  return shared;
}

export function trackRecord({ genre, words, texts, accuracy, baseline }) {
  const length = words === null ? "" : ` of about ${count(words)} words`;
  const kind = genre === null ? "like those that it learnt from" : genreName(genre);
  const few = texts < FEWEST_TEXTS ? " So few texts make that figure unsure." : "";
  return (
    `On ${count(texts)} test texts${length} (${kind}), this model was right for ${percent(accuracy)}.${few} ` +
    `Always giving one label is right for ${percent(baseline)}.`
  );
}

/** Empty if nothing is known. A machine's text is not spoken of here, as every prediction warns of it. */
export function ofText(genre, machineWritten) {
  const said = genre ? [`The text reads most like ${genreName(genre)}.`] : [];
  if (machineWritten === false) {
    said.push("No sign of a language model was found, which does not prove that a person wrote it.");
  }
  return said.join(" ");
}

/** Brackets show where a run of characters ends, and ¶ is a break. */
export function featureName({ family, feature, value }) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const visible = withNames(feature).replace(/[\n\u2028]/g, "¶").replace(/(?! )[\p{C}\p{Z}]/gu, (each) => `⟨U+${code(each)}⟩`);
  const name = ["char", "distorted"].includes(family) ? `[${visible}]` : visible;
  return value === 0 ? `${name} (absent)` : name;
}

/** One test of a tree, and what it did for `label`. */
export function pathStep({ family, feature, is_rate: isRate, value, threshold, is_above: isAbove, change }, label) {
  const name = `“${featureName({ family, feature })}” (${FAMILIES[family] ?? family})`;
  const amount = isRate ? `occurs ${rounded(value, 3)} times in 100 words` : `is ${rounded(value, 3)}`;
  const side = isAbove ? "more than" : "at most";
  const found = isRate && value === 0 ? "does not occur" : `${amount}, which is ${side} ${rounded(threshold, 3)}`;
  const speaks = `speaks ${change > 0 ? "for" : "against"} ${label}`;
  return `${name} ${found}. That ${Math.abs(change) < LEAST_CHANGE ? "changes nothing" : speaks}.`;
}

const isVerification = (answer) => "log10_lr" in answer;

export function ofStyleAlone(answer) {
  const { holds, score, label } = answer.style_alone;
  let outcome = `the closest candidate is ${holds ? "still " : ""}${label}`;
  if (isVerification(answer)) {
    const bound = answer.validation.log10_lr_bound;
    const bounded = Math.min(Math.max(score, -bound), bound);
    outcome = `the log10 ratio would be about ${bounded < 0 ? "" : "+"}${fixed(bounded, 2)}`;
  } else if (answer.label === null) return `Without the content words, ${outcome}.`;
  const verdict = holds ? "stands" : "does not stand";
  return `The answer ${verdict} on style alone: without what may come from the subject, ${outcome}.`;
}

export function ofCounted(answer) {
  const { questioned_words: questioned, known_words: known, other_words: words, other_writers: writers } = answer.counted;
  const [whose, others] = isVerification(answer)
    ? ["", "reference writer"]
    : [` of ${answer.closest}, the closest candidate`, "other candidate"];
  const rates =
    `Rates are uses in 1,000 words, from ${count(questioned)} questioned words and ` +
    `${count(known)} known words${whose}.`;
  if (!writers) return `${rates} No other writers' words were counted.`;
  return (
    `${rates} The others are ${counted(writers, others)}, with ${count(words)} words in all; in more text, more of ` +
    "them would show each habit."
  );
}

export const rateFigures = ({ questioned, known, others }) =>
  [questioned, known, others].map((rate) => (rate === null ? "-" : rate >= 10 ? count(rate) : rounded(rate, 2)));

export const ofChanges = ({ changes, windows }) =>
  (changes ?? []).map(({ at, before, after }) => {
    const stretch = windows.findLastIndex(({ span }) => span[0] <= at) + 1;
    return `At about stretch ${count(stretch)}, the closest candidate changes from ${before} to ${after}.`;
  });
