// A model's card. It shows whatever parts the card has.

import { get, modelLink, modelPath, pinned } from "../api.js";
import { disclosure, el, facts, fill, isolated, list, note, table, withCode } from "../dom.js";
import { cardLink } from "../model-choice.js";
import { count, fixed, moment, share } from "../numbers.js";
import { problemAlert } from "../problems.js";
import { treeOf } from "../tree.js";
import {
  byLength,
  confusionTable,
  genreLengthTable,
  lengthPlot,
  reliabilityPlot,
  scoreTable,
  verifierValidation,
} from "../validation.js";
import { deleteButton, newerNotice, switchButton, whenModelsChange } from "../versions.js";
import { featureName, genreName, labelName } from "../wording.js";

const TREES = { c45: "Decision tree (C4.5)", ladtree: "Decision tree (LADTree)", forest: "Random forest" };
const SVM = "Linear SVM, which adds up a weight for each feature";
const LEARNERS = { ...TREES, svm: SVM, delta: "Burrows' Delta", cosine_delta: "Cosine Delta" };
const MOST_LABELS_OPEN = 20;
const languageNames = new Intl.DisplayNames("en", { type: "language" });

const part = (title, ...content) => el("section", { class: "panel" }, el("h2", {}, title), content);
const spaced = (items) =>
  el(
    "span",
    { class: "spaced" },
    items.map((item) => [item, " "]),
  );

function overview(card) {
  const isVerifier = card.task === "verification";
  const use = el(
    "a",
    { class: "button primary", href: modelLink(isVerifier ? "verify" : "profile", pinned(card)) },
    "Use it on a text",
  );
  const labels = `${count(card.labels.length)} labels${card.open_set ? ", or none of them" : ""}`;
  return part(
    "Overview",
    facts([
      ["Answers", isVerifier ? "Whether two texts have one writer" : [isolated(card.target), `: one of ${labels}`]],
      isVerifier ? ["Population", card.population] : ["Learner", LEARNERS[card.recipe.learner.kind]],
      ["Languages", card.languages.map((code) => languageNames.of(code)).join(", ")],
      ["Shortest text", `${count(card.min_words)} words`],
      card.features_used !== null && ["Features", count(card.features_used)],
      ["Version", `${card.version}${card.is_default ? ", in use" : ""}${card.bundled ? ", bundled" : ""}`],
      card.siblings.length > 0 && ["By other methods", spaced(card.siblings.map((other) => cardLink(other)))],
    ]),
    el("div", { class: "actions" }, use, !card.bundled && deleteButton(card)),
  );
}

function accuracy({ validation, labels, target }) {
  const [overall] = validation.scores;
  const { breakdown } = validation;
  const interval = overall.accuracy_interval
    ? ` (95% interval ${overall.accuracy_interval.map(share).join(" to ")})`
    : "";
  const genres = validation.scores.filter((row) => row.words === null && row.genre !== null);
  const crops = validation.scores.filter((row) => row.words !== null && row.genre !== null);
  const genreOf = (row) => isolated(genreName(row.genre));
  const lengths = [...byLength(validation), overall];
  const confusion = () => confusionTable(breakdown.confusion, (label) => isolated(labelName(label, target)));
  return [
    el(
      "p",
      { class: "meaning" },
      el("strong", {}, `Right for ${share(overall.accuracy)}${interval}`),
      ` of ${count(overall.texts)} test texts at full length, from ${count(validation.groups)} independent writers or works. `,
      `Always giving the commonest label is right for ${share(overall.majority_baseline)}.`,
    ),
    el("p", { class: "meaning note" }, "How it was tested: ", withCode(validation.method)),
    el("div", { class: "columns" }, lengthPlot(validation), reliabilityPlot(breakdown.reliability)),
    scoreTable("Scores by length", "Words", lengths, (row) => (row.words === null ? "Whole texts" : count(row.words))),
    note(
      "“Balanced” gives every label the same weight. " +
        "Calibration error is the mean gap between the stated probability and the share of right answers.",
    ),
    genres.length > 0 && disclosure("By genre", () => scoreTable("Scores by genre", "Genre", genres, genreOf), true),
    crops.length > 0 && disclosure("Right answers by genre and length", () => genreLengthTable(crops)),
    disclosure("Confusion matrix", confusion, labels.length <= MOST_LABELS_OPEN),
  ];
}

function labelTable({ labels, target, priors, top_features: strongest, validation }) {
  const [recall, features] = [validation.scores[0].recall, strongest].map(
    (byLabel) => new Map(Object.entries(byLabel)),
  );
  const row = (label) => [
    isolated(labelName(label, target)),
    spaced((features.get(label) ?? []).map((feature) => el("code", {}, isolated(featureName(feature))))),
    share(priors[label]),
    recall.has(label) ? share(recall.get(label)) : "not tested",
  ];
  return [
    table("Labels", ["Label", "Strongest features for it", "Assumed share", "Recognised"], labels.map(row), 2),
    note(
      "Square brackets hold a run of characters, which may be part of a word. “Assumed share” is how common the " +
        "model takes a label to be, and “Recognised” is how many of its test texts were given it.",
    ),
  ];
}

function provenance(card) {
  const source = ({ name, credit, terms, documents }) => [
    isolated(name),
    credit,
    terms,
    documents ? count(documents) : "unlabelled",
  ];
  return [
    table("Training data", ["Corpus", "Credit", "Terms", "Documents"], card.data.map(source), 3),
    disclosure("Recipe", () => el("pre", {}, JSON.stringify(card.recipe, null, 2))),
  ];
}

function versions(card) {
  const row = (each) => {
    const version = { ...card, ...each };
    const isInUse = each.aliases.includes("default");
    const others = each.aliases.filter((alias) => alias !== "default");
    return [
      cardLink(version, each.version),
      each.saved_at && moment(each.saved_at),
      each.cllr === null ? `right for ${share(each.accuracy)}` : `Cllr ${fixed(each.cllr, 2)}`,
      el(
        "div",
        { class: "actions" },
        isInUse ? el("strong", {}, "In use") : switchButton(version, "Use this version"),
        others.length > 0 && `also called ${others.join(", ")}`,
        each.aliases.length === 0 && deleteButton(version, each.version),
      ),
    ];
  };
  return table("Versions", ["Version", "Trained", "In its test", "Manage"], card.versions.map(row), 4);
}

function parts(card) {
  const isVerifier = card.task === "verification";
  return [
    !card.bundled && newerNotice(card, card.aliases.default),
    el(
      "div",
      { class: "columns" },
      overview(card),
      card.limits.length > 0 && part("Limits", list(card.limits.map((limit) => withCode(limit)))),
    ),
    !card.bundled && part("Versions", versions(card)),
    part("How often it is right", isVerifier ? verifierValidation(card.validation) : accuracy(card)),
    card.recipe.learner.kind in TREES && part("The tree", treeOf(pinned(card))),
    !isVerifier && part("Labels", labelTable(card)),
    part("What it learnt from", provenance(card)),
  ];
}

export function cardView(view) {
  const [heading, shown] = ["h1", "#model-card"].map((each) => view.querySelector(each));
  let wanted;
  async function show(reference) {
    wanted = reference;
    heading.textContent = reference?.split("@")[0] ?? "Model";
    fill(shown, note("Loading the card…"));
    const content = await get(modelPath(reference ?? ""))
      .then(parts)
      .catch(problemAlert);
    if (wanted === reference) fill(shown, content);
  }
  whenModelsChange(view, () => show(wanted));
  return show;
}
