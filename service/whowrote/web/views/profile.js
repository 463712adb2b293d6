// The traits of one text, from the bundled models or from one that was chosen.

import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { cardOf, get, modelPath, pinned, post } from "../api.js";
import { bodyOf, onAsk } from "../asking.js";
import { pooledNotice } from "../case/pooling.js";
import { button, disclosure, isolated, list, note, notice, withCode } from "../dom.js";
import { download } from "../download.js";
import { findings } from "../findings.js";
import { cardLink, modelChoice } from "../model-choice.js";
import { counted } from "../numbers.js";
import { priorsForm } from "../priors.js";
import { problemBox } from "../problems.js";
import { capitalised, languageName, ofText, sharedWarnings, trackRecord } from "../wording.js";

const TRAITS = ["author", "nationality", "gender", "age"];

function aboutModel(model, card) {
  return [
    card?.limits.length > 0 &&
      disclosure("Limits of this model", () => list(card.limits.map((limit) => withCode(limit)))),
    model && note("Answered by ", cardLink(model), `, version ${model.version}.`),
  ];
}

async function finding(trait, answer, read, title, shared) {
  // The answer stands without its model's card.
  const card = answer.model && (await cardOf(answer.model).catch(() => null));
  return {
    task: "profile",
    trait,
    title,
    answer,
    read,
    people: trait === "author" ? "authors that the model knows" : null,
    isUseless: card?.validation.breakdown.beats_baseline === false,
    record: answer.label !== null && trackRecord(answer.validation),
    sharedWarnings: shared,
    last: () => aboutModel(answer.model, card),
  };
}

/** A sender's report is of their messages, and not of the chat's file, so checking it takes those. */
function senderButtons(body, { text }) {
  const own = new FormData();
  for (const [name, value] of body) if (name !== "file") own.append(name, value);
  // As JSON, because a form would change the line breaks of plain text.
  own.set("texts", JSON.stringify([text]));
  const save = button({ onclick: () => download("whowrote-messages.txt", text) }, "Download the messages");
  return [save, reportButton("v1/profile", own, "profile")];
}

/** Gives what is `shown`, and the `profiles` in it. `read` has the texts, if they came from the case. */
async function profile(body, model, signal, { title = "Profile", read, priors }) {
  if (model) {
    // A model of any other label stands in for a trait.
    const trait = TRAITS.includes(model.target) ? model.target : "author";
    body.set("traits", trait);
    body.set("models", JSON.stringify({ [trait]: pinned(model) }));
  }
  const found = { ...(await post("v1/profile", body, signal)), ...read };
  const profiles = found.senders ?? [found];
  priors.offer(profiles);
  if (!found.senders) {
    return { shown: await shownProfile(found, model, title, reportButton("v1/profile", body, "profile")), profiles };
  }
  const each = profiles.map((own) => shownProfile(own, model, isolated(own.sender), senderButtons(body, own)));
  const heading = answerHeading("A chat", note(`${counted(found.senders.length, "sender")}, each profiled apart`));
  const checking = note("Keep a sender's messages with their report: it is checked against those.");
  return { shown: [heading, checking, extractionNotes(found), await Promise.all(each)], profiles };
}

async function shownProfile(found, model, title, buttons) {
  const predictions = Object.entries(found.predictions);
  const shared = sharedWarnings(Object.fromEntries(predictions.map(([trait, { warnings }]) => [trait, warnings])));
  const about = ofText(found.genre, found.machine_written);
  const each = predictions.map(([trait, answer]) => {
    const target = model?.target ?? trait;
    return finding(target, answer, found, capitalised(target), shared);
  });
  const register = !model && found.register && `${found.register} writing`;
  const read = [counted(found.words, "word"), found.language && languageName(found.language), register];
  return [
    answerHeading(title, note(read.filter(Boolean).join(" · ")), buttons),
    pooledNotice(found),
    about && note(about),
    extractionNotes(found),
    [...shared.values()].map((warning) => notice(warning)),
    findings(await Promise.all(each)),
  ];
}

/** A profile takes no model of register, so that is asked directly, and has no report. */
async function predict(body, model, signal, { title, read }) {
  for (const name of ["language", "texts", "priors"]) body.delete(name);
  if (read) body.set("documents", JSON.stringify([{ id: title, texts: read.texts }]));
  const { results } = await post(`${modelPath(pinned(model))}/predict`, body, signal);
  const removed = results.flatMap((result) => (result.removed ?? []).map((what) => `${result.id}: ${what}`));
  const each = results.map((result) => finding(model.target, result, read ?? result, result.id));
  const heading = answerHeading(capitalised(model.target));
  return { shown: [heading, extractionNotes({ removed }), findings(await Promise.all(each))], profiles: [] };
}

/** A copy of the body for each of its files. */
const eachFile = (body) =>
  body.getAll("file").map((file) => {
    const own = new FormData();
    for (const [name, value] of body) own.set(name, name === "file" ? file : value);
    return own;
  });

/** One file that cannot be used does not cost the others their answers. */
function unreadable(title, error) {
  if (error.status !== 422) throw error;
  return { shown: [answerHeading(title), problemBox(error)], profiles: [] };
}

/** The limits stand once, and count on the check for a machine's text only if every profile had it. */
function withLimits(answers) {
  const checks = answers.flatMap(({ profiles }) => profiles.map((each) => each.machine_written));
  return [answers.map(({ shown }) => shown), limits({ machineWritten: checks.includes(null) ? null : checks[0] })];
}

export function profileView(view) {
  const form = view.querySelector("form");
  const { model: chosen, method, register } = form.elements;
  const [source, apart] = ["text-source", "#profile-apart"].map((each) => form.querySelector(each));
  const priors = priorsForm(form.querySelector("#priors"));
  // Another model may have other labels.
  for (const field of [chosen, method, register, form.elements.language]) field.addEventListener("input", priors.clear);
  form.addEventListener("input", () => {
    apart.disabled = source.writer !== null;
  });
  chosen.addEventListener("input", () => {
    method.disabled = register.disabled = chosen.value !== "";
  });
  onAsk(form, "Reading the text…", async (signal) => {
    const body = bodyOf(form);
    body.delete("model");
    // Counts can give a short text away, and one reader gains nothing from the cache.
    body.set("cache", "false");
    const stated = priors.addTo(body);
    const about = { title: source.writer?.name, read: source.read, priors };
    const isApart = apart.checked && body.getAll("file").length > 1;
    const model = chosen.value ? await get(modelPath(chosen.value)) : null;
    const answer = model?.target === "register" ? predict : profile;
    if (!isApart) return [stated, withLimits([await answer(body, model, signal, about)])];
    const answers = [];
    for (const own of eachFile(body)) {
      const title = isolated(own.get("file").name);
      answers.push(await answer(own, model, signal, { title, priors }).catch((error) => unreadable(title, error)));
    }
    return [stated, withLimits(answers)];
  });
  return modelChoice(chosen, "classification");
}
