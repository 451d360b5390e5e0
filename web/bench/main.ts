/** The contestants of tools/bench. Each loads its library and starts its engine, and then times what a user waits for. */
const modules = import.meta.glob<{ run(steps: unknown[]): Promise<unknown> }>("./contestants/*.ts");

async function compete(name: string, steps: unknown[]): Promise<unknown> {
  const contestant = await modules[`./contestants/${name}.ts`]?.();
  return contestant?.run(steps);
}

Object.assign(window, { compete });
