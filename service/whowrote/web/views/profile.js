// The traits of one text, from the bundled models or from one that was chosen.

import { answerHeading, extractionNotes, limits, reportButton } from "../answer.js";
import { LONGEST_NAME, cardOf, get, modelPath, pinned, post } from "../api.js";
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
function senderButtons(body, { sender, text }) {
  const own = new FormData();
  for (const [name, value] of body) if (name !== "file") own.append(name, value);
  // As JSON, because a form would change the line breaks of plain text.
  own.set("texts", JSON.stringify([text]));
  own.set("name", sender.slice(0, LONGEST_NAME));
  const save = button({ onclick: () => download("whowrote-messages.txt", text) }, "Download the messages");
  return [save, reportButton("v1/profile", own, "profile")];
}

/** Gives what is `shown`, and the `profiles` in it. */
async function profile(found, body, model, title = "Profile") {
  const profiles = found.senders ?? [found];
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

async function prediction({ results }, model, read) {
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

/** Completes the body for `model`, and gives the path to send it to. `read` has the texts, if they are the case's. */
function address(body, model, title, read) {
  // A profile takes no model of register, so that is asked directly, and has no report.
  if (model?.target === "register") {
    for (const name of ["language", "texts", "priors"]) body.delete(name);
    if (read) body.set("documents", JSON.stringify([{ id: title, texts: read.texts }]));
    return `${modelPath(pinned(model))}/predict`;
  }
  if (model) {
    // A model of any other label stands in for a trait.
    const trait = TRAITS.includes(model.target) ? model.target : "author";
    body.set("traits", trait);
    body.set("models", JSON.stringify({ [trait]: pinned(model) }));
  }
  if (title) body.set("name", title.slice(0, LONGEST_NAME));
  return "v1/profile";
}

/** The limits stand once, and count on the check for a machine's text only if every profile had it. */
function withLimits(answers) {
  const checks = answers.flatMap(({ profiles }) => profiles.map((each) => each.machine_written));
  return [answers.map(({ shown }) => shown), limits({ machineWritten: checks.includes(null) ? null : checks[0] })];
}

async function answers({ replies, body, isApart, model, title, read, stated }) {
  const bodies = isApart ? eachFile(body) : [body];
  const each = replies.map(({ found, problem }, at) => {
    const heading = isApart ? isolated(bodies[at].get("file").name) : title;
    if (problem) return { shown: [answerHeading(heading), problemBox(problem)], profiles: [] };
    if (found.results) return prediction(found, model, read);
    return profile({ ...found, ...read }, bodies[at], model, heading);
  });
  return [stated && notice(stated), withLimits(await Promise.all(each))];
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
  async function ask(signal) {
    const body = bodyOf(form);
    body.delete("model");
    // Counts can give a short text away, and one reader gains nothing from the cache.
    body.set("cache", "false");
    const stated = priors.addTo(body);
    const [title, read] = [source.writer?.name, source.read];
    const isApart = apart.checked && body.getAll("file").length > 1;
    const model = chosen.value ? await get(modelPath(chosen.value)) : null;
    const [path, replies] = [address(body, model, title, read), []];
    for (const own of isApart ? eachFile(body) : [body]) {
      try {
        const found = await post(path, own, signal);
        if (!found.results) priors.offer(found.senders ?? [found]);
        replies.push({ found });
      } catch (error) {
        // One file that cannot be used does not cost the others their answers.
        if (!isApart || error.status !== 422) throw error;
        replies.push({ problem: { ...error } });
      }
    }
    return { replies, body, isApart, model, title, read, stated };
  }
  onAsk(form, "Reading the text…", ask, answers);
  return modelChoice(chosen, "classification");
}
