// A model's tree, as branches that open.

import { get, modelPath } from "./api.js";
import { disclosure, el, fill, isolated, note } from "./dom.js";
import { count, rounded, share, signed, wholePercent } from "./numbers.js";
import { problemAlert } from "./problems.js";
import { NONE_OF_THEM, featureName } from "./wording.js";

const MOST_NODES = 10_000;
const LEVELS_OPEN = 3;
const LABELS_SHOWN = 3;
const ADDITIVE =
  "A segment of text follows every branch whose condition it meets, and each adds to the labels' scores. The three " +
  "largest additions are shown.";
const VOTING =
  "A segment of text follows the one branch whose condition it meets, down to a leaf. The figures are the commonest " +
  "labels' shares of the training text there, smoothed.";

function conditionWords(condition) {
  if (!condition) return "Start";
  const amount = `${condition.is_above ? "more than" : "at most"} ${rounded(condition.threshold, 3)}`;
  const rate =
    condition.threshold === 0 ? (condition.is_above ? "occurs" : "does not occur") : `${amount} times in 100 words`;
  return [el("code", {}, isolated(featureName(condition))), ` ${condition.is_rate ? rate : `is ${amount}`}`];
}

function valueWords(node, tree) {
  const strength = (value) => (tree.is_additive ? Math.abs(value) : value);
  const labelled = node.values.map((value, at) => [tree.labels[at] ?? NONE_OF_THEM, value]);
  const strongest = labelled
    .filter(([, value]) => strength(value) >= 0.005)
    .sort((a, b) => strength(b[1]) - strength(a[1]));
  const shown = strongest.slice(0, LABELS_SHOWN).sort((a, b) => b[1] - a[1]);
  const values = shown.map(([label, value]) => [
    isolated(label),
    `: ${tree.is_additive ? signed(value, 2) : wholePercent(value)} · `,
  ]);
  return el("small", {}, values, `${share(node.share)} of training`);
}

function branches(tree) {
  const children = Map.groupBy(tree.nodes.keys(), (at) => tree.nodes[at].parent);
  const branch = (at, depth) => {
    const words = [conditionWords(tree.nodes[at].condition), " ", valueWords(tree.nodes[at], tree)];
    if (!children.has(at)) return el("li", {}, el("div", { class: "leaf" }, words));
    const under = () =>
      el(
        "ul",
        {},
        children.get(at).map((child) => branch(child, depth + 1)),
      );
    return el("li", {}, disclosure(words, under, depth < (tree.is_additive ? 1 : LEVELS_OPEN)));
  };
  return [
    note(tree.is_additive ? ADDITIVE : VOTING),
    el(
      "div",
      { class: "tree scrolls", tabindex: 0, role: "group", "aria-label": "The tree" },
      el("ul", {}, branch(0, 0)),
    ),
    !tree.is_complete &&
      note(`Only the first ${count(tree.nodes.length)} nodes are shown, so some branches end early.`),
  ];
}

export function treeOf(reference) {
  const [chooser, shown] = [el("div", { class: "fields" }), el("div")];
  let wanted;

  function offerChoice(trees) {
    const options = Array.from({ length: trees }, (_, at) => el("option", { value: at }, `Tree ${at + 1} of ${trees}`));
    const select = el("select", { onchange: () => show(select.value) }, options);
    fill(
      chooser,
      el("label", {}, "Tree of the forest", select, el("small", {}, "The answer is the mean of them all.")),
    );
  }

  async function show(index) {
    wanted = index;
    try {
      const tree = await get(`${modelPath(reference)}/tree?index=${index}&max_nodes=${MOST_NODES}`);
      if (tree.trees > 1 && !chooser.hasChildNodes()) offerChoice(tree.trees);
      if (wanted === index) fill(shown, branches(tree));
    } catch (error) {
      fill(shown, problemAlert(error));
    }
  }

  show(0);
  return [chooser, shown];
}
