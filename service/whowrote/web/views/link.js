// Which of the case's accounts are probably one writer.

import { answerHeading, limits, listedNotice } from "../answer.js";
import { post } from "../api.js";
import { jsonBody, onAsk } from "../asking.js";
import { wholeCase } from "../case/choice.js";
import { byName } from "../case/store.js";
import { disclosure, el, isolated, list, note, notice, table } from "../dom.js";
import { counted, percent, signed } from "../numbers.js";
import { verifierValidation } from "../validation.js";

const MEANING =
  "Read the probability first: it allows for how many pairs were tried, and the ratio does not. For the grounds of " +
  "a pair, and a report, choose the two on Verify. A log10 ratio of +1 means that the styles are 10 times as " +
  "probable with one writer as with two, and −1 the reverse.";
const LIMITS = [
  "No link does not show that the writers differ.",
  "Accounts that share a subject or a template that the others lack can look alike.",
];

const names = (accounts) => accounts.map((name, at) => [at ? " and " : "", isolated(name)]);

function groups(found) {
  const headline = found.groups.length ? "Probably one writer" : "No accounts are probably one writer";
  return el(
    "section",
    { class: "panel finding" },
    el("p", { class: "verdict" }, headline),
    found.groups.length > 0 && list(found.groups.map(names)),
    found.warnings.map((warning) => notice(warning)),
  );
}

function pairs(found) {
  const row = (pair) => [names(pair.accounts), pair.verbal, percent(pair.probability), signed(pair.log10_lr, 1)];
  return el(
    "section",
    { class: "panel grounds" },
    el("h3", {}, "Each account's closest pair"),
    el("p", { class: "meaning" }, MEANING),
    table("Pairs", ["Accounts", "Evidence", "Probability", "Log10 ratio"], found.pairs.map(row), 2),
    note(`The ratios are against ${found.population}.`),
    disclosure("How often the method is right", () => verifierValidation(found.validation)),
  );
}

function links({ found }) {
  const leftOut = Object.entries(found.left_out).map(([name, why]) => `${name}: ${why}`);
  return [
    answerHeading("Links", note(`${counted(found.compared, "account")} compared`)),
    listedNotice("Accounts that were left out", leftOut),
    groups(found),
    pairs(found),
    limits({ more: LIMITS }),
  ];
}

export function linkView(view) {
  const form = view.querySelector("form");
  const writers = wholeCase(form);
  const ask = async (signal) => ({ found: await post("v1/link", jsonBody({ accounts: byName(writers()) }), signal) });
  onAsk(form, "Comparing the accounts…", ask, links);
}
