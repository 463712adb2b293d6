// Uploads a corpus, and follows the trainings.

import { get, modelPath, post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { el, fill, note } from "../dom.js";
import { JobPanel } from "../job.js";
import { problemBox } from "../problems.js";
import { whenModelsChange } from "../versions.js";

const POLL_SECONDS = 1;
const RETRY_SECONDS = 5;

function trainingBody(form) {
  const body = bodyOf(form);
  const [kind, families] = [body.get("learner"), body.get("families")];
  for (const name of ["name", "learner", "families"]) body.delete(name);
  // What is left unsaid gets the default that suits the task.
  body.set("recipe", JSON.stringify({ learner: kind && { kind }, features: families && { families } }));
  return body;
}

const openSetField = () =>
  el(
    "label",
    {},
    "Who may have written a text",
    el(
      "select",
      { name: "open_set" },
      el("option", { value: "true" }, "Anyone, known or not"),
      el("option", { value: "false" }, "Only one of these writers"),
    ),
    el("small", {}, "With “only”, somebody is always named."),
  );

/** Deleting a job cancels it. */
function ifDeleted(id, error) {
  if (error.status !== 404) throw error;
  return { id, status: "cancelled", progress: 0 };
}

export function trainView(view) {
  const [form, listing, alert] = ["form", "#jobs", "#jobs-problem"].map((each) => view.querySelector(each));
  const panels = new Map();
  let timer;

  function show(job) {
    if (!panels.size) fill(listing);
    if (!panels.has(job.id)) listing.prepend(panels.set(job.id, new JobPanel(job, form)).get(job.id).element);
    panels.get(job.id).update(job);
    return panels.get(job.id);
  }

  const active = () => [...panels].filter(([, panel]) => panel.isActive).map(([id]) => id);
  const activeJobs = () =>
    Promise.all(active().map((id) => get(`v1/jobs/${id}`).catch((error) => ifDeleted(id, error))));
  const allJobs = async () => (await get("v1/jobs")).jobs.filter((job) => job.kind === "training").reverse();

  function pollIn(seconds) {
    clearTimeout(timer);
    if (active().length) timer = setTimeout(() => refresh(activeJobs), 1000 * seconds);
  }

  async function refresh(fetchJobs) {
    try {
      (await fetchJobs()).forEach(show);
      if (!panels.size) fill(listing, note("There are none yet."));
      if (fetchJobs === allJobs) {
        const { models } = await get("v1/models");
        for (const panel of panels.values()) panel.showStanding(models);
      }
      fill(alert);
      pollIn(POLL_SECONDS);
    } catch (error) {
      fill(alert, problemBox(error));
      if (error.status !== 401) pollIn(error.retrySeconds ?? RETRY_SECONDS);
    }
  }

  const { task, learner, families, target } = form.elements;
  learner.labels[0].after(openSetField());
  function offerWhatApplies() {
    learner.disabled = families.disabled = target.disabled = task.value === "verification";
    const { open_set: openSet } = form.elements;
    openSet.disabled = openSet.labels[0].hidden = target.disabled || target.value !== "author" || learner.value !== "";
  }
  form.addEventListener("input", offerWhatApplies);
  onAsk(form, "Uploading the file…", async (signal) => {
    show(await post(`${modelPath(form.elements.name.value)}/versions`, trainingBody(form), signal)).focus();
    await refresh(allJobs);
  });
  whenModelsChange(view, () => refresh(allJobs));
  return () => {
    // Other pages link here with the kind of model that they need.
    const wanted = new URLSearchParams(location.hash.split("?")[1]).get("task");
    if ([...task.options].some(({ value }) => value === wanted)) task.value = wanted;
    offerWhatApplies();
    return refresh(allJobs);
  };
}
