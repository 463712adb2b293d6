// Figures as a reader sees them.

const LOCALE = "en-GB";

export const fixed = (value, digits) =>
  value.toLocaleString(LOCALE, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    roundingMode: "halfEven",
  });

export const count = (value) => fixed(value, 0);
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const share = (value) => (value > 0.999 && value < 1 ? "over 99.9%" : `${fixed(100 * value, 1)}%`);
export const wholePercent = (value) => `${fixed(100 * value, 0)}%`;
export const signed = (value, digits = 3) => `${["−", "", "+"][Math.sign(value) + 1]}${fixed(Math.abs(value), digits)}`;
export const rounded = (value, digits) => value.toLocaleString(LOCALE, { maximumSignificantDigits: digits });
export const moment = (time) => new Date(time).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** Never rounds a doubt away. */
export function percent(probability) {
  if (probability > 0.99) return "over 99%";
  return probability < 0.01 ? "under 1%" : wholePercent(probability);
}

export function size(bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  return bytes < 1e6 ? `${rounded(bytes / 1e3, 3)} kB` : `${rounded(bytes / 1e6, 3)} MB`;
}
