// Predictions side by side, and the grounds of the one that is chosen.

import { abstention } from "./abstention.js";
import { announce, bar, button, disclosure, el, fill, isolated, note, notice, table, unseen } from "./dom.js";
import { evidence, plainText } from "./evidence.js";
import { styleAlone, wordsAndHabits } from "./grounds.js";
import { percent, signed } from "./numbers.js";
import { problemBox } from "./problems.js";
import {
  METHODS,
  NONE_OF_THEM,
  WEAK_MODEL,
  cautions,
  chances,
  labelName,
  noneName,
  ofPrediction,
  pathStep,
} from "./wording.js";

const LABELS_SHOWN = 7;

function chanceRows(finding) {
  const { label: answered, none_probability: none } = finding.answer;
  const row = (name, chance, isAnswer, kind) =>
    el(
      "li",
      { class: `${kind} ${isAnswer ? "best" : ""}` },
      el("span", {}, name),
      " ",
      el("span", { class: "number" }, percent(chance)),
      bar(chance, kind),
    );
  const rows = chances(finding.answer).map(([label, chance]) =>
    row(isolated(labelName(label, finding.trait)), chance, label === answered, "label"),
  );
  if (!rows.length) return null;
  const nobody = none !== null && row(noneName(finding.trait), none, answered === null, "none");
  const [shown, others] = [rows.slice(0, LABELS_SHOWN), rows.slice(LABELS_SHOWN)];
  const inOrder = answered === null ? [nobody, shown] : [shown, nobody];
  return [
    el("ul", { class: "chances", "aria-label": "Probabilities" }, inOrder),
    others.length > 0 && disclosure(`${others.length} more`, () => el("ul", { class: "chances" }, others)),
  ];
}

/** What a name or "another country" assumes stands beside it. */
const isExplainedBeside = ({ answer, people }) =>
  answer.reason === "other_nationality" || (Boolean(people) && chances(answer).length > 0);

function summary(finding) {
  const { answer, people, read, task, trait, record, isUseless, sharedWarnings } = finding;
  if (answer.error) return problemBox(answer.error);
  const { headline, doubt, meaning } = ofPrediction(answer, people, trait);
  return [
    el("p", { class: "verdict" }, headline),
    isUseless && notice(WEAK_MODEL),
    cautions(answer).map((warning) => !sharedWarnings?.has(warning) && notice(warning)),
    chanceRows(finding),
    doubt && el("p", { class: "doubt" }, doubt),
    isExplainedBeside(finding) && el("p", { class: "meaning" }, meaning),
    styleAlone(answer),
    answer.status === "abstained" && answer.reason !== "other_nationality" && abstention(answer, task, trait, read),
    record && note(record),
  ];
}

function votes({ votes: cast }, trait) {
  const rows = cast.map((vote, at) => [
    at + 1,
    vote.label === null ? NONE_OF_THEM : isolated(labelName(vote.label, trait)),
    signed(vote.score),
  ]);
  return table("Votes", ["Segment", "Choice", "Score"], rows, 2);
}

function path(steps, label) {
  const items = steps.map((step) => el("li", {}, pathStep(step, label)));
  return [note("These are the questions that one tree asked of the text's most typical part."), el("ol", {}, items)];
}

/** A bundled model's name ends in its method. */
function method({ steps, model }) {
  const name = steps ? "tree" : model?.name.match(/-(?:modern|literary)-(svm|rd|tree)$/)?.[1];
  return name && note(`The method is ${METHODS[name]}.`);
}

function grounds(finding) {
  const { answer, read, title, people, trait } = finding;
  // An attribution that names nobody still has grounds, for its closest candidate.
  const side = labelName(answer.closest ?? answer.label, trait);
  const heading = side === null ? "What was read" : "Evidence";
  return [
    finding.first?.(),
    el("h3", {}, `${heading}: `, isolated(title)),
    !isExplainedBeside(finding) && el("p", { class: "meaning" }, ofPrediction(answer, people, trait).meaning),
    side === null ? plainText(read) : evidence(answer, read, side),
    wordsAndHabits(answer),
    method(answer),
    answer.steps && disclosure("The text's path through the tree", () => path(answer.steps, side)),
    answer.votes && disclosure("How each segment voted", () => votes(answer, trait)),
    finding.last?.(),
  ];
}

/**
 * A finding has a `title`, an `answer`, the text that was `read` and the `task`. It may have a `trait`, `people` (what
 * to call its labels), the model's track `record`, whether it `isUseless`, the `sharedWarnings` that stand
 * elsewhere, and what to show `first` and `last` in its grounds.
 */
export function findings(all) {
  const detail = el("section", { class: "panel grounds" });
  const readable = all.filter(({ answer }) => !answer.error);
  const weighed = readable.filter(({ answer, task }) => task === "attribute" || chances(answer).length);
  const choosers = new Map();

  function choose(chosen) {
    for (const [finding, chooser] of choosers) chooser.ariaPressed = String(finding === chosen);
    fill(detail, grounds(chosen));
  }

  function card(finding) {
    const onclick = () => {
      choose(finding);
      announce(`The evidence for ${finding.title} is shown below.`);
      if (detail.getBoundingClientRect().top > innerHeight - 120) detail.scrollIntoView();
    };
    if (weighed.length > 1 && weighed.includes(finding)) {
      choosers.set(finding, button({ onclick }, "Show the evidence", unseen(` for ${finding.title}`)));
    }
    const isBare = !finding.answer.error && !chances(finding.answer).length;
    const kind = `panel finding ${isBare ? "declined" : ""}`;
    return el(
      "section",
      { class: kind },
      el("h3", {}, isolated(finding.title)),
      summary(finding),
      choosers.get(finding),
    );
  }

  const cards = el("div", { class: "findings" }, all.map(card));
  const first = weighed.find(({ answer }) => answer.label !== null) ?? weighed[0] ?? readable[0];
  if (first) choose(first);
  return [cards, first && detail];
}
