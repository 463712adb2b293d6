// <text-source>: texts that are typed, pasted, dropped or chosen, which are sent as files. With `data-field`, a writer
// of the case may be chosen instead, whose texts are sent as JSON in that field.

import { writerChoice } from "./case/choice.js";
import { theCase } from "./case/store.js";
import { confirmed } from "./confirm.js";
import { announce, button, el, fill, isolated } from "./dom.js";
import { chooser, filesOf, placed } from "./dropped.js";
import { counted, size } from "./numbers.js";
import { missingInput } from "./problems.js";

// A text area takes seconds to lay out a novel, so a longer paste is listed like a file.
const LONGEST_TYPED = 100_000;
let sources = 0;

const pasted = (file) => ({ ...placed(file), isPasted: true });

/** A browser reads a file each time that it is sent, so the report would fail once the file was moved or edited. */
async function keepCopy(entry) {
  // A file that cannot be read stays listed, and fails with an explanation when it is sent.
  const bytes = await entry.file.arrayBuffer().catch(() => null);
  if (bytes) entry.file = new File([bytes], entry.file.name);
}

class TextSource extends HTMLElement {
  #files = [];
  #pasted = 0;
  #area;
  #chooser;
  #writer = null;
  #count = el("small", { class: "count" });
  #listing = el("ul", { class: "files" });

  connectedCallback() {
    const { label, hint } = this.dataset;
    const id = `texts-${++sources}`;
    // Spelling checkers can send a text to their maker.
    const privately = { spellcheck: "false", autocomplete: "off", autocorrect: "off", autocapitalize: "none" };
    const placeholder = "Paste a text, or drop files or a folder here: txt, docx, pdf, html, TEI or eml";
    this.#area = el("textarea", {
      id,
      rows: 6,
      dir: "auto",
      placeholder,
      "aria-describedby": `${id}-hint`,
      ...privately,
    });
    const [choose, picker] = chooser("Choose files", { multiple: true }, (found) => this.add(found));
    this.#chooser = choose;
    if (this.dataset.field) {
      this.#writer = writerChoice(label, () => this.classList.toggle("from-case", this.writer !== null));
    }
    this.role = "group";
    this.setAttribute("aria-labelledby", `${id}-label`);
    fill(
      this,
      el("label", { for: id, id: `${id}-label` }, label),
      this.#writer?.parentElement,
      this.#area,
      el(
        "div",
        { class: "actions" },
        this.#chooser,
        button({ onclick: () => this.#setAside() }, "Paste another"),
        el("small", { id: `${id}-hint` }, hint),
      ),
      picker,
      this.#count,
      this.#listing,
    );
    this.addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
    this.addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    for (const type of ["dragover", "dragleave", "drop"]) {
      this.addEventListener(type, () => this.classList.toggle("dropping", type === "dragover"));
    }
  }

  get hasOwnTexts() {
    return this.#files.length + this.#typed().length > 0;
  }

  /** The chosen writer of the case, or null. */
  get writer() {
    return theCase.find(this.#writer?.value);
  }

  /** What an answer's spans index, if the texts came from the case. The service shows only what it read from files. */
  get read() {
    const texts = this.writer?.texts;
    return texts && { texts: texts.map(({ text }) => text), files: texts.map(({ id }) => id) };
  }

  /** Appends every text to a form's body, and refuses if there is none. */
  addTo(body, part = this.dataset.part, name = this.dataset.label) {
    if (this.writer) return body.append(this.dataset.field, JSON.stringify(this.read.texts));
    const files = [...this.#files.map(({ file }) => file), ...this.#typed()];
    if (!files.length) {
      this.#area.focus();
      throw missingInput(`${name}: paste a text or choose a file.`);
    }
    for (const file of files) body.append(part, file);
  }

  #asFile(text) {
    return new File([text], `pasted-${this.#pasted + 1}.txt`);
  }

  #typed() {
    return this.#area.value.trim() ? [this.#asFile(this.#area.value)] : [];
  }

  #setAside() {
    const typed = this.#typed();
    this.#pasted += typed.length;
    this.#area.value = "";
    this.add(typed.map(pasted));
    this.#area.focus();
  }

  async #receive(event, transfer) {
    const text = transfer.getData("text/plain");
    // A word processor puts a picture of the selection on the clipboard, beside the text.
    const isPicture = (item) => text && item.type.startsWith("image/");
    const items = [...transfer.items].filter((item) => item.kind === "file" && !isPicture(item));
    if (!items.length && text.length <= LONGEST_TYPED) return;
    event.preventDefault();
    if (items.length) {
      const detail = await filesOf(items);
      // A view may take the files itself, to share them out.
      const offer = new CustomEvent("files", { detail, bubbles: true, cancelable: true });
      if (this.dispatchEvent(offer)) this.add(detail);
      return;
    }
    this.add([pasted(this.#asFile(text))]);
    this.#pasted += 1;
  }

  /** Each entry has a `file` and its `path`. */
  add(entries) {
    if (!entries.length) return;
    entries.forEach(keepCopy);
    this.#change([...this.#files, ...entries], `Added ${counted(entries.length, "text")}.`);
  }

  #change(files, message) {
    this.#files = files;
    fill(
      this.#listing,
      files.map((entry) => this.#item(entry)),
    );
    const bytes = files.reduce((total, { file }) => total + file.size, 0);
    fill(this.#count, files.length > 0 && `${counted(files.length, "file")}, ${size(bytes)}`);
    announce(message);
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #item(entry) {
    const { file, path, isPasted } = entry;
    const onclick = async () => {
      if (isPasted && !(await confirmed(`Remove ${file.name}?`, "It was pasted, and is in no file.", "Remove"))) return;
      this.#change(
        this.#files.filter((other) => other !== entry),
        `Removed ${file.name}.`,
      );
      this.#chooser.focus();
    };
    const remove = button({ class: "quiet", "aria-label": `Remove ${file.name}`, onclick }, "Remove");
    return el("li", {}, isolated(path), el("small", {}, size(file.size)), remove);
  }
}

customElements.define("text-source", TextSource);

// A file that misses its target would otherwise replace the page, and all that was entered.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files") && event.target.type !== "file") event.preventDefault();
  });
}
