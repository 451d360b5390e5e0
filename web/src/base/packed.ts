/** A file inside the single HTML file: an inert script element that holds base64, of gzip if its type says so. */
export const GZIP = "application/gzip";
export const PLAIN = "application/octet-stream";

/** Still in base64, with the element's type. */
export type Packed = Blob;

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const native = (Uint8Array as { fromBase64?(text: string): Uint8Array<ArrayBuffer> }).fromBase64;
  if (native) return native(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

export async function unpack(packed: Packed): Promise<Response> {
  const content = new Blob([fromBase64(await packed.text())]);
  return new Response(packed.type === GZIP ? content.stream().pipeThrough(new DecompressionStream("gzip")) : content);
}

export async function pack(content: Blob, type: string): Promise<Packed> {
  const stream = type === GZIP ? content.stream().pipeThrough(new CompressionStream("gzip")) : content.stream();
  const [bytes, reader] = [await new Response(stream).blob(), new FileReader()];
  await new Promise((resolve, reject) =>
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(bytes),
  );
  const url = reader.result as string;
  return new Blob([url.slice(url.indexOf(",") + 1)], { type });
}

/** tools/site/single_file.py writes the same markup. The name never comes from the user. */
export function asElement(name: string, packed: Packed): Blob {
  return new Blob([`<script type="${packed.type}" id="${encodeURI(name)}">`, packed, "</script>\n"]);
}

export function packedInPage(name: string): Packed {
  const element = document.getElementById(encodeURI(name));
  if (!(element instanceof HTMLScriptElement)) throw new Error(`This file is damaged: it lacks ${name}.`);
  return new Blob([element.text], { type: element.type });
}

export const toBase64 = async (blob: Blob): Promise<string> =>
  btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
