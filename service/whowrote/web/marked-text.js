// A text with its marks, shown a page at a time so that a novel costs no more than a letter.

import { button, el, fill, isolated } from "./dom.js";
import { count } from "./numbers.js";
import { locator, runs, wholeCharacter } from "./spans.js";

const PAGE = 8000;
const CONTEXT = 30;
const LONGEST_QUOTED = 300;

function pagesOf(text, piece) {
  const pages = [];
  for (let start = 0; start < text.length || !pages.length; start = pages.at(-1).end) {
    const ahead = text.slice(start + PAGE, start + PAGE + 500);
    const gap = ahead.includes("\n") ? ahead.indexOf("\n") : ahead.indexOf(" ");
    pages.push({ piece, start, end: Math.min(wholeCharacter(text, start + PAGE + gap + 1), text.length) });
  }
  return pages;
}

export class MarkedText {
  #texts;
  #files;
  #pages;
  #marks;
  #page = 0;
  #chosen = null;
  #onPick;
  #sheet = el("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "The marked text", dir: "auto" });
  #position = el("span", { role: "status" });
  #previous = button({ onclick: () => this.#turnTo(this.#page - 1) }, "Previous page");
  #next = button({ onclick: () => this.#turnTo(this.#page + 1) }, "Next page");

  /** Each item has a `kind`, a `title` and `spans`. `read` is an answer's `text`, or its `texts` and `files`. */
  constructor(read, items, onPick) {
    this.#texts = read.texts ?? [read.text];
    this.#files = read.files;
    this.#pages = this.#texts.flatMap(pagesOf);
    this.#onPick = onPick;
    const locate = locator(this.#texts);
    this.#marks = items.flatMap((item) => item.spans.map((span) => ({ ...locate(span), item })));
    const pager = el("div", { class: "pager" }, this.#previous, this.#position, this.#next);
    this.element = el("div", { class: "marked-text" }, this.#sheet, this.#pages.length > 1 && pager);
    this.#draw();
  }

  placesOf(item) {
    return this.#marks.filter((mark) => mark.item === item);
  }

  /** The words before a place, at it and after it. */
  context({ piece, start, end }) {
    const text = this.#texts[piece];
    const cut = (from, to) =>
      text.slice(wholeCharacter(text, Math.max(from, 0)), wholeCharacter(text, to)).replace(/\s+/g, " ");
    const [before, after] = [cut(start - CONTEXT, start), cut(end, end + CONTEXT)];
    return [
      start > CONTEXT ? `…${before.replace(/^\S* (?=.)/, "")}` : before,
      end - start > LONGEST_QUOTED ? `${cut(start, start + LONGEST_QUOTED)}…` : cut(start, end),
      end + CONTEXT < text.length ? `${after.replace(/(?<=.) \S*$/, "")}…` : after,
    ];
  }

  /** Marks this item alone, or every item again for null, and turns to one of its places. */
  choose(item, place = this.placesOf(item)[0]) {
    this.#chosen = item;
    if (place) this.#page = this.#pages.findIndex((page) => page.piece === place.piece && place.start < page.end);
    this.#draw(place);
    const current = this.#sheet.querySelector(".current");
    if (current) this.#sheet.scrollTop = current.offsetTop - this.#sheet.clientHeight / 3;
  }

  reveal() {
    this.#sheet.scrollIntoView({ block: "nearest" });
  }

  #turnTo(page) {
    if (!this.#pages[page]) return;
    this.#page = page;
    this.#draw();
    this.#sheet.scrollTop = 0;
  }

  #draw(place = null) {
    const { piece, start, end } = this.#pages[this.#page];
    const isShown = ({ item }) => (this.#chosen ? item === this.#chosen : !item.onlyIfChosen);
    const marks = this.#marks.filter((mark) => mark.piece === piece && isShown(mark));
    fill(
      this.#sheet,
      runs(start, end, marks).map((run) => this.#run(run, this.#texts[piece], place)),
    );
    const file = this.#files && [": ", isolated(this.#files[piece])];
    fill(this.#position, `Page ${count(this.#page + 1)} of ${count(this.#pages.length)}`, file);
    this.#previous.ariaDisabled = String(this.#page === 0);
    this.#next.ariaDisabled = String(this.#page === this.#pages.length - 1);
  }

  #run({ start, end, marks }, text, place) {
    if (!marks.length) return text.slice(start, end);
    const items = [...new Set(marks.map((mark) => mark.item))];
    const classes = new Set([...items.map((item) => item.kind), marks.includes(place) ? "current" : ""]);
    const title = items.map((item) => item.title).join("\n");
    const onclick = () => this.#onPick(items[0], marks[0]);
    return el("mark", { class: [...classes].join(" ").trim(), title, onclick }, text.slice(start, end));
  }
}
