import assert from "node:assert/strict";
import { test } from "node:test";
import { copiedCells, withBlock, withNamedBlock } from "../src/drawers/cells";

test("copied cells are unquoted only where a spreadsheet would have quoted them", () => {
  assert.deepEqual(copiedCells('a\t"two\r\nlines"\r\n"plain"\t"say ""hi"""\r\n'), [
    ["a", "two\nlines"],
    ['"plain"', 'say "hi"'],
  ]);
});

test("a pasted block grows the sheet, and only wholly pasted columns get an inferred type", () => {
  const sheet = { columns: [{ name: "a" }], rows: [["kept"]] };
  assert.deepEqual(withBlock(sheet, { cells: [["1", "2"]], top: 1, left: 0 }), {
    columns: [{ name: "a" }, { name: "Column 2", type: null }],
    rows: [
      ["kept", ""],
      ["1", "2"],
    ],
  });
});

test("a block's first row can name the columns", () => {
  const pasted = withNamedBlock({ columns: [], rows: [] }, { cells: [["id"], ["7"]], top: 0, left: 0 });
  assert.deepEqual(pasted, { columns: [{ name: "id", type: null }], rows: [["7"]] });
});
