// One training, as it goes on and when it has ended.

import { listedNotice } from "./answer.js";
import { modelLink, pinned, post } from "./api.js";
import { announce, button, el, fill, isolated, list, note } from "./dom.js";
import { counted, fixed, moment, share, wholePercent } from "./numbers.js";
import { labelOf, problemAlert, problemBox } from "./problems.js";

const STATES = {
  queued: "Waiting its turn",
  running: "Training",
  succeeded: "Trained",
  failed: "Failed",
  cancelled: "Cancelled",
};

function trained(result) {
  const { reading } = result;
  const isVerifier = result.cllr !== null;
  const score = isVerifier
    ? `On writers that it had not met, its Cllr was ${fixed(result.cllr, 2)}, ` +
      `where 0 is perfect and 1 is no better than giving no answer.`
    : `On held-out texts it was right for ${share(result.accuracy)}. ` +
      `Always giving the commonest label is right for ${share(result.majority_baseline)}.`;
  const removed = Object.entries(reading.removed).map(([what, from]) => `${what}, from ${counted(from, "document")}`);
  const link = (view, words) => el("a", { class: "button", href: modelLink(view, pinned(result)) }, words);
  return [
    el("p", {}, `${counted(reading.documents, "document")} read. ${score}`),
    result.warnings.length > 0 && list(result.warnings),
    listedNotice(
      "Skipped",
      reading.skipped.map(({ name, reason }) => `${name}: ${reason}`),
      reading.more_skipped,
    ),
    listedNotice("Removed as not the writers' own prose", removed),
    listedNotice("Notes on the corpus", reading.notes),
    el(
      "div",
      { class: "actions" },
      link(isVerifier ? "verify" : "profile", "Use it on a text"),
      link("card", "Read its card"),
    ),
  ];
}

export class JobPanel {
  isActive = true;
  #id;
  #name;
  #form;
  #status = null;
  #heading = el("h3", { tabindex: -1 });
  #body = el("div");
  #progress = el("progress", { max: 1, "aria-label": "Progress of the training" });
  #step = note();
  #problem = el("div");
  #cancel = button({ onclick: () => this.#askToCancel() }, "Cancel the training");

  /** A failure's field names are given as the labels in `form`. */
  constructor(job, form) {
    this.#id = job.id;
    this.#name = job.model;
    this.#form = form;
    const started = note(`Sent ${moment(job.created_at)}`);
    this.element = el(
      "section",
      { class: "panel job" },
      el("div", { class: "heading" }, this.#heading, started),
      this.#body,
    );
    fill(this.#body, this.#progress, this.#step, this.#cancel, this.#problem);
    this.update(job);
  }

  focus() {
    this.#heading.focus();
  }

  update(job) {
    // A poll that was overtaken by the end must not bring the job back.
    if (!this.isActive) return;
    this.#progress.value = job.progress;
    const idle = "It starts when a worker is free.";
    this.#step.textContent = job.status === "queued" ? idle : `${wholePercent(job.progress)}: ${job.step ?? "working"}`;
    if (job.status === this.#status) return;
    if (this.#status) announce(`${this.#name}: ${STATES[job.status]}.`);
    this.#status = job.status;
    fill(this.#heading, isolated(this.#name), " ", el("span", { class: `badge ${job.status}` }, STATES[job.status]));
    this.isActive = ["queued", "running"].includes(job.status);
    if (!this.isActive) this.#end(job);
  }

  #end({ result, error }) {
    if (this.#body.contains(document.activeElement)) this.focus();
    if (result) fill(this.#body, trained(result));
    else if (error) fill(this.#body, problemBox(error, this.#form), this.#fieldAtFault(error));
    else fill(this.#body, note("No model was stored."));
  }

  #fieldAtFault({ errors: [fault] }) {
    const field = fault && this.#form.elements.namedItem(fault.field);
    const onclick = () => {
      field.closest("details")?.setAttribute("open", "");
      field.focus();
    };
    return field && button({ onclick }, `Change “${labelOf(field)}”`);
  }

  async #askToCancel() {
    try {
      this.update(await post(`v1/jobs/${this.#id}/cancel`));
    } catch (error) {
      fill(this.#problem, problemAlert(error));
    }
  }
}
