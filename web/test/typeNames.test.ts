import assert from "node:assert/strict";
import { test } from "node:test";
import { COLUMN_TYPES } from "../src/generated/declarations";
import { plainType, typeLabel, withPlainTypes } from "../src/ui/typeNames";

test("a type has a plain name, whatever its size or parameters", () => {
  const types = ["UInt8", "Float32", "Datetime(ns, Europe/Oslo)", "Date", "Struct(a: Int64)", "constructor"];
  assert.deepEqual(types.map(plainType), ["Whole number", "Number", "Date and time", "Date", "Record", "constructor"]);
});

test("the types to choose from can be told apart", () => {
  assert.equal(new Set(COLUMN_TYPES.map(typeLabel)).size, COLUMN_TYPES.length);
});

test("a message gets plain names, but the user's own text stays as it is", () => {
  assert.equal(
    withPlainTypes('"a String b" in column "Int64" of my Int64.csv does not fit Int64.'),
    '"a String b" in column "Int64" of my Int64.csv does not fit Whole number (Int64).',
  );
  assert.equal(withPlainTypes("It is Struct(a: Int64, b: Date)."), "It is Struct(a: Int64, b: Date).");
});
