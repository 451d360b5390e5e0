export interface Timed {
  seconds: number;
  rows: unknown[][];
}

// A user takes a moment to choose a file, or to look at a result. Every contestant gets it.
const LOOKING_MS = 1000;

export const chosenFiles = () => [...(document.querySelector("input")?.files ?? [])];

export function chosenFile(start = "orders"): File {
  const file = chosenFiles().find(({ name }) => name.startsWith(start));
  if (!file) throw new Error(`No file of ${start} was chosen.`);
  return file;
}

/** Times `work` for each step in turn. */
export async function timeEach<Step>(steps: Step[], work: (step: Step, index: number) => Promise<object[]>) {
  const results: Timed[] = [];
  for (const [index, step] of steps.entries()) {
    await new Promise((resolve) => setTimeout(resolve, LOOKING_MS));
    const started = performance.now();
    const rows = await work(step, index);
    results.push({
      seconds: (performance.now() - started) / 1000,
      rows: rows.map((row) => Object.values(row).map((value) => (typeof value === "bigint" ? Number(value) : value))),
    });
  }
  return results;
}
