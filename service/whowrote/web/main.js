// Shows the view that the address names. The others are only hidden, so that they keep their texts and answers.

import "./text-source.js";
import { theCase } from "./case/store.js";
import { attributeView } from "./views/attribute.js";
import { cardView } from "./views/card.js";
import { caseView } from "./views/case.js";
import { clusterView } from "./views/cluster.js";
import { compareView } from "./views/compare.js";
import { linkView } from "./views/link.js";
import { modelsView } from "./views/models.js";
import { profileView } from "./views/profile.js";
import { trainView } from "./views/train.js";
import { verifyView } from "./views/verify.js";

const VIEWS = {
  case: caseView,
  profile: profileView,
  attribute: attributeView,
  verify: verifyView,
  link: linkView,
  cluster: clusterView,
  compare: compareView,
  train: trainView,
  models: modelsView,
  card: cardView,
};
// A view may return what to call, with the address's model, whenever it is shown.
const whenShown = new Map(Object.entries(VIEWS).map(([name, start]) => [name, start(document.getElementById(name))]));
const heading = () => document.querySelector(".view:not([hidden]) h1");

function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const name = whenShown.has(path) ? path : "profile";
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name === "card" ? "models" : name}` ? "page" : null;
  }
  whenShown.get(name)?.(new URLSearchParams(query).get("model"));
  document.title = `${heading().textContent} · whowrote`;
}

addEventListener("hashchange", () => {
  route();
  heading().focus();
  scrollTo(0, 0);
});
addEventListener("beforeunload", (event) => {
  const sources = [...document.querySelectorAll("text-source")];
  if (theCase.isUnsaved || sources.some((source) => source.hasOwnTexts)) event.preventDefault();
});
document.getElementById("skip").addEventListener("click", () => heading().focus());
route();
