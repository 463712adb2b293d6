// Requests to the public API. Addresses are relative, so that the console works under any path.

import { askForKey, currentKey } from "./key.js";
import { Problem } from "./problems.js";

// Of a name that evidence gives to a text or a writer.
export const LONGEST_NAME = 1000;

// A header holds bytes, and the service reads a key's as UTF-8.
const bearer = (key) => ({ Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}` });

async function problemOf(response) {
  const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  const { detail, limit } = isProblem ? await response.json() : { detail: "" };
  return new Problem(response.status, detail, Number(response.headers.get("Retry-After")) || null, limit);
}

async function request(path, options, read) {
  try {
    for (;;) {
      const key = currentKey();
      const headers = { ...options.headers, ...(key && bearer(key)) };
      const response = await fetch(path, { ...options, cache: "no-store", headers });
      if (response.ok) return await read(response);
      const problem = await problemOf(response);
      const mayRetry = problem.status === 401 && (currentKey() !== key || (await askForKey()));
      if (!mayRetry) throw problem;
    }
  } catch (error) {
    throw error instanceof Problem || error.name === "AbortError" ? error : new Problem(0, "");
  }
}

const asJson = (response) => response.json();

export const get = (path) => request(path, {}, asJson);
export const post = (path, body, signal) => request(path, { method: "POST", body, signal }, asJson);
export const postForFile = (path, body) => request(path, { method: "POST", body }, (response) => response.blob());
export const put = (path, value) =>
  request(path, { method: "PUT", body: JSON.stringify(value), headers: { "Content-Type": "application/json" } }, asJson);
export const remove = (path) => request(path, { method: "DELETE" }, () => null);

export const modelPath = (reference) => `v1/models/${encodeURIComponent(reference)}`;
export const pinned = (model) => `${model.name}@${model.version}`;
export const modelLink = (view, reference) => `#/${view}?${new URLSearchParams({ model: reference })}`;

const cards = new Map();

/** A version never changes, so its card is fetched once. */
export function cardOf(model) {
  const reference = pinned(model);
  if (!cards.has(reference)) {
    cards.set(reference, get(modelPath(reference)));
    cards.get(reference).catch(() => cards.delete(reference));
  }
  return cards.get(reference);
}
