// Fills a form's list of models with the user's own.

import { get, modelLink, pinned } from "./api.js";
import { button, el, fill, notice } from "./dom.js";
import { askForKey } from "./key.js";
import { moment } from "./numbers.js";
import { problemAlert } from "./problems.js";
import { newerNotice, whenModelsChange } from "./versions.js";

export const cardLink = (model, words = model.name) => el("a", { href: modelLink("card", pinned(model)) }, words);

/** Returns what to call when the view is shown. `wanted` is a reference to choose, which may be of any version. */
export function modelChoice(select, task) {
  const bundled = select.options[0];
  const problem = el("div");
  const newer = el("div", { role: "status" });
  select.form.before(problem, newer);
  let models = [];

  function named(reference) {
    const [name, version] = reference.split("@");
    const model = models.find((each) => each.name === name);
    return { model, stored: model?.versions.find((each) => [each.version, ...each.aliases].includes(version)) };
  }

  function option(value) {
    const { model, stored } = named(value);
    const when = model?.versions.length > 1 && stored?.saved_at ? `, trained ${moment(stored.saved_at)}` : "";
    return el("option", { value }, model ? `${model.name}${when}` : value);
  }

  function offer(chosen) {
    const before = select.value;
    const own = models.filter((model) => !model.bundled).map(pinned);
    fill(select, bundled, [...new Set([...own, chosen].filter(Boolean))].map(option));
    select.value = chosen;
    if (chosen !== before) select.dispatchEvent(new Event("input", { bubbles: true }));
    sayIfNewer();
  }

  function sayIfNewer() {
    const { model, stored } = named(select.value);
    const choose = (newest) => offer(pinned(newest));
    fill(newer, stored && !model.bundled && newerNotice(model, stored.version, choose));
  }

  /** The choice follows its model to the version in use, unless a link chose another that still exists. */
  function follow(listed, isLinked) {
    const wasInUse = !isLinked && models.some((model) => pinned(model) === select.value);
    models = listed.filter((model) => model.task === task);
    const { model, stored } = named(select.value);
    const isDeleted = select.value && !model;
    fill(problem, isDeleted && notice(`There is no longer a model “${select.value.split("@")[0]}”. Choose another.`));
    offer(model ? pinned(wasInUse || !stored ? model : { ...model, ...stored }) : "");
  }

  async function refresh(wanted) {
    if (wanted) offer(wanted);
    try {
      follow((await get("v1/models")).models, Boolean(wanted));
    } catch (error) {
      const enter = button({ onclick: askForKey }, "Enter a key");
      fill(problem, error.status === 401 ? notice("This service needs an API key. ", enter) : problemAlert(error));
    }
  }

  select.addEventListener("input", sayIfNewer);
  whenModelsChange(select.closest(".view"), refresh);
  return refresh;
}
