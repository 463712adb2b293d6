// Several texts taken as one writer's.

import { post } from "../api.js";
import { isolated, notice } from "../dom.js";
import { count } from "../numbers.js";
import { missingInput } from "../problems.js";

const MOST_NAMED = 5;

export function pooledNotice({ files }) {
  if (!(files?.length > 1)) return null;
  const named = files.slice(0, MOST_NAMED).map((name, at) => [at ? ", " : "", isolated(name)]);
  const more = files.length > MOST_NAMED && ` and ${count(files.length - MOST_NAMED)} more`;
  return notice(`${count(files.length)} texts pooled as one writer's: `, named, more, ".");
}

/** Each file is read alone, so that names need not differ and a file of several writers is noticed. */
export async function pooledTexts(files, signal) {
  const [texts, removed, skipped] = [[], [], []];
  for (const file of files) {
    const body = new FormData();
    body.set("file", file);
    const { writers, unattributed, reading } = await post("v1/corpus", body, signal);
    if (Object.keys(writers).length > 1) {
      throw missingInput(`${file.name} has several writers. Add it to the case, and choose one of them.`);
    }
    texts.push(unattributed, Object.values(writers));
    removed.push(...Object.keys(reading.removed).map((what) => `${file.name}: ${what}`));
    skipped.push(...reading.skipped.map(({ name, reason }) => `${name}: ${reason}`));
  }
  return { texts: texts.flat(2), removed, skipped };
}
