// The files of a drop or a paste, with those inside any folder.

async function filesUnder(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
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
    return entry?.isDirectory ? filesUnder(entry) : item.getAsFile();
  });
  return (await Promise.all(found)).flat();
}
