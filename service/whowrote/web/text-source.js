// <text-source>: texts that are typed, pasted, dropped or chosen. All are sent as files.

import { announce, button, el, fill, isolated } from "./dom.js";
import { filesOf } from "./dropped.js";
import { counted, size } from "./numbers.js";
import { missingInput } from "./problems.js";

// A text area takes seconds to lay out a novel, so a longer paste is listed like a file.
const LONGEST_TYPED = 100_000;
let sources = 0;

class TextSource extends HTMLElement {
  #files = [];
  #pasted = 0;
  #area;
  #chooser;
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
    const picker = el("input", { type: "file", multiple: true, hidden: true });
    this.#chooser = button({ onclick: () => picker.click() }, "Choose files");
    this.role = "group";
    this.setAttribute("aria-labelledby", `${id}-label`);
    fill(
      this,
      el("label", { for: id, id: `${id}-label` }, label),
      this.#area,
      el(
        "div",
        { class: "actions" },
        this.#chooser,
        button({ onclick: () => this.#setAside() }, "Paste another"),
        el("small", { id: `${id}-hint` }, hint),
      ),
      picker,
      this.#listing,
    );
    picker.addEventListener("change", () => {
      this.#add([...picker.files]);
      picker.value = "";
    });
    this.addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
    this.addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    for (const type of ["dragover", "dragleave", "drop"]) {
      this.addEventListener(type, () => this.classList.toggle("dropping", type === "dragover"));
    }
  }

  /** Appends every text to a form's body, and refuses if there is none. */
  addTo(body, part = this.dataset.part, name = this.dataset.label) {
    const files = [...this.#files, ...this.#typed()];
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
    this.#add(typed);
    this.#area.focus();
  }

  async #receive(event, transfer) {
    const text = transfer.getData("text/plain");
    // A word processor puts a picture of the selection on the clipboard, beside the text.
    const isPicture = (item) => text && item.type.startsWith("image/");
    const items = [...transfer.items].filter((item) => item.kind === "file" && !isPicture(item));
    if (!items.length && text.length <= LONGEST_TYPED) return;
    event.preventDefault();
    if (items.length) return this.#add(await filesOf(items));
    this.#add([this.#asFile(text)]);
    this.#pasted += 1;
  }

  #add(files) {
    if (files.length) this.#change([...this.#files, ...files], `Added ${counted(files.length, "text")}.`);
  }

  #change(files, message) {
    this.#files = files;
    fill(
      this.#listing,
      files.map((file) => this.#item(file)),
    );
    announce(message);
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #item(file) {
    const onclick = () => {
      this.#change(
        this.#files.filter((other) => other !== file),
        `Removed ${file.name}.`,
      );
      this.#chooser.focus();
    };
    const remove = button({ class: "quiet", "aria-label": `Remove ${file.name}`, onclick }, "Remove");
    return el("li", {}, isolated(file.name), el("small", {}, size(file.size)), remove);
  }
}

customElements.define("text-source", TextSource);

// A file that misses its target would otherwise replace the page, and all that was entered.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files") && event.target.type !== "file") event.preventDefault();
  });
}
