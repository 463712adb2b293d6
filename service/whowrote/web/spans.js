// The service counts code points, and JavaScript counts UTF-16 units, of which an emoji takes two.

/** How many of the rising `values` are less than `value`. */
export function countBelow(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A function from the service's `[start, end, piece]` to a place in `texts`. */
export function locator(texts) {
  const widePoints = texts.map((text) =>
    Array.from(text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g), (pair, before) => pair.index - before),
  );
  return ([start, end, piece = 0]) => {
    const unit = (point) => point + countBelow(widePoints[piece], point);
    return { piece, start: unit(start), end: unit(end) };
  };
}

/** The nearest index at or after `at` that is not inside a character. */
export const wholeCharacter = (text, at) => at + /[\udc00-\udfff]/.test(text[at] ?? "");

/** Cuts `[start, end)` wherever a mark begins or ends. Each run has the marks that cover it. */
export function runs(start, end, marks) {
  const inside = marks.filter((mark) => mark.start < end && mark.end > start);
  const edges = inside.flatMap((mark) => [Math.max(mark.start, start), Math.min(mark.end, end)]);
  const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, at) => ({
    start: cuts[at],
    end: to,
    marks: inside.filter((mark) => mark.start < to && mark.end > cuts[at]),
  }));
}
