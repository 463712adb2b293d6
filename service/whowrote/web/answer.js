// What stands around every answer: its heading, its report, what was left out of the files, and its limits.

import { postForFile } from "./api.js";
import { announce, button, el, fill, isolated, list } from "./dom.js";
import { count } from "./numbers.js";
import { problemAlert } from "./problems.js";
import { limitsOf } from "./wording.js";

const MOST_LISTED = 200;

export const answerHeading = (title, ...rest) =>
  el("div", { class: "heading" }, el("h2", { tabindex: -1 }, title), rest);

/** Sends the answered request again, so that the report is of what is shown, whatever the form now holds. */
export function reportButton(path, answered, kind) {
  const problem = el("div", { class: "whole-row" });
  const onclick = async ({ currentTarget: pressed }) => {
    if (pressed.ariaDisabled === "true") return;
    const body = new FormData();
    for (const [name, value] of [...answered, ["evidence", "report"]]) body.append(name, value);
    fill(problem);
    Object.assign(pressed, { ariaDisabled: "true", textContent: "Making the report…" });
    try {
      const href = URL.createObjectURL(await postForFile(path, body));
      el("a", { href, download: `whowrote-${kind}-report.html` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      announce("The report was downloaded.");
    } catch (error) {
      fill(problem, problemAlert(error));
    }
    Object.assign(pressed, { ariaDisabled: "false", textContent: "Download the report" });
  };
  return [button({ onclick }, "Download the report"), problem];
}

export function listedNotice(title, items, more = 0) {
  if (!items?.length) return null;
  const unlisted = Math.max(items.length - MOST_LISTED, 0) + more;
  const lines = [...items.slice(0, MOST_LISTED).map(isolated), ...(unlisted ? [`and ${count(unlisted)} more`] : [])];
  const box = el("details", { class: "notice", open: items.length <= 8 });
  return fill(box, el("summary", {}, `${title} (${count(items.length + more)})`), list(lines));
}

export const extractionNotes = ({ removed, skipped }) => [
  listedNotice("Files that could not be read, and were not used", skipped),
  listedNotice("Removed as not the writer's own prose", removed),
];

export function limits({ machineWritten = null, more = [] } = {}) {
  const all = [...limitsOf(machineWritten), ...more];
  return el("section", { class: "limits" }, el("h3", {}, "Limits of this answer"), list(all));
}
