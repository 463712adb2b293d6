// A form's round trip: waiting, stopping, failing, and showing an answer.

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

/** `ask(signal)` gives what to show under the form, if anything. */
export function onAsk(form, waiting, ask) {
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
      fill(answer, await ask(running.signal));
      fill(stale);
      sayIfStale();
      answer.querySelector("h2")?.focus({ preventScroll: true });
      if (answer.hasChildNodes()) answer.scrollIntoView();
    } catch (error) {
      isEdited ||= wasEdited;
      if (answer.hasChildNodes()) fill(stale, notice("No new answer came. The one below is for what was sent before."));
      if (error.name !== "AbortError") fill(alert, problemBox(error, form)).scrollIntoView({ block: "nearest" });
    } finally {
      setRunning(null);
    }
  });
}
