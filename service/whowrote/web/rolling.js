// Who is closest in each stretch of a text.

import { button, disclosure, el, isolated, list, note, table } from "./dom.js";
import { MarkedText } from "./marked-text.js";
import { count, percent } from "./numbers.js";
import { plot } from "./plot.js";
import { NONE_OF_THEM, chances, ofChanges } from "./wording.js";

const MOST_LINES = 4;

function rollingPlot(windows) {
  const step = Math.ceil(windows.length / 8);
  const ticks = windows.map((_, at) => at + 1).filter((_, at) => at % step === 0);
  const byName = windows.map((window) => new Map(chances(window)));
  const points = (chanceAt) => windows.map((_, at) => [at + 1, chanceAt(at) ?? null]);
  const peak = (name) => Math.max(...byName.map((each) => each.get(name) ?? 0));
  const names = [...new Set(byName.flatMap((each) => [...each.keys()]))].sort((a, b) => peak(b) - peak(a));
  const series = names.slice(0, MOST_LINES).map((name) => ({ name, points: points((at) => byName[at].get(name)) }));
  if (windows.some((window) => window.none_probability !== null)) {
    series.push({ name: NONE_OF_THEM, points: points((at) => windows[at].none_probability), isGuide: true });
  }
  if (!series.length) return note("No stretch could be answered.");
  return plot({
    title: "Rolling plot",
    x: { label: "Stretch", ticks, range: [1, windows.length], format: count },
    y: "Probability",
    series,
    about: names.length > MOST_LINES && `The plot has the ${MOST_LINES} candidates who reach the highest probability.`,
  });
}

function stretches(answer) {
  const items = answer.windows.map(({ span }) => ({
    kind: "stretch",
    title: "This stretch",
    spans: [span],
    onlyIfChosen: true,
  }));
  const text = new MarkedText(answer, items, () => {});
  const row = (window, at) => {
    const onclick = () => {
      text.choose(items[at]);
      text.reveal();
    };
    const show = button({ class: "quiet", onclick }, `Stretch ${count(at + 1)}`);
    const ranked = chances(window);
    if (!ranked.length) return [show, el("i", {}, "No answer"), ""];
    const closest = [isolated(window.closest), window.label === null && el("i", {}, ", but too unlike to be named")];
    return [show, closest, percent(new Map(ranked).get(window.closest))];
  };
  const listing = table(
    "Stretches",
    ["Show in the text", "Closest in style", "Probability"],
    answer.windows.map(row),
    2,
  );
  return el("div", { class: "evidence" }, el("div", { class: "beside" }, text.element), listing);
}

export function rolling(answer, words) {
  if (!answer.windows) return null;
  const heading = el("h3", {}, "Part by part: ", isolated(answer.id));
  if (answer.windows.length < 2)
    return [heading, note(`The text is too short for several stretches of ${count(words)} words.`)];
  const caution =
    `Each stretch of about ${count(words)} words overlaps its neighbours by half, and was answered as if it stood ` +
    "alone. Among many stretches, some are wrong by chance, so one that differs does not show a second writer.";
  return [
    heading,
    el("p", { class: "meaning" }, caution),
    answer.changes?.length > 0 ? list(ofChanges(answer)) : note("No lasting change of the closest candidate was found."),
    rollingPlot(answer.windows),
    disclosure("Each stretch in the text", () => stretches(answer)),
  ];
}
