import assert from "node:assert/strict";
import { test } from "node:test";
import type { KeyboardEvent } from "react";
import { areaOf, type CellRange, columnsAfterClick, containsCell, selectionAfterKey } from "../src/grid/selection";
import type { Result } from "../src/grid/usePreview";

const PAGE_ROWS = 10;
const cell = (row: number, column: number) => ({ row, column });
const only = (row: number, column: number) => ({ anchor: cell(row, column), corner: cell(row, column) });

function press(event: Partial<KeyboardEvent>, selection: CellRange | null, height = 100) {
  return selectionAfterKey(event as KeyboardEvent, selection, { height, columns: Array(5) } as Result, PAGE_ROWS);
}

test("a range includes both corners, whichever way it was dragged", () => {
  const range = { anchor: cell(4, 1), corner: cell(2, 2) };
  assert.deepEqual(areaOf(range), { offset: 2, limit: 3, first_column: 1, width: 2 });
  assert.ok([cell(2, 1), cell(4, 2)].every((each) => containsCell(range, each)));
  assert.ok(![cell(1, 1), cell(5, 1), cell(3, 0), cell(3, 3)].some((each) => containsCell(range, each)));
});

test("keys move the selection and stop at the edges", () => {
  assert.deepEqual(press({ key: "ArrowDown" }, null), only(0, 0));
  assert.deepEqual(press({ key: "ArrowRight" }, only(3, 1)), only(3, 2));
  assert.deepEqual(press({ key: "ArrowUp" }, only(0, 1)), only(0, 1));
  assert.deepEqual(press({ key: "PageUp" }, only(30, 1)), only(20, 1));
  assert.deepEqual(press({ key: "PageDown" }, only(95, 1)), only(99, 1));
  assert.deepEqual(press({ key: "End" }, only(3, 1)), only(3, 4));
});

test("Ctrl or Command jumps to the edge, and Shift keeps the anchor", () => {
  assert.deepEqual(press({ key: "Home", ctrlKey: true }, only(3, 1)), only(0, 0));
  assert.deepEqual(press({ key: "ArrowDown", metaKey: true, shiftKey: true }, only(3, 1)), {
    anchor: cell(3, 1),
    corner: cell(99, 1),
  });
});

test("Ctrl+A selects every cell", () => {
  const range = press({ key: "a", ctrlKey: true }, null) as CellRange;
  assert.deepEqual(areaOf(range), { offset: 0, limit: 100, first_column: 0, width: 5 });
});

test("other keys, and arrows in an empty table, select nothing", () => {
  assert.equal(press({ key: "a" }, only(3, 1)), undefined);
  assert.equal(press({ key: "ArrowDown" }, null, 0), undefined);
});

test("columns are selected in the order of the clicks", () => {
  const click = (selected: string, name: string, keys = {}) =>
    columnsAfterClick([...selected], name, [..."abcde"], {
      shiftKey: false,
      ctrlKey: false,
      metaKey: false,
      ...keys,
    }).join("");
  assert.equal(click("ab", "d"), "d");
  assert.equal(click("d", "a", { ctrlKey: true }), "da");
  assert.equal(click("da", "d", { metaKey: true }), "a");
  assert.equal(click("de", "b", { shiftKey: true }), "dcb");
  assert.equal(click("ac", "e", { shiftKey: true, ctrlKey: true }), "acde");
  assert.equal(click("", "c", { shiftKey: true }), "c");
});
