/** A table function that reads Arrow batches from Python's heap, a vector at a time. Its first column is the row number. */
import { messageOf } from "../../base/errors";
import type { CApi } from "../patches/duckdb/cApi";
import { pythonHeap } from "../patches/pyodide/heap";
import { Arena, type ArrowField, SourceArray } from "./arrowCopy";

/** `ArrowScans` in lite/runtime/browser_scans.py. */
export interface ArrowSources {
  /** JSON of the number of rows and the columns' types. */
  describe(name: string): string;
  /** Starts a pass over the columns whose positions are given as JSON, and returns its number. */
  open(name: string, positions: string): number;
  /** The address of the next batch, which is valid until the next call. It is 0 at the end, and -1 after an error. */
  next(scan: number): number;
  close(scan: number): void;
}

const VECTOR_ROWS = 2048;
const [BIGINT, VARCHAR] = [5, 17];

/** A column's type, as Arrow and as DuckDB have it. */
interface ColumnType {
  field: ArrowField;
  converted: number;
  logical: number;
}

/** Has DuckDB convert Arrow arrays. The few types that are met are kept for ever. */
class Converter {
  private readonly types = new Map<string, ColumnType>();
  private readonly release: number;

  constructor(
    readonly api: CApi,
    private readonly connection: number,
  ) {
    this.release = api.pointerTo((_schema) => {});
  }

  typeOf(field: ArrowField): ColumnType {
    const key = JSON.stringify(field);
    const type = this.types.get(key) ?? this.newType(field);
    this.types.set(key, type);
    return type;
  }

  /** A chunk of one vector, which refers to the arena's memory. */
  chunkOf(converted: number, arena: Arena, array: number, rows: number): number {
    const batch = arena.array(rows, [0], [array]);
    return this.api.create((chunk) =>
      this.api.call.duckdb_data_chunk_from_arrow(this.connection, batch, converted, chunk),
    );
  }

  private newType(field: ArrowField): ColumnType {
    const { api } = this;
    const arena = new Arena(api);
    const empty = ({ children }: ArrowField): number => {
      const zeros = arena.array(0, []);
      return arena.array(0, [0, zeros, zeros], children.map(empty));
    };
    try {
      const schema = arena.schema({ format: "+s", name: "", children: [field] }, this.release);
      const converted = api.create((result) => api.call.duckdb_schema_from_arrow(this.connection, schema, result));
      const chunk = this.chunkOf(converted, arena, empty(field), 0);
      const logical = api.call.duckdb_vector_get_column_type(api.call.duckdb_data_chunk_get_vector(chunk, 0, 0));
      api.byReference(chunk, api.call.duckdb_destroy_data_chunk);
      return { field, converted, logical };
    } finally {
      arena.free();
    }
  }
}

/** One pass over some columns. A vector that it hands to DuckDB is valid until DuckDB asks for the next. */
class Scan {
  private readonly api: CApi;
  private readonly vectors: Arena;
  private readonly dictionaryTexts: Arena;
  /** The chunks with the current batch's dictionaries, by column. */
  private readonly dictionaries = new Map<number, number>();
  private batch = 0;
  private batchRows = 0;
  private position = 0;
  private rowNumber = 0;

  /** `columns` has undefined for the row number. */
  constructor(
    private readonly converter: Converter,
    private readonly sources: ArrowSources,
    private readonly id: number,
    private readonly columns: Array<ColumnType | undefined>,
  ) {
    this.api = converter.api;
    this.vectors = new Arena(this.api);
    this.dictionaryTexts = new Arena(this.api);
  }

  fill(output: number): void {
    const { call } = this.api;
    while (this.position === this.batchRows) if (!this.nextBatch()) return;
    const batch = new SourceArray(pythonHeap(), this.batch);
    const rows = Math.min(VECTOR_ROWS, this.batchRows - this.position);
    this.vectors.reset();
    let child = 0;
    for (const [column, type] of this.columns.entries()) {
      const vector = call.duckdb_data_chunk_get_vector(output, column, 0);
      if (type) this.fillColumn(vector, column, type, batch.child(child++), rows);
      else this.fillRowNumbers(vector, rows);
    }
    call.duckdb_data_chunk_set_size(output, rows, 0);
    this.position += rows;
    this.rowNumber += rows;
  }

  close(): void {
    this.dropDictionaries();
    this.vectors.free();
    this.dictionaryTexts.free();
    this.sources.close(this.id);
  }

  private nextBatch(): boolean {
    this.dropDictionaries();
    this.batch = this.sources.next(this.id);
    if (this.batch < 0) throw new Error("The source failed.");
    this.position = 0;
    this.batchRows = this.batch && new SourceArray(pythonHeap(), this.batch).length;
    return this.batch !== 0;
  }

  private fillRowNumbers(vector: number, rows: number): void {
    const at = this.api.call.duckdb_vector_get_data(vector) >>> 2;
    const [words, first] = [this.api.module.HEAPU32, this.rowNumber];
    let [low, high] = [first | 0, (first / 2 ** 32) | 0];
    for (let row = 0; row < rows; row++) {
      words[at + 2 * row] = low;
      words[at + 2 * row + 1] = high;
      low = (low + 1) | 0;
      if (low === 0) high++;
    }
  }

  private fillColumn(vector: number, column: number, type: ColumnType, array: SourceArray, rows: number): void {
    const texts = array.dictionary;
    if (texts) this.fillKeys(vector, array, this.dictionaryOf(column, type, texts), texts.length, rows);
    else this.fillValues(vector, array, type, rows);
  }

  private fillValues(vector: number, array: SourceArray, { field, converted }: ColumnType, rows: number): void {
    const { api, vectors } = this;
    const chunk = this.converter.chunkOf(converted, vectors, vectors.copy(field, array, this.position, rows), rows);
    api.call.duckdb_vector_reference_vector(vector, api.call.duckdb_data_chunk_get_vector(chunk, 0, 0));
    api.byReference(chunk, api.call.duckdb_destroy_data_chunk);
  }

  private dictionaryOf(column: number, { converted }: ColumnType, texts: SourceArray): number {
    const arena = this.dictionaryTexts;
    const chunk =
      this.dictionaries.get(column) ??
      this.converter.chunkOf(converted, arena, arena.copyDictionary(texts), texts.length + 1);
    this.dictionaries.set(column, chunk);
    return this.api.call.duckdb_data_chunk_get_vector(chunk, 0, 0);
  }

  private fillKeys(vector: number, keys: SourceArray, dictionary: number, nullKey: number, rows: number): void {
    const { api } = this;
    const first = keys.offset + this.position;
    const selection = api.call.duckdb_create_selection_vector(VECTOR_ROWS, 0);
    const at = api.call.duckdb_selection_vector_get_data_ptr(selection) >>> 2;
    const words = api.module.HEAPU32;
    words.set(new Uint32Array(keys.heap, keys.buffer(1) + 4 * first, rows), at);
    if (keys.hasNulls) {
      const validity = new Uint8Array(keys.heap, keys.buffer(0));
      for (let row = first; row < first + rows; row++)
        if (!((validity[row >>> 3] as number) & (1 << (row & 7)))) words[at + row - first] = nullKey;
    }
    api.makeDictionary(vector, dictionary, nullKey + 1, 0, selection, rows, 0);
    api.call.duckdb_destroy_selection_vector(selection);
  }

  private dropDictionaries(): void {
    for (const chunk of this.dictionaries.values())
      this.api.byReference(chunk, this.api.call.duckdb_destroy_data_chunk);
    this.dictionaries.clear();
    this.dictionaryTexts.reset();
  }
}

export function registerArrowScan(
  api: CApi,
  connection: number,
  name: string,
  sources: ArrowSources,
  onFatal: (error: unknown) => void,
): void {
  const { call } = api;
  const converter = new Converter(api, connection);
  const scans = new Map<number, Scan>();
  const bigint = call.duckdb_create_logical_type(BIGINT);
  const describe = (source: string): [height: number, fields: ArrowField[]] => JSON.parse(sources.describe(source));
  const freeName = api.pointerTo((address) => api.module._free(address));
  const closeScan = api.pointerTo((id) => {
    scans.get(id)?.close();
    scans.delete(id);
  });

  /** An exception must not unwind DuckDB's frames, so it is handed over as a message. */
  const reporting = (setError: (info: number, message: number) => void, info: number, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) onFatal(error);
      api.withString(messageOf(error), (message) => setError(info, message));
    }
  };

  const bind = (info: number): void => {
    const parameter = call.duckdb_bind_get_parameter(info, 0, 0);
    const source = call.duckdb_get_varchar(parameter);
    api.byReference(parameter, call.duckdb_destroy_value);
    call.duckdb_bind_set_bind_data(info, source, freeName);
    const [height, fields] = describe(api.readString(source));
    [bigint, ...fields.map((field) => converter.typeOf(field).logical)].forEach((type, index) => {
      api.withString(`v${index}`, (column) => call.duckdb_bind_add_result_column(info, column, type));
    });
    // Not marked as exact, since DuckDB would then rely on it.
    call.duckdb_bind_set_cardinality(info, height >>> 0, Math.floor(height / 2 ** 32), 0);
  };

  const init = (info: number): void => {
    const source = api.readString(call.duckdb_init_get_bind_data(info));
    const [, fields] = describe(source);
    const length = call.duckdb_init_get_column_count(info);
    const positions = Array.from({ length }, (_, column) => call.duckdb_init_get_column_index(info, column, 0) - 1);
    const types = positions.map((position) => fields[position]).map((field) => field && converter.typeOf(field));
    const id = sources.open(source, JSON.stringify(positions.filter((position) => position >= 0)));
    scans.set(id, new Scan(converter, sources, id, types));
    call.duckdb_init_set_init_data(info, id, closeScan);
  };

  const fill = (info: number, output: number): void =>
    (scans.get(call.duckdb_function_get_init_data(info)) as Scan).fill(output);

  const scan = call.duckdb_create_table_function();
  api.withString(name, (address) => call.duckdb_table_function_set_name(scan, address));
  call.duckdb_table_function_add_parameter(scan, call.duckdb_create_logical_type(VARCHAR));
  call.duckdb_table_function_supports_projection_pushdown(scan, 1);
  call.duckdb_table_function_set_bind(
    scan,
    api.pointerTo((info) => reporting(call.duckdb_bind_set_error, info, () => bind(info))),
  );
  call.duckdb_table_function_set_init(
    scan,
    api.pointerTo((info) => reporting(call.duckdb_init_set_error, info, () => init(info))),
  );
  call.duckdb_table_function_set_function(
    scan,
    api.pointerTo((info, output) => reporting(call.duckdb_function_set_error, info, () => fill(info, output))),
  );
  if (call.duckdb_register_table_function(connection, scan)) throw new Error(`DuckDB refused the function ${name}.`);
}
