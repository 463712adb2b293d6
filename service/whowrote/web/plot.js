// Line plots, drawn to the width that they are given. Lines differ in dashes and markers as well as in colour.

import { disclosure, el, fill, isolated, note, svg, table } from "./dom.js";
import { percent, wholePercent } from "./numbers.js";

const HEIGHT = 250;
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 22, 26, 44];
const MOST_MARKERS = 40;
const MARKERS = ["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z"];

export const SHARES = { ticks: [0, 0.25, 0.5, 0.75, 1], format: wholePercent };

const styleOf = (series, at) => (series.isGuide ? "guide" : `series-${at}`);
const marker = (at, x, y) => svg("path", { class: "marker", d: `M${x} ${y}${MARKERS[at]}` });

function draw({ title, x, y, series, rule }, width) {
  const scale = x.isLog ? Math.log : (value) => value;
  const [least, most] = (x.range ?? [x.ticks[0], x.ticks.at(-1)]).map(scale);
  const across = (value) => LEFT + ((scale(value) - least) / (most - least || 1)) * (width - LEFT - RIGHT);
  const down = (value) => HEIGHT - BOTTOM - value * (HEIGHT - TOP - BOTTOM);
  const words = (text, left, top, anchor) => svg("text", { x: left, y: top, "text-anchor": anchor }, text);

  function line(each, at) {
    // A point without a value breaks the line.
    const step = ([a, b], n) =>
      b === null ? "" : `${n && each.points[n - 1][1] !== null ? "L" : "M"}${across(a)} ${down(b)}`;
    const every = each.points.length > MOST_MARKERS ? Math.ceil(each.points.length / 12) : 1;
    const marked = each.isGuide ? [] : each.points.filter(([, b], n) => b !== null && n % every === 0);
    const path = svg("path", { class: "line", d: each.points.map(step).join("") });
    return svg(
      "g",
      { class: styleOf(each, at) },
      path,
      marked.map(([a, b]) => marker(at, across(a), down(b))),
    );
  }

  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": `${title}: ${y} by ${x.label}` },
    SHARES.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${LEFT} ${down(tick)}H${width - RIGHT}` }),
      words(SHARES.format(tick), LEFT - 8, down(tick) + 4, "end"),
    ]),
    x.ticks.map((tick) => words(x.format(tick), across(tick), HEIGHT - BOTTOM + 18, "middle")),
    words(x.label, (LEFT + width - RIGHT) / 2, HEIGHT - 6, "middle"),
    words(y, 2, 12, "start"),
    series.map(line),
    rule && svg("path", { class: "rule", d: `M${across(rule.at)} ${TOP}V${HEIGHT - BOTTOM}` }),
  );
}

function legend({ series, rule }) {
  const sample = (...shapes) => svg("svg", { viewBox: "0 0 36 12", "aria-hidden": "true" }, shapes);
  const entry = (each, at) => {
    const shapes = [svg("path", { class: "line", d: "M0 6H36" }), !each.isGuide && marker(at, 18, 6)];
    return el("li", {}, sample(svg("g", { class: styleOf(each, at) }, shapes)), isolated(each.name));
  };
  const ruled = rule && el("li", {}, sample(svg("path", { class: "rule", d: "M18 0V12" })), rule.name);
  return el("ul", { class: "legend" }, series.map(entry), ruled);
}

function figures({ title, x, series }) {
  const row = ([at], n) => [
    x.format(at),
    ...series.map(({ points }) => (points[n][1] === null ? "" : percent(points[n][1]))),
  ];
  return table(title, [x.label, ...series.map((each) => isolated(each.name))], series[0].points.map(row));
}

/** Up to four `series` and then a guide, each with a `name` and `points` of a shared x and a share. */
export function plot(spec) {
  const canvas = el("div", { class: "canvas" });
  new ResizeObserver(([{ contentRect: box }]) => box.width && fill(canvas, draw(spec, box.width))).observe(canvas);
  return el(
    "figure",
    {},
    el("figcaption", {}, spec.title),
    canvas,
    legend(spec),
    spec.about && note(spec.about),
    disclosure("The figures", () => figures(spec)),
  );
}
