// What went wrong, in words.

import { el, withCode } from "./dom.js";
import { counted } from "./numbers.js";

export class Problem extends Error {
  /** `status` is 0 if no answer came. */
  constructor(status, detail, retrySeconds = null) {
    super(detail);
    Object.assign(this, { status, detail, retrySeconds });
  }
}

export const missingInput = (detail) => new Problem(422, detail);

const NO_ANSWER = "The service did not answer";
const TITLES = {
  0: NO_ANSWER,
  401: "This needs an API key",
  403: "The service does not serve this address",
  404: "Not found",
  409: "This cannot be done now",
  413: "This is too large",
  422: "The input cannot be used",
  429: "Too many requests",
  502: NO_ANSWER,
  503: "The service is busy or unavailable",
  504: NO_ANSWER,
  507: "The service's disk is full",
};

function advice({ status, retrySeconds }) {
  if (status === 0) {
    return (
      "Check that it is running, and try again. This also happens if a file is past the size limit, or was changed " +
      "after you chose it."
    );
  }
  if (retrySeconds) return `Try again in ${counted(retrySeconds, "second")}.`;
  return [429, 502, 503, 504].includes(status) && "Try again in a moment.";
}

export const labelOf = (field) => field.labels[0].firstChild.textContent.trim();

/** A field that the form has is called by its label. */
function inFormsTerms(detail, form) {
  return withCode(detail, (name) => {
    const field = form?.elements.namedItem(name);
    return field ? `“${labelOf(field)}”` : el("code", {}, name);
  });
}

export function problemBox(problem, form = null) {
  const isFault = problem.status === undefined;
  if (isFault) reportError(problem);
  const title = isFault ? "The console failed" : (TITLES[problem.status] ?? `The service failed (${problem.status})`);
  return el(
    "div",
    { class: "problem" },
    el("strong", {}, title),
    problem.detail && el("p", {}, inFormsTerms(problem.detail, form)),
    advice(problem) && el("p", {}, advice(problem)),
  );
}

export const problemAlert = (problem) => el("div", { role: "alert" }, problemBox(problem));
