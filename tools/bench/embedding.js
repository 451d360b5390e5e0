/** The host's side of embedding.py. Each step is timed from the host's call until its answer. */
globalThis.measure = async ({ form, summing, echoing }) => {
  const { embed } = await import("/lite/embed.js");
  const lite = await embed(document.getElementById("lite"), { flow: summing, headless: true });
  const [file] = document.querySelector("input").files;
  const read = { rows: async () => JSON.parse(await file.text()), csv: () => file.text() }[form];
  const data = await (read ? read() : file.arrayBuffer());
  const seconds = {};
  async function timed(step, work) {
    const started = performance.now();
    const value = await work();
    seconds[step] = (performance.now() - started) / 1000;
    return value;
  }
  await timed("send", () => lite.setInput("orders", data));
  const summed = await timed("read", () => lite.run());
  await lite.loadFlow(echoing);
  const { outputs } = await timed("arrow", () => lite.run());
  const rows = await timed("rows", () => outputs.result.toRows());
  return { seconds, sums: summed.outputs.result.toRows()[0], height: rows.length, last: rows.at(-1) };
};
