// A form's round trip: waiting, stopping, failing, and showing an answer.

import { unpacked } from "./case/answers.js";
import { theCase } from "./case/store.js";
import { button, el, fill, notice } from "./dom.js";
import { problemBox } from "./problems.js";

/** The form's filled-in fields, and the texts of the sources that name their part. */
export function bodyOf(form) {
  const body = new FormData();
  for (const [name, value] of new FormData(form)) if (value !== "") body.append(name, value);
  for (const source of form.querySelectorAll("text-source[data-part]")) source.addTo(body);
  return body;
}

export const jsonBody = (value) => new Blob([JSON.stringify(value)], { type: "application/json" });

/**
 * `ask(signal)` gives an answer, which the case keeps, and `draw(answer)` what to show for it under the form. Without
 * `draw`, `ask` gives what to show, and nothing is kept. Returns what shows and keeps another answer.
 */
export function onAsk(form, waiting, ask, draw) {
  const page = form.closest(".view").id;
  const submit = form.querySelector("button.primary");
  const status = el("span", { role: "status", class: "waiting" });
  const [alert, stale] = [el("div", { role: "alert" }), el("div", { role: "status" })];
  const answer = el("div", { class: "answer" });
  const stop = button({ hidden: true, onclick: () => running.abort() }, "Stop waiting");
  const progress = el("progress", { hidden: true, "aria-label": waiting });
  let running = null;
  let isEdited = false;

  function setRunning(controller) {
    if (document.activeElement === stop) submit.focus();
    running = controller;
    submit.ariaDisabled = String(Boolean(running));
    stop.hidden = !running;
    status.textContent = running ? waiting : "";
    progress.hidden = !running;
  }

  function sayIfStale() {
    if (!isEdited || !answer.hasChildNodes() || stale.hasChildNodes()) return;
    fill(stale, notice("The form has changed. The answer below is for what was sent before."));
  }

  async function show(found, isNew = true) {
    fill(answer, draw ? await draw(found) : found);
    if (draw) theCase.keep(page, found, isNew);
    if (isNew) answer.querySelector("h2")?.focus({ preventScroll: true });
  }

  async function reopen({ detail: answers }) {
    running?.abort();
    for (const part of [alert, stale, answer]) fill(part);
    if (!answers[page]) return;
    try {
      await show(unpacked(answers[page]), false);
      fill(stale, notice("The answer below is from the saved case, and may not be for what the form holds."));
    } catch {
      fill(stale, notice("The answer in the saved case cannot be shown. Ask again."));
    }
  }

  if (draw) theCase.addEventListener("open", reopen);
  submit.after(stop, status, progress);
  form.after(alert, stale, answer);
  form.addEventListener("input", () => {
    isEdited = true;
    sayIfStale();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (running) return;
    fill(alert);
    const wasEdited = isEdited;
    isEdited = false;
    setRunning(new AbortController());
    try {
      await show(await ask(running.signal));
      fill(stale);
      sayIfStale();
      if (answer.hasChildNodes()) answer.scrollIntoView();
    } catch (error) {
      isEdited ||= wasEdited;
      if (answer.hasChildNodes()) fill(stale, notice("No new answer came. The one below is for what was sent before."));
      if (error.name !== "AbortError") fill(alert, problemBox(error, form)).scrollIntoView({ block: "nearest" });
    } finally {
      setRunning(null);
    }
  });
  return show;
}
