/** Call it during the click or key press, with a promise if the text takes time: Safari refuses a write that starts later. */
export async function copyText(text: string | Promise<string>): Promise<void> {
  if (!navigator.clipboard) throw new Error("The browser allows copying only on a page that is served over HTTPS.");
  if (typeof text === "string" || typeof ClipboardItem === "undefined")
    return navigator.clipboard.writeText(await text);
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  const writing = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  // If producing the text failed, throw that error. It is more informative than the clipboard's.
  await Promise.allSettled([blob, writing]);
  await text;
  await writing;
}
