/** DuckDB's C API, which DuckDB-Wasm exports but does not offer. A 64-bit argument is passed as two 32-bit ones. */
import { allocate, type Module } from "./memory";

type CFunction = (...args: number[]) => number;
type Name =
  | "bind_add_result_column"
  | "bind_get_parameter"
  | "bind_set_bind_data"
  | "bind_set_cardinality"
  | "bind_set_error"
  | "create_logical_type"
  | "create_selection_vector"
  | "create_table_function"
  | "data_chunk_from_arrow"
  | "data_chunk_get_vector"
  | "data_chunk_set_size"
  | "destroy_data_chunk"
  | "destroy_error_data"
  | "destroy_selection_vector"
  | "destroy_value"
  | "error_data_message"
  | "function_get_init_data"
  | "function_set_error"
  | "get_varchar"
  | "init_get_bind_data"
  | "init_get_column_count"
  | "init_get_column_index"
  | "init_set_error"
  | "init_set_init_data"
  | "register_table_function"
  | "schema_from_arrow"
  | "selection_vector_get_data_ptr"
  | "table_function_add_parameter"
  | "table_function_set_bind"
  | "table_function_set_function"
  | "table_function_set_init"
  | "table_function_set_name"
  | "table_function_supports_projection_pushdown"
  | "vector_get_column_type"
  | "vector_get_data"
  | "vector_reference_vector";

// The C API's connection lies this far into DuckDB-Wasm's own.
const CONNECTION_OFFSET = 8;
// `Vector::Dictionary`. The C API can slice a vector, but that hides the dictionary's size, by which DuckDB groups faster.
const DICTIONARY = "_ZN6duckdb6Vector10DictionaryERS0_yRKNS_15SelectionVectorEy";
const I32 = 0x7f;

export class CApi {
  /** The functions by name. An address that one returns may be negative, so use `>>> 0` before reading there. */
  readonly call: Record<`duckdb_${Name}`, CFunction>;
  readonly makeDictionary: CFunction;

  constructor(
    readonly module: Module,
    exports: WebAssembly.Exports,
    private readonly table: WebAssembly.Table,
  ) {
    this.call = exports as CApi["call"];
    this.makeDictionary = exports[DICTIONARY] as CFunction;
  }

  connection(webConnection: number): number {
    return webConnection + CONNECTION_OFFSET;
  }

  /** A pointer by which C calls `callback`. Only WebAssembly functions fit in the table, so a module re-exports it. */
  pointerTo(callback: (...args: number[]) => void): number {
    const count = callback.length;
    const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
    const types = [1, 4 + count, 1, 0x60, count, ...Array(count).fill(I32), 0];
    const [imports, exports] = [
      [2, 7, 1, 1, 0x65, 1, 0x66, 0, 0],
      [7, 5, 1, 1, 0x66, 0, 0],
    ];
    const module = new WebAssembly.Module(new Uint8Array([...header, ...types, ...imports, ...exports]));
    const slot = this.table.grow(1);
    this.table.set(slot, new WebAssembly.Instance(module, { e: { f: callback } }).exports.f);
    return slot;
  }

  withString(text: string, use: (address: number) => void): void {
    const bytes = new TextEncoder().encode(`${text}\0`);
    const address = allocate(this.module, bytes.length) >>> 0;
    this.module.HEAPU8.set(bytes, address);
    use(address);
    this.module._free(address);
  }

  readString(address: number): string {
    const bytes = this.module.HEAPU8.subarray(address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Calls a function that takes the address of a pointer, and returns what it leaves there. */
  byReference(pointer: number, use: (address: number) => void): number {
    const stack = this.module.stackSave();
    const address = this.module.stackAlloc(8) >>> 0;
    this.module.HEAPU32[address >>> 2] = pointer;
    use(address);
    this.module.stackRestore(stack);
    return this.module.HEAPU32[address >>> 2] as number;
  }

  /** Calls a function that returns an error or makes an object. */
  create(make: (result: number) => number): number {
    let error = 0;
    const made = this.byReference(0, (result) => {
      error = make(result);
    });
    if (!error) return made;
    const message = this.readString(this.call.duckdb_error_data_message(error));
    this.byReference(error, this.call.duckdb_destroy_error_data);
    throw new Error(message.startsWith("{") ? JSON.parse(message).exception_message : message);
  }
}
