/** Copies rows of an array from Python's heap to DuckDB's. Both sides are in the Arrow C data interface, for wasm32. */
import type { CApi } from "../patches/duckdb/cApi";
import { allocate } from "../patches/duckdb/memory";

/** A type, as lite/runtime/browser_scans.py describes it. `width` is the bytes of a value, if that is fixed. */
export interface ArrowField {
  format: string;
  name: string;
  width: number;
  children: ArrowField[];
}

// The positions of the fields of ArrowArray and ArrowSchema, in 32-bit words.
const ARRAY = { length: 0, nulls: 2, offset: 4, nBuffers: 6, nChildren: 8, buffers: 10, children: 11, dictionary: 12 };
const SCHEMA = { format: 0, name: 1, nChildren: 6, children: 8, release: 10 };
const [ARRAY_WORDS, SCHEMA_WORDS] = [16, 12];
const BLOCK_BYTES = 1 << 18;
// DuckDB may read a little past the end of a bitmap.
const PADDING = 16;

/** An ArrowArray in Python's heap. It is valid until Python runs again. */
export class SourceArray {
  private readonly words: Uint32Array;

  constructor(
    readonly heap: ArrayBufferLike,
    address: number,
  ) {
    this.words = new Uint32Array(heap, address, ARRAY_WORDS);
  }

  get length(): number {
    return this.word(ARRAY.length);
  }

  get offset(): number {
    return this.word(ARRAY.offset);
  }

  get hasNulls(): boolean {
    return this.word(ARRAY.nulls) !== 0 && this.buffer(0) !== 0;
  }

  get dictionary(): SourceArray | undefined {
    const address = this.word(ARRAY.dictionary);
    return address ? new SourceArray(this.heap, address) : undefined;
  }

  buffer(index: number): number {
    return this.pointer(ARRAY.buffers, index);
  }

  child(index: number): SourceArray {
    return new SourceArray(this.heap, this.pointer(ARRAY.children, index));
  }

  private word(index: number): number {
    return this.words[index] as number;
  }

  private pointer(list: number, index: number): number {
    return new Uint32Array(this.heap, this.word(list) + 4 * index, 1)[0] as number;
  }
}

/** Memory in DuckDB's heap that is used again for each copy, so that it stays in the processor's cache. */
export class Arena {
  private blocks: number[] = [];
  private next = 0;
  private end = 0;
  private capacity = 0;

  constructor(private readonly api: CApi) {}

  /** Makes room for the next copies, in one block that would have held the last ones. */
  reset(): void {
    const { capacity } = this;
    if (this.blocks.length > 1) {
      this.free();
      this.grow(capacity);
    }
    this.next = this.blocks[0] ?? 0;
  }

  free(): void {
    for (const block of this.blocks.splice(0)) this.api.module._free(block);
    this.next = this.end = this.capacity = 0;
  }

  /** Copies `count` rows from `start` on. The copy has no offset, at any depth. */
  copy(field: ArrowField, array: SourceArray, start: number, count: number): number {
    const first = array.offset + start;
    const validity = array.hasNulls ? this.bits(array, 0, first, count) : 0;
    const { format, width, children } = field;
    if (width) return this.array(count, [validity, this.bytes(array, 1, first * width, count * width)]);
    if (format === "b") return this.array(count, [validity, this.bits(array, 1, first, count)]);
    const copyChildren = (from: number, length: number) =>
      children.map((child, index) => this.copy(child, array.child(index), from, length));
    if (format === "+s") return this.array(count, [validity], copyChildren(first, count));
    const [offsets, from, length] = this.offsets(array, first, count);
    if (children.length > 0) return this.array(count, [validity, offsets], copyChildren(from, length));
    return this.array(count, [validity, offsets, this.bytes(array, 2, from, length)]);
  }

  /** Copies a dictionary's texts, and adds a null for the keys that are null. */
  copyDictionary(texts: SourceArray): number {
    const { offset, length: count } = texts;
    const validity = texts.hasNulls ? this.bits(texts, 0, offset, count) : this.take((count >>> 3) + 1);
    const [offsets, from, length] = this.offsets(texts, offset, count);
    const { HEAPU8, HEAPU32 } = this.api.module;
    const last = validity + (count >>> 3);
    if (!texts.hasNulls) HEAPU8.fill(255, validity, last + 1);
    HEAPU8[last] = (HEAPU8[last] as number) & ~(1 << (count & 7));
    HEAPU32[(offsets >>> 2) + count + 1] = length;
    return this.array(count + 1, [validity, offsets, this.bytes(texts, 2, from, length)]);
  }

  array(length: number, buffers: number[], children: number[] = []): number {
    const address = this.take(4 * (ARRAY_WORDS + buffers.length + children.length));
    const [words, at, lists] = [this.api.module.HEAPU32, address >>> 2, address + 4 * ARRAY_WORDS];
    words.fill(0, at, at + ARRAY_WORDS);
    words[at + ARRAY.length] = length;
    // A count of -1 says that the nulls are not counted.
    if (buffers[0]) words.fill(-1, at + ARRAY.nulls, at + ARRAY.offset);
    words[at + ARRAY.nBuffers] = buffers.length;
    words[at + ARRAY.nChildren] = children.length;
    words[at + ARRAY.buffers] = lists;
    words[at + ARRAY.children] = lists + 4 * buffers.length;
    words.set(buffers, lists >>> 2);
    words.set(children, (lists >>> 2) + buffers.length);
    return address;
  }

  /** An ArrowSchema. DuckDB takes one without a `release` function for released. */
  schema({ format, name, children }: Omit<ArrowField, "width">, release: number): number {
    const words = Array<number>(SCHEMA_WORDS).fill(0);
    words[SCHEMA.format] = this.put(new TextEncoder().encode(`${format}\0`));
    words[SCHEMA.name] = this.put(new TextEncoder().encode(`${name}\0`));
    words[SCHEMA.nChildren] = children.length;
    words[SCHEMA.children] = this.putWords(children.map((child) => this.schema(child, release)));
    words[SCHEMA.release] = release;
    return this.putWords(words);
  }

  private bytes(array: SourceArray, buffer: number, start: number, count: number): number {
    return this.put(new Uint8Array(array.heap, array.buffer(buffer) + start, count));
  }

  private bits(array: SourceArray, buffer: number, start: number, count: number): number {
    const [shift, size] = [start & 7, ((start & 7) + count + 7) >>> 3];
    const address = this.bytes(array, buffer, start >>> 3, size);
    const heap = this.api.module.HEAPU8;
    for (let at = address; shift && at < address + size; at++)
      heap[at] = ((heap[at] as number) | ((heap[at + 1] as number) << 8)) >>> shift;
    return address;
  }

  /** Returns the copy, and the start and length of the values that the rows cover. */
  private offsets(array: SourceArray, start: number, count: number): [number, number, number] {
    const address = this.take(4 * (count + 1));
    const copy = new Int32Array(this.api.module.HEAPU8.buffer, address, count + 1);
    const offsets = count ? new Int32Array(array.heap, array.buffer(1) + 4 * start, count + 1) : new Int32Array(1);
    const first = offsets[0] as number;
    for (let row = 0; row <= count; row++) copy[row] = (offsets[row] as number) - first;
    return [address, first, copy[count] as number];
  }

  private putWords(words: number[]): number {
    return this.put(new Uint8Array(new Uint32Array(words).buffer));
  }

  private put(bytes: Uint8Array): number {
    const address = this.take(bytes.length);
    this.api.module.HEAPU8.set(bytes, address);
    return address;
  }

  private take(bytes: number): number {
    const size = Math.ceil(bytes / PADDING + 1) * PADDING;
    if (this.next + size > this.end) this.grow(Math.max(size, BLOCK_BYTES));
    this.next += size;
    return this.next - size;
  }

  private grow(bytes: number): void {
    this.next = allocate(this.api.module, bytes) >>> 0;
    this.end = this.next + bytes;
    this.blocks.push(this.next);
    this.capacity += bytes;
  }
}
