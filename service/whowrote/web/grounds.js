// The grounds of a verification or an attribution that a reader can find in the texts: words, habits and their lines.

import { disclosure, el, isolated, note, notice, table } from "./dom.js";
import { count, signed } from "./numbers.js";
import { HABITS, featureName, ofCounted, ofStyleAlone, rateFigures, withNames } from "./wording.js";

const RATES = ["Questioned", "Known", "Others"];
const oneLine = (part) => part.replace(/[\r\n\u2028]+/g, "¶");

/** It belongs beside the verdict, and is a warning if the verdict rests on the subject. */
export function styleAlone(answer) {
  if (!answer.style_alone) return null;
  const said = ofStyleAlone(answer);
  return answer.status === "ok" && !answer.style_alone.holds ? notice(said) : el("p", { class: "meaning" }, said);
}

function inContext(name, lines) {
  const line = (side) => (use) => {
    const words = el("bdi", {}, oneLine(use.before), el("mark", {}, oneLine(use.match)), oneLine(use.after));
    return el("li", {}, el("small", {}, `${side}: `), words);
  };
  const all = lines ? [...lines.questioned.map(line("Questioned")), ...lines.known.map(line("Known"))] : [];
  return all.length ? disclosure(name, () => el("ul", { class: "lines" }, all)) : name;
}

const coded = (name) => el("code", {}, isolated(name));

function words(features) {
  const rows = features
    .filter((feature) => feature.rates && feature.family !== "group")
    .map((feature) => [
      inContext(coded(featureName(feature)), feature.lines),
      ...rateFigures(feature.rates),
      signed(feature.contribution),
    ]);
  const groups = features
    .filter((feature) => feature.members?.length)
    .map(({ feature, members }) => note(`In “${feature}”, these weigh most: `, isolated(withNames(members.join(" · ")))));
  const title = "How often the weightiest words are used";
  return [rows.length > 0 && [el("h4", {}, title), table(title, ["Word or sign", ...RATES, "Adds"], rows)], groups];
}

function habitTable(title, habits, { other_writers: others, fewest_writers: fewest, uncounted = [] }) {
  const share = (writers) => `${writers === null ? `under ${fewest}` : count(writers)} of ${count(others)}`;
  const row = ({ habit, standard, category, rates, writers, lines }) => [
    inContext([coded(habit), " ", el("small", {}, standard ? `${category}, for “${standard}”` : category)], lines),
    ...rateFigures(rates),
    uncounted.includes(category) ? "not counted" : others ? share(writers) : "-",
  ];
  const headings = ["Habit", ...RATES, "Others who have it"];
  return habits.length > 0 && [el("h4", {}, title), table(title, headings, habits.map(row))];
}

export function wordsAndHabits(answer) {
  if (!answer.counted) return null;
  const habits = (isShared) => answer.habits.filter((habit) => (habit.found_in === "both") === isShared);
  return el(
    "div",
    { class: "habits" },
    el("h3", {}, "Words and habits"),
    note(ofCounted(answer), " Open a word or a habit to read it in its lines."),
    words(answer.features),
    habitTable("Shared habits", habits(true), answer.counted),
    habitTable("Differing habits", habits(false), answer.counted),
    answer.habits.length > 0 && note(HABITS),
  );
}
