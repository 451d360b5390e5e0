/** The wheels that a deployer has added. They are installed together, when a code node first imports one of them. */
import type { PyodideAPI } from "pyodide";
import type { Assets } from "./assets";
import { report } from "./progress";

export class ExtraWheels {
  areNeeded = false;
  private modules: Record<string, string[]> | undefined;
  private failure: Error | undefined;

  constructor(
    private readonly assets: Assets,
    private readonly pyodide: PyodideAPI,
  ) {}

  /** Whether one of the wheels has this module. If so, they are marked for installation. */
  provides(module: string): boolean {
    this.modules ??= JSON.parse(new TextDecoder().decode(this.assets.loadNow("wheels/index.json")));
    if (!Object.values(this.modules ?? {}).some((names) => names.includes(module))) return false;
    if (this.failure) throw this.failure;
    this.areNeeded = true;
    return true;
  }

  async install(): Promise<void> {
    report("Installing packages");
    this.areNeeded = false;
    try {
      const paths = Object.keys(this.modules ?? {}).map((name) => {
        this.pyodide.FS.writeFile(`/tmp/${name}`, this.assets.loadNow(`wheels/${name}`));
        return `emfs:/tmp/${name}`;
      });
      // Without their dependencies, so that micropip contacts no package index.
      await this.pyodide.pyimport("micropip").install.callKwargs(this.pyodide.toPy(paths), { deps: false });
      this.modules = {};
    } catch (error) {
      this.failure = new Error(String(error).trim().split("\n").at(-1));
    }
  }
}
