// The words that mark one set of texts off from another.

import { answerHeading, extractionNotes } from "../answer.js";
import { post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { el, isolated, note, notice, table } from "../dom.js";
import { count, counted, fixed, signed, wholePercent } from "../numbers.js";

const NO_WORDS = "No word stands out. Try a lower “Least share of texts”, a shorter segment length or another method.";
const CAUTION =
  "Scores rank words and are not significance tests: among many words and few texts, some score high by chance. " +
  "A rate is uses in 100 words, and under it is the share of texts or segments that hold the word.";

function side(title, features) {
  const use = (rate, spread) => [fixed(rate, 2), " ", el("small", {}, `in ${wholePercent(spread)}`)];
  const parts = (word) => `${fixed(word.representativeness, 2)} ${signed(word.distinctiveness, 2)}`;
  const row = (word) => [
    el("code", {}, isolated(word.feature)),
    [fixed(word.score, 2), " ", word.representativeness !== null && el("small", {}, parts(word))],
    use(word.target_rate, word.target_share),
    use(word.reference_rate, word.reference_share),
  ];
  const listed = features.length
    ? table(title, ["Word", "Score", "Target", "Reference"], features.map(row))
    : note("None is among the words listed.");
  return el("section", { class: "panel words" }, el("h3", {}, title), listed);
}

export function compareView(view) {
  const form = view.querySelector("form");
  onAsk(form, "Counting words…", async (signal) => {
    const found = await post("v1/characteristic-features", bodyOf(form), signal);
    const going = (direction) => found.features.filter((word) => word.direction === direction);
    const sizes =
      `${count(found.target_segments)} target and ` + `${count(found.reference_segments)} reference texts or segments`;
    const parts = found.method === "rd" ? " An RD score is representativeness + distinctiveness." : "";
    const sides = [
      side("Preferred by the target", going("preferred")),
      side("Avoided by the target", going("avoided")),
    ];
    return [
      answerHeading("Characteristic words", note(`${counted(found.features_compared, "word")} compared in ${sizes}`)),
      extractionNotes(found),
      found.features.length
        ? [el("p", { class: "meaning" }, CAUTION, parts), el("div", { class: "columns" }, sides)]
        : notice(NO_WORDS),
    ];
  });
}
