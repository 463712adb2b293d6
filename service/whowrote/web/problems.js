// What went wrong, in words.

import { disclosure, el, withCode } from "./dom.js";
import { count, counted, size } from "./numbers.js";

export class Problem extends Error {
  /** `status` is 0 if no answer came. `limit` is the one that the input is past, if the service can be set otherwise. */
  constructor(status, detail, retrySeconds = null, limit = null) {
    super(detail);
    Object.assign(this, { status, detail, retrySeconds, limit });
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

// The service's own sentence about these is for whoever runs it, and names settings or headers.
const CAUSES = {
  401: "Ask whoever runs the service for a key, and enter it when the console asks.",
  403: "Without a key, it answers only on the computer where it runs.",
  429: "The service takes only so many requests in a minute.",
  503: "It has too much to do, or cannot reach its files.",
  507: "Ask whoever runs the service to make room.",
};

function cause({ status, limit }) {
  if (!limit) return CAUSES[status];
  const most = limit.unit === "bytes" ? size(limit.most) : `${count(limit.most)} ${limit.unit}`;
  return `This service takes up to ${most} at a time. Use less, or ask whoever runs it to allow more.`;
}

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
  const said = cause(problem) ?? (problem.detail && inFormsTerms(problem.detail, form));
  return el(
    "div",
    { class: "problem" },
    el("strong", {}, title),
    said && el("p", {}, said),
    advice(problem) && el("p", {}, advice(problem)),
    cause(problem) && problem.detail && disclosure("For whoever runs the service", () => withCode(problem.detail)),
  );
}

export const problemAlert = (problem) => el("div", { role: "alert" }, problemBox(problem));
