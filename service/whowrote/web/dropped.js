// The files of a drop, a paste or a choice, each with its path inside any folder.

import { button, el } from "./dom.js";

export const placed = (file) => ({ file, path: file.webkitRelativePath || file.name });

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const [reader, files] = [entry.createReader(), []];
  // A folder is listed in batches, and an empty one ends it.
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const child of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesUnder(child)));
  }
  return files;
}

/** Call it during the event: the browser empties `items` afterwards. */
export async function filesOf(items) {
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : placed(item.getAsFile());
  });
  return (await Promise.all(found)).flat();
}

/** A button that opens the browser's chooser of files, or of a folder with `webkitdirectory`. */
export function chooser(words, attributes, onChoose) {
  const picker = el("input", { type: "file", hidden: true, ...attributes });
  picker.addEventListener("change", () => {
    const found = [...picker.files].map(placed).filter(({ path }) => !path.includes("/."));
    picker.value = "";
    onChoose(found);
  });
  return [button({ onclick: () => picker.click() }, words), picker];
}

/** The files of each subfolder, below any folder that only wraps the rest. Those in none are under "". */
export function bySubfolder(found) {
  const folders = found.map(({ path }) => path.split("/").slice(0, -1));
  let depth = 0;
  while (folders[0]?.[depth] && folders.every((own) => own[depth] === folders[0][depth])) depth += 1;
  return Map.groupBy(found, (_, at) => folders[at][depth] ?? "");
}
