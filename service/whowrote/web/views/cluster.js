// The case's texts as a tree, a map and a network.

import { answerHeading } from "../answer.js";
import { post } from "../api.js";
import { jsonBody, onAsk } from "../asking.js";
import { wholeCase } from "../case/choice.js";
import { button, disclosure, el, isolated, note, notice, table } from "../dom.js";
import { download } from "../download.js";
import { count, fixed } from "../numbers.js";
import { labelOf, missingInput } from "../problems.js";

// What a consensus may range over, with the field that holds the range's end.
const RANGES = { most_frequent: { upTo: "#consensus-to", steps: 10 }, culling: { upTo: "#culling-to", steps: 6 } };
const PLOTS = {
  tree: ["Tree", "Texts that join early are alike. In a consensus, a branch's number is its support among the trees."],
  pca: ["Principal components", "The two directions in which the texts' word frequencies differ most."],
  loadings: ["Loadings", "The words that pull a text in each of those directions."],
  mds: ["Multidimensional scaling", "A map that keeps the distances between the texts as well as two dimensions can."],
  network: ["Network", "Each text is joined to its nearest neighbours."],
};
const FILES = {
  "tree.nwk": "The tree (Newick)",
  "frequencies.csv": "Frequencies (CSV)",
  "distances.csv": "Distances (CSV)",
  "edges.csv": "Network edges (CSV)",
};

function optionsOf(form) {
  const valueOf = (field) => ({ checkbox: field.checked, number: field.valueAsNumber })[field.type] ?? field.value;
  const filled = [...form.elements].filter((field) => field.name && field.value !== "");
  const options = Object.fromEntries(filled.map((field) => [field.name, valueOf(field)]));
  for (const [name, { upTo, steps }] of Object.entries(RANGES)) {
    const [from, last] = [options[name] ?? 0, form.querySelector(upTo)];
    const to = last.valueAsNumber;
    if (Number.isNaN(to)) continue;
    if (to <= from) throw missingInput(`“${labelOf(last)}” must be more than “${labelOf(form.elements[name])}”.`);
    const step = (_, at) => Math.round(from + ((to - from) * at) / (steps - 1));
    options[name] = [...new Set(Array.from({ length: steps }, step))];
  }
  return options;
}

/** Files from different places may have one name, and the service needs each id once. */
function documentsOf(writers) {
  const taken = new Set();
  return writers.flatMap(({ name, texts, isQuestioned }) =>
    texts.map(({ id: path, text }) => {
      const stem = path.replace(/\.\w+$/, "");
      let id = stem;
      for (let number = 2; taken.has(id); number += 1) id = `${stem} (${number})`;
      taken.add(id);
      return { id, text, author: isQuestioned && texts.length === 1 ? null : name };
    }),
  );
}

function figure([name, [title, meaning]], drawing) {
  const src = URL.createObjectURL(new Blob([drawing], { type: "image/svg+xml" }));
  const image = el("img", { src, alt: title, onload: () => URL.revokeObjectURL(src) });
  const save = button({ onclick: () => download(`whowrote-${name}.svg`, drawing) }, `Download ${name}.svg`);
  return el(
    "section",
    { class: "panel drawing" },
    el("div", { class: "heading" }, el("h3", {}, title), save),
    note(meaning),
    el("div", { class: "scrolls", role: "group", "aria-label": title, tabindex: 0 }, image),
  );
}

function neighbours({ documents }) {
  const row = (each) => [
    ...[each.id, each.author ?? "", each.nearest].map(isolated),
    fixed(each.nearest_distance, 3),
    count(each.words),
  ];
  return table("Nearest neighbours", ["Text", "Writer", "Nearest", "Distance", "Words"], documents.map(row), 3);
}

function clusters({ found }) {
  const saver = ([name, words]) => button({ onclick: () => download(`whowrote-${name}`, found.files[name]) }, words);
  return [
    answerHeading("Clusters", note(found.title)),
    found.warnings.map((warning) => notice(warning)),
    el("p", { class: "meaning" }, "Texts also cluster by genre, subject and period, so a branch names no writer."),
    el("div", { class: "actions" }, "Download:", Object.entries(FILES).map(saver)),
    disclosure("Each text's nearest neighbour", () => neighbours(found)),
    Object.entries(PLOTS).map((plot) => figure(plot, found.plots[plot[0]])),
  ];
}

export function clusterView(view) {
  const form = view.querySelector("form");
  const writers = wholeCase(form);
  async function ask(signal) {
    const body = jsonBody({ ...optionsOf(form), documents: documentsOf(writers()), files: true });
    return { found: await post("v1/cluster", body, signal) };
  }
  onAsk(form, "Measuring the distances…", ask, clusters);
}
