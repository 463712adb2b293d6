// The case that the pages share: writers, texts and answers, held in this tab and in the file that the user saves.

import { missingInput } from "../problems.js";
import { packed } from "./answers.js";

const FORMAT = "whowrote-case";
const VERSION = 1;

const wordsIn = (texts) => texts.reduce((total, { text }) => total + (text.match(/\S+/g)?.length ?? 0), 0);

/** Less any text that was added twice. A questioned writer is never a candidate or a reference. */
function writerOf(name, all, isQuestioned) {
  const texts = [...new Map(all.map((each) => [JSON.stringify([each.id, each.text]), each])).values()];
  return { name, texts, isQuestioned, words: wordsIn(texts) };
}

const isString = (value) => typeof value === "string";
const isText = (each) => isString(each?.id) && isString(each.text) && isString(each.group ?? "");
const isWriter = (each) =>
  isString(each?.name) && each.name && Array.isArray(each.texts) && each.texts.length && each.texts.every(isText);

/** The writers of a saved case, and its answers as they were packed. */
export async function readCase(file) {
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.format === FORMAT && saved.version > VERSION) {
    throw missingInput(`${file.name} was saved by a later version of whowrote.`);
  }
  if (saved?.format !== FORMAT || !Array.isArray(saved.writers) || !saved.writers.every(isWriter)) {
    throw missingInput(`${file.name} is not a saved case, or is damaged. To add writing, use “Add files”.`);
  }
  const writers = saved.writers.map(({ name, texts, questioned }) => writerOf(name, texts, questioned === true));
  return { writers, answers: saved.answers ?? {} };
}

/** As the service takes candidates, reference writers and accounts. */
export const byName = (writers) =>
  Object.fromEntries(writers.map(({ name, texts }) => [name, texts.map(({ text, group }) => ({ text, group }))]));

class Case extends EventTarget {
  #writers = new Map();
  #answers = new Map();
  #isSaved = true;

  /** Those who wrote most come first. */
  get writers() {
    return [...this.#writers.values()].sort((one, other) => other.words - one.words);
  }

  get isEmpty() {
    return this.#writers.size + this.#answers.size === 0;
  }

  get isUnsaved() {
    return !this.#isSaved && !this.isEmpty;
  }

  find(name) {
    return this.#writers.get(name) ?? null;
  }

  knownBut(...left) {
    return this.writers.filter((writer) => !writer.isQuestioned && !left.includes(writer));
  }

  /** Calls `draw` now and after each change. A change edits `element`'s form too, if that `isUsing` the case. */
  watch(element, isUsing, draw) {
    this.addEventListener("change", () => {
      const wasUsing = isUsing();
      draw();
      if (wasUsing || isUsing()) element.dispatchEvent(new Event("input", { bubbles: true }));
    });
    draw();
  }

  /** Takes the answer of `/v1/corpus`. A text that names no writer is questioned, and goes by its own name. */
  add({ writers, unattributed }) {
    for (const [name, texts] of Object.entries(writers)) this.#join(name, texts, false);
    for (const text of unattributed) this.#join(this.#nameFor(text), [text], true);
    this.#changed();
  }

  /** A writer who already has the new name is merged too. */
  merge(writers, name) {
    for (const writer of writers) this.#writers.delete(writer.name);
    const texts = writers.flatMap((writer) => writer.texts);
    const isQuestioned = writers.every((writer) => writer.isQuestioned);
    this.#join(name, texts, isQuestioned);
    this.#changed();
  }

  drop(writers) {
    for (const { name } of writers) this.#writers.delete(name);
    this.#changed();
  }

  setQuestioned(writers, isQuestioned) {
    for (const writer of writers) writer.isQuestioned = isQuestioned;
    this.#changed();
  }

  /** Holds a page's last answer. One that came from the saved file leaves nothing new to save. */
  keep(page, answer, isNew) {
    this.#answers.set(page, answer);
    if (isNew) this.#isSaved = false;
    this.dispatchEvent(new Event("answer"));
  }

  /** Each page then shows and keeps its own answer. */
  open({ writers, answers }) {
    this.#writers = new Map(writers.map((writer) => [writer.name, writer]));
    this.#answers.clear();
    this.#changed(true);
    this.dispatchEvent(new CustomEvent("open", { detail: answers }));
  }

  async save() {
    const answers = {};
    for (const [page, answer] of this.#answers) answers[page] = await packed(answer);
    const writers = this.writers.map(({ name, texts, isQuestioned }) => ({ name, questioned: isQuestioned, texts }));
    this.#isSaved = true;
    return JSON.stringify({ format: FORMAT, version: VERSION, writers, answers });
  }

  /** Two texts are not one writer's because their files have one name. */
  #nameFor({ id, text }) {
    for (let name = id, number = 2; ; name = `${id} (${number++})`) {
      if (this.find(name)?.texts.some((other) => other.text === text) ?? true) return name;
    }
  }

  #join(name, texts, isQuestioned) {
    const before = this.find(name) ?? { texts: [], isQuestioned };
    this.#writers.set(name, writerOf(name, [...before.texts, ...texts], before.isQuestioned));
  }

  #changed(isSaved = false) {
    this.#isSaved = isSaved;
    this.dispatchEvent(new Event("change"));
  }
}

export const theCase = new Case();
