// How often a model was right when it was tested.

import { disclosure, el, facts, isolated, table } from "./dom.js";
import { count, fixed, share, signed } from "./numbers.js";
import { SHARES, plot } from "./plot.js";
import { FEWEST_TEXTS, genreName } from "./wording.js";

export const byLength = ({ scores }) =>
  scores.filter((row) => row.words !== null && row.genre === null).sort((a, b) => a.words - b.words);

const wellTested = (validation) => byLength(validation).filter((row) => row.texts >= FEWEST_TEXTS);

export function lengthPlot(validation) {
  const rows = wellTested(validation);
  const points = (key) => rows.map((row) => [row.words, row[key]]);
  if (rows.length < 2) return null;
  return plot({
    title: "Accuracy by length",
    x: { label: "Words in the text", ticks: rows.map((row) => row.words), format: count, isLog: true },
    y: "Right answers",
    series: [
      { name: "This model", points: points("accuracy") },
      { name: "Always the commonest label", points: points("majority_baseline"), isGuide: true },
    ],
  });
}

export function reliabilityPlot(bins) {
  if (!bins?.length) return null;
  return plot({
    title: "Reliability",
    x: { label: "Stated probability", ...SHARES },
    y: "Right answers",
    series: [
      { name: "Measured", points: bins.map((bin) => [bin.confidence, bin.accuracy]) },
      { name: "As stated", points: bins.map((bin) => [bin.confidence, bin.confidence]), isGuide: true },
    ],
    about:
      `Below the guide, answers were surer than they should be. ` +
      `Texts at each point: ${bins.map((bin) => count(bin.texts)).join("; ")}.`,
  });
}

export function scoreTable(title, firstHeading, rows, nameOf) {
  const headings = [firstHeading, "Texts", "Right", "Commonest label", "Balanced", "Calibration error"];
  const shares = (row) =>
    [row.accuracy, row.majority_baseline, row.balanced_accuracy, row.calibration_error].map(share);
  return table(
    title,
    headings,
    rows.map((row) => [nameOf(row), count(row.texts), ...shares(row)]),
  );
}

export function genreLengthTable(rows) {
  const lengths = [...new Set(rows.map((row) => row.words))].sort((a, b) => a - b);
  const cell = (genre, words) => {
    const row = rows.find((each) => each.genre === genre && each.words === words);
    return row ? share(row.accuracy) : "not tested";
  };
  return table(
    "Right answers by genre and length",
    ["Genre", ...lengths.map((words) => `${count(words)} words`)],
    [...new Set(rows.map((row) => row.genre))].map((genre) => [
      isolated(genreName(genre)),
      ...lengths.map((words) => cell(genre, words)),
    ]),
  );
}

export function confusionTable(confusion, nameOf) {
  const rows = Object.entries(confusion).map(([truth, given]) => [truth, new Map(Object.entries(given))]);
  const answers = [...new Set([...rows.map(([truth]) => truth), ...rows.flatMap(([, given]) => [...given.keys()])])];
  const cell = (truth, answer, texts) => el(truth === answer ? "strong" : "span", {}, count(texts));
  return table(
    "Confusion matrix",
    ["True label, by answer", ...answers.map(nameOf)],
    rows.map(([truth, given]) => [
      nameOf(truth),
      ...answers.map((answer) => cell(truth, answer, given.get(answer) ?? 0)),
    ]),
  );
}

function tippettPlot({ tippett }, log10Ratio) {
  const reach = Math.max(1, Math.ceil(Math.max(...tippett.map((point) => Math.abs(point.log10_lr)))));
  const points = (key) => tippett.map((point) => [point.log10_lr, point[key]]);
  return plot({
    title: "Tippett plot",
    x: {
      label: "Log10 likelihood ratio",
      ticks: [-1, -0.5, 0, 0.5, 1].map((part) => part * reach),
      format: (value) => signed(value, 1),
    },
    y: "Trials with at least this ratio",
    series: [
      { name: "One writer", points: points("same") },
      { name: "Two writers", points: points("different") },
    ],
    rule: log10Ratio !== null && { name: "This case", at: log10Ratio },
    about: "The line for two writers shows how often different people gave a ratio at least that large.",
  });
}

function amountTable(rows) {
  const range = ([least, most]) => `${count(least)} to ${count(most)}`;
  const cells = (row) => [
    range(row.known_words),
    range(row.questioned_words),
    count(row.same_author_trials + row.different_author_trials),
    share(row.equal_error_rate),
    fixed(row.cllr, 2),
  ];
  return table(
    "By amount of text",
    ["Known words", "Questioned words", "Trials", "Equal error rate", "Cllr"],
    rows.map(cells),
    2,
  );
}

export function verifierValidation(measured, log10Ratio = null) {
  const trials =
    `${count(measured.same_author_trials)} with one writer and ` +
    `${count(measured.different_author_trials)} with two`;
  const figures = facts([
    ["Trials", `${trials}, among ${count(measured.authors)} writers`],
    ["Answered", `${share(measured.answered)} of the trials. A declined one counts as a ratio of 1`],
    [
      "Equal error rate",
      `${share(measured.equal_error_rate)}: how often it errs, when both kinds of error are as common`,
    ],
    ["Cllr", `${fixed(measured.cllr, 2)}, where 0 is perfect and 1 is no better than giving no answer`],
    ["Bound", `No log10 ratio beyond ±${fixed(measured.log10_lr_bound, 2)} is given, as the trials support no more`],
  ]);
  return [
    el(
      "div",
      { class: "columns" },
      el("div", {}, el("p", {}, measured.method), figures),
      tippettPlot(measured, log10Ratio),
    ),
    measured.by_amount.length > 0 && disclosure("By amount of text", () => amountTable(measured.by_amount)),
  ];
}
