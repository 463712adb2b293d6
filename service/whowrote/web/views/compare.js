// The words or phrases that mark one set of texts off from another.

import { download } from "../download.js";
import { answerHeading, extractionNotes } from "../answer.js";
import { post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { button, el, isolated, note, notice, table } from "../dom.js";
import { count, counted, rounded, wholePercent } from "../numbers.js";
import { actionButton } from "../versions.js";

const METHODS = {
  keyness: "Keyness (log-likelihood) is high when one side uses a word far more often than chance would explain.",
  rd:
    "RD (representativeness and distinctiveness) is high when the first side uses a word at a steady rate, and the " +
    "other at a different one. Swapping the sides changes it.",
  zeta: "Zeta is high when a word turns up in many more passages of one side than of the other.",
  iota: "Iota lists the rarer words that the first side uses and the other never does. Swap the sides for the other's.",
  cov: "CoV (coefficient of variation) is high when a word's rate varies from text to text, whatever the side.",
};
const NOTHING = "Nothing stands out. Try a lower “Least share of texts”, a shorter segment length or another method.";
const CAUTION =
  "Scores are for ranking, and prove nothing: among many words and few texts, some score high by chance. " +
  "Each side's figure is uses in 1,000 words, and under it is the share of its texts or segments that have any.";
const SIDES = { target: "Target", reference: "Reference" };
const OTHER_SIDE = { target: "reference", reference: "target" };

const perThousand = (rate) => 10 * rate;

/** Each list as its heading, the side that it belongs to, and its words. */
function lists({ method, features }, names) {
  if (method === "cov") return [{ title: "Most variable in rate", side: "", features }];
  if (method === "iota") return [{ title: `Only in ${names[0]}`, side: names[0], features }];
  return ["preferred", "avoided"].map((direction, at) => ({
    title: `More used in ${names[at]}`,
    side: names[at],
    features: features.filter((word) => word.direction === direction),
  }));
}

function panel({ title, features }, names, unit, wanted) {
  const use = (rate, spread) => [rounded(perThousand(rate), 3), " ", el("small", {}, `in ${wholePercent(spread)}`)];
  const row = (word) => [
    el("code", {}, isolated(word.feature)),
    rounded(word.score, 3),
    use(word.target_rate, word.target_share),
    use(word.reference_rate, word.reference_share),
  ];
  return el(
    "section",
    { class: "panel words" },
    el("h3", {}, title),
    features.length > 0 && table(title, [unit, "Score", ...names.map(isolated)], features.map(row)),
    features.length < wanted && note(features.length ? "There are no more." : "There are none."),
  );
}

/** A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
const csvCell = (value) =>
  typeof value === "number" ? value : `"${value.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;

function saveCsv(found, names, unit) {
  const columns = names.flatMap((name) => [`Uses in 1,000 words: ${name}`, `Share of texts or segments: ${name}`]);
  const rows = lists(found, names).flatMap(({ side, features }) =>
    features.map((word) => [
      word.feature,
      side,
      word.score,
      ...Object.keys(SIDES).flatMap((part) => [perThousand(word[`${part}_rate`]), word[`${part}_share`]]),
    ]),
  );
  const lines = [[unit, "More used in", `Score (${found.method})`, ...columns], ...rows];
  // Excel reads UTF-8 only after a byte order mark.
  download("whowrote-comparison.csv", `\ufeff${lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`);
}

async function compare(body, names, signal) {
  return { found: await post("v1/characteristic-features", body, signal), body, names };
}

/** A swap asks again for what is shown, whatever the form now holds. */
function comparison({ found, body, names }, show) {
  const unit = body.get("phrase_words") === "1" ? "Word" : "Phrase";
  const swap = async () => {
    const swapped = new FormData();
    for (const [name, value] of body) swapped.append(OTHER_SIDE[name] ?? name, value);
    await show(await compare(swapped, names.toReversed()));
  };
  const sizes = note(
    `${counted(found.features_compared, unit.toLowerCase())} compared. Texts or segments: `,
    [isolated(names[0]), ` ${count(found.target_segments)}, `],
    [isolated(names[1]), ` ${count(found.reference_segments)}.`],
  );
  const save = button({ onclick: () => saveCsv(found, names, unit) }, "Download as CSV");
  const panels = lists(found, names).map((each) => panel(each, names, unit, Number(body.get("top"))));
  return el(
    "div",
    { class: "comparison" },
    answerHeading([isolated(names[0]), " against ", isolated(names[1])], sizes),
    el("div", { class: "actions" }, actionButton("Swap the sides", swap), found.features.length > 0 && save),
    extractionNotes(found),
    found.features.length
      ? [el("p", { class: "meaning" }, `${METHODS[found.method]} ${CAUTION}`), el("div", { class: "columns" }, panels)]
      : notice(NOTHING),
  );
}

function phraseField() {
  const option = (words) => el("option", { value: words }, words === 1 ? "Single words" : `Phrases of ${words} words`);
  return el("label", {}, "Words or phrases", el("select", { name: "phrase_words" }, [1, 2, 3, 4, 5].map(option)));
}

export function compareView(view) {
  const form = view.querySelector("form");
  // The names have no `name`, as the service does not need them.
  const nameInputs = Object.values(SIDES).map((placeholder) => el("input", { placeholder, maxlength: 40 }));
  for (const [at, side] of Object.keys(SIDES).entries()) {
    form.querySelector(`[data-part=${side}]`).before(el("label", {}, `Name of the ${side}`, nameInputs[at]));
  }
  form.elements.method.labels[0].after(phraseField());
  form.elements.top.after(el("small", {}, "For each side."));
  function ask(signal) {
    const body = bodyOf(form);
    body.set("each_direction", body.get("method") !== "cov");
    const names = nameInputs.map((input) => input.value.trim() || input.placeholder);
    return compare(body, names, signal);
  }
  const show = onAsk(form, "Counting words…", ask, (answer) => comparison(answer, show));
}
