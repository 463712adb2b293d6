// One training, as it goes on and when it has ended.

import { listedNotice } from "./answer.js";
import { modelLink, pinned, post, remove } from "./api.js";
import { announce, button, el, fill, isolated, list, note, notice } from "./dom.js";
import { counted, fixed, moment, share, wholePercent } from "./numbers.js";
import { labelOf, problemAlert, problemBox } from "./problems.js";
import { actionButton, modelsChanged, switchButton } from "./versions.js";

const STATES = {
  queued: "Waiting its turn",
  running: "Training",
  succeeded: "Trained",
  failed: "Failed",
  cancelled: "Cancelled",
};

/** Where a trained version stands today. `model` is its name's entry in the list of models, if it still has one. */
function standing(result, model) {
  if (!model?.versions.some(({ version }) => version === result.version)) return note("This model has been deleted.");
  const link = (view, words) => el("a", { class: "button", href: modelLink(view, pinned(result)) }, words);
  const isInUse = model.version === result.version;
  return [
    !isInUse && notice(`This version is not in use. “${result.name}” still means another version.`),
    el(
      "div",
      { class: "actions" },
      !isInUse && switchButton(result, "Use this version from now on"),
      link(result.cllr === null ? "profile" : "verify", "Use it on a text"),
      link("card", "Read its card"),
    ),
  ];
}

function trained(result) {
  const { reading } = result;
  const isVerifier = result.cllr !== null;
  const score = isVerifier
    ? `On writers that it had not met, its Cllr was ${fixed(result.cllr, 2)}, ` +
      `where 0 is perfect and 1 is no better than giving no answer.`
    : `On held-out texts it was right for ${share(result.accuracy)}. ` +
      `Always giving the commonest label is right for ${share(result.majority_baseline)}.`;
  const removed = Object.entries(reading.removed).map(([what, from]) => `${what}, from ${counted(from, "document")}`);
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
  #result = null;
  #standing = el("div");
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

  /** `models` is the service's list of them. */
  showStanding(models) {
    if (!this.#result) return;
    if (this.#standing.contains(document.activeElement)) this.focus();
    const model = models.find(({ name }) => name === this.#result.name);
    fill(this.#standing, standing(this.#result, model));
  }

  update(job) {
    // A poll that was overtaken by the end must not bring the job back.
    if (!this.isActive) return;
    this.#progress.value = job.progress;
    const idle = "It starts when a worker is free.";
    this.#step.textContent = job.status === "queued" ? idle : `${wholePercent(job.progress)}: ${job.step ?? "working"}`;
    if (job.status === this.#status) return;
    if (this.#status) announce(`${this.#name}: ${STATES[job.status]}.`);
    const wasWatched = this.#status !== null;
    this.#status = job.status;
    fill(this.#heading, isolated(this.#name), " ", el("span", { class: `badge ${job.status}` }, STATES[job.status]));
    this.isActive = ["queued", "running"].includes(job.status);
    if (!this.isActive) this.#end(job);
    if (wasWatched && job.result) modelsChanged();
  }

  #end({ result, error }) {
    if (this.#body.contains(document.activeElement)) this.focus();
    this.#result = result;
    const forget = actionButton("Remove from this list", () => this.#remove());
    const actions = el("div", { class: "actions" }, error && this.#fieldAtFault(error), forget);
    if (result) fill(this.#body, trained(result), this.#standing, actions);
    else fill(this.#body, error ? problemBox(error, this.#form) : note("No model was stored."), actions);
  }

  async #remove() {
    await remove(`v1/jobs/${this.#id}`);
    announce(`The training of ${this.#name} was removed from the list.`);
    this.element.closest(".view").querySelector("h1").focus({ preventScroll: true });
    this.element.remove();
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
