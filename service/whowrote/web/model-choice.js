// Fills a form's list of models with the user's own.

import { get, modelLink, pinned } from "./api.js";
import { el, fill } from "./dom.js";
import { problemAlert } from "./problems.js";

export const cardLink = (model, words = model.name) => el("a", { href: modelLink("card", pinned(model)) }, words);

/** Returns what to call when the view is shown. `wanted` is a reference to choose, which may be of any version. */
export function modelChoice(select, task) {
  const bundled = select.options[0];
  const problem = el("div");
  select.form.before(problem);

  function offer(references, chosen) {
    const values = new Set([...references, chosen].filter(Boolean));
    fill(
      select,
      bundled,
      [...values].map((value) => el("option", { value }, value)),
    );
    select.value = chosen;
  }

  return async (wanted) => {
    fill(problem);
    if (wanted && wanted !== select.value) {
      offer([], wanted);
      select.dispatchEvent(new Event("input", { bubbles: true }));
    }
    try {
      const { models } = await get("v1/models");
      offer(models.filter((model) => model.task === task && !model.bundled).map(pinned), select.value);
    } catch (error) {
      // Without a key nothing else works either, and sending the form asks for one again.
      if (error.status !== 401) fill(problem, problemAlert(error));
    }
  };
}
