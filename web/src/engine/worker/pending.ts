import type { PyBuffer } from "pyodide/ffi";
import { joinInto, lengthOf, withBytes } from "./buffers";

/** Bytes that are on their way. Python asks whether they have come, and waits only if it has nothing else to do. */
export class Pending {
  isSettled = false;
  hasFailed = false;
  size = 0;
  private parts: Uint8Array[] = [];
  private readonly settling: Promise<void>;

  constructor(parts: Promise<Uint8Array[]>) {
    this.settling = parts.then(
      (arrived) => {
        [this.parts, this.isSettled] = [arrived, true];
        this.size = lengthOf(arrived);
      },
      () => {
        this.isSettled = this.hasFailed = true;
      },
    );
  }

  wait(): Promise<void> {
    return this.settling;
  }

  copyTo(target: PyBuffer): void {
    withBytes(target, (bytes) => joinInto(bytes, this.parts.splice(0)));
  }
}
