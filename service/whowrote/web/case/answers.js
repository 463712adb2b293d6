// A page's last answer in a saved case. It is plain data, but for `body`, the request, which a report needs again.

const dataUrl = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    Object.assign(reader, { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });

async function packedPart([name, value]) {
  if (!(value instanceof File)) return { name, value };
  return { name, file: value.name, base64: (await dataUrl(value)).split(",").at(-1) };
}

export const packed = async ({ body, ...rest }) => ({
  ...rest,
  body: await Promise.all([...(body ?? [])].map(packedPart)),
});

export function unpacked({ body: parts, ...rest }) {
  const body = new FormData();
  const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  for (const { name, value, file, base64 } of parts) body.append(name, value ?? new File([bytes(base64)], file));
  return { ...rest, body };
}
