// Switching and deleting the user's models, and telling the pages that list them.

import { modelLink, modelPath, pinned, put, remove } from "./api.js";
import { announce, button, el, fill } from "./dom.js";
import { moment } from "./numbers.js";
import { problemAlert } from "./problems.js";

export const modelsChanged = () => dispatchEvent(new Event("modelschange"));

/** A new key changes what can be listed too. A hidden view is brought up to date when it is shown. */
export function whenModelsChange(view, refresh) {
  for (const type of ["modelschange", "keygiven"]) addEventListener(type, () => view.hidden || refresh());
}

/** Runs `act` once at a time, and shows its failure beside the button. */
export function actionButton(words, act, attributes = {}) {
  const onclick = async () => {
    if (pressed.ariaDisabled === "true") return;
    pressed.ariaDisabled = "true";
    while (pressed.nextSibling) pressed.nextSibling.remove();
    try {
      await act();
    } catch (error) {
      pressed.after(problemAlert(error));
    }
    pressed.ariaDisabled = "false";
  };
  const pressed = button({ ...attributes, onclick }, words);
  return el("span", { class: "action" }, pressed);
}

/** The button that was pressed is about to be drawn away, so the focus needs another place. */
function done(message) {
  announce(message);
  document.querySelector(".view:not([hidden]) h1").focus({ preventScroll: true });
  modelsChanged();
}

export const switchButton = (model, words, then = () => {}) =>
  actionButton(words, async () => {
    await put(`${modelPath(model.name)}/aliases/default`, { version: model.version });
    then(model);
    done(`“${model.name}” now means this version.`);
  });

/** Nothing, unless `model` was trained again after `version`. */
export function newerNotice(model, version, then) {
  const [stored] = model.versions;
  if (!version || stored.version === version) return null;
  const newest = { name: model.name, version: stored.version };
  const when = stored.saved_at ? `, trained ${moment(stored.saved_at)}` : "";
  return el(
    "div",
    { class: "notice actions" },
    el("span", {}, `“${model.name}” has a newer version${when}. An earlier one answers until you switch.`),
    switchButton(newest, "Switch to the newer version", then),
    el("a", { href: modelLink("card", pinned(newest)) }, "Read the newer card"),
  );
}

/** Asks first. It deletes one `version`, or else the model with all its versions. */
export function deleteButton(model, version = null) {
  const what = version ? `version ${version}` : model.name;
  const holder = el("span", { class: "action" });
  const start = button({ "aria-label": `Delete ${what}`, onclick: ask }, "Delete");
  const keep = button({ onclick: () => fill(holder, start).firstChild.focus() }, "Keep it");

  async function confirmed() {
    await remove(version ? modelPath(`${model.name}@${version}`) : `${modelPath(model.name)}?all=true`);
    // A card cannot be shown again once its version is gone.
    const shown = new URLSearchParams(location.hash.split("?")[1]).get("model");
    const isCardGone = shown && (!version || shown.endsWith(`@${version}`));
    if (!isCardGone) return done(`Deleted ${what}.`);
    announce(`Deleted ${what}.`);
    location.hash = "#/models";
  }

  function ask() {
    const question = `Delete ${version ? "this version" : `every version of “${model.name}”`}, for everyone?`;
    fill(holder, question, actionButton("Delete for good", confirmed, { class: "danger" }), keep);
    keep.focus();
  }

  return fill(holder, start);
}
