// The list of models.

import { get } from "../api.js";
import { announce, el, fill, isolated, note, notice, table } from "../dom.js";
import { cardLink } from "../model-choice.js";
import { count, counted, fixed, share } from "../numbers.js";
import { problemAlert } from "../problems.js";
import { deleteButton, newerNotice, whenModelsChange } from "../versions.js";

const HEADINGS = ["Model", "Predicts", "Languages", "Labels", "Right", "Commonest label"];
const FIGURES =
  "“Right” is measured on whole texts that the model had not seen, and short texts fare worse. “Commonest label” is " +
  "how often always giving that label is right, which can be “none of them”. " +
  "A verifier's Cllr is 0 if it is perfect, and 1 if it tells nothing.";
const METHODS =
  "A name ends in its method: “svm” weighs every feature, “rd” weighs only words that mark a group off, and “tree” " +
  "asks yes-no questions.";

const languageNames = new Intl.DisplayNames("en", { type: "language" });

function row(model) {
  const languages = model.languages.map((code) => languageNames.of(code)).join(", ");
  if (model.task === "verification")
    return [cardLink(model), "one writer or two", languages, "", `Cllr ${fixed(model.cllr, 2)}`, ""];
  const scores = [share(model.accuracy), share(model.majority_baseline)];
  return [cardLink(model), isolated(model.target), languages, count(model.labels.length), ...scores];
}

const ownRow = (model) => [...row(model), deleteButton(model)];

const group = (title, models, ifNone, isOwn = false) =>
  el(
    "section",
    { class: "panel" },
    el("h2", {}, title),
    isOwn ? models.map((model) => newerNotice(model, model.version)) : note(METHODS),
    models.length
      ? table(title, isOwn ? [...HEADINGS, "Manage"] : HEADINGS, models.map(isOwn ? ownRow : row), 3)
      : note(ifNone),
  );

export function modelsView(view) {
  const [filter, listing] = ["#model-filter", "#model-list"].map((each) => view.querySelector(each));
  let found = { models: [], damaged: [] };

  function draw() {
    const wanted = filter.value.trim().toLowerCase();
    const matching = found.models.filter((model) => model.name.includes(wanted));
    const ifNone = wanted
      ? "No name matches."
      : ["There are none yet. ", el("a", { href: "#/train" }, "Train one"), "."];
    fill(
      listing,
      note(FIGURES),
      found.damaged.map(({ detail }) => notice(detail)),
      group(
        "Your models",
        matching.filter((model) => !model.bundled),
        ifNone,
        true,
      ),
      group(
        "Bundled models",
        matching.filter((model) => model.bundled),
        ifNone,
      ),
    );
    return matching.length;
  }

  filter.addEventListener("input", () => announce(`${counted(draw(), "model")} listed.`));
  async function refresh() {
    try {
      found = await get("v1/models");
      draw();
    } catch (error) {
      fill(listing, problemAlert(error));
    }
  }
  whenModelsChange(view, refresh);
  return refresh;
}
