import assert from "node:assert/strict";
import { test } from "node:test";
import { remove, withFormat } from "../src/flow/document";
import type { DisplayFormat } from "../src/generated/types";
import { formatterFor, keepingApart, roundFloat } from "../src/values/format";
import { flowOf, node, seededRandom } from "./support";

test("a float is shown without the error of its arithmetic", () => {
  const shown = {
    "7835.289999999999": "7835.29",
    "0.30000000000000004": "0.3",
    "-0.09999999997671694": "-0.1",
    "3.0000000000000004": "3.0",
    "0.3333333333333333": "0.333333333",
    "123456789012.34001": "123456789012.34",
    "1.1102230246251565e-16": "1.11022e-16",
    "1.7976931348623157e+308": "1.7976931348623157e+308",
  };
  assert.deepEqual(Object.keys(shown).map(roundFloat), Object.values(shown));
  for (const text of ["2.0", "59.9138688123", "9007199254740992.0", "1e-07", "nan", "-inf", ""])
    assert.equal(roundFloat(text), text);
});

test("a sum of amounts is shown with their cents", () => {
  const random = seededRandom(1);
  for (let round = 0; round < 2000; round++) {
    const cents = Array.from({ length: 1 + random(30) }, () => random(10 ** (2 + random(6))) * (random(4) ? 1 : -1));
    const [exact, noisy] = [cents.reduce((a, b) => a + b) / 100, cents.reduce((sum, each) => sum + each / 100, 0)];
    if (exact !== 0) assert.equal(Number(roundFloat(String(noisy))), exact, String(noisy));
  }
});

test("only floats are rounded", () => {
  const long = "0.12345678901234567";
  for (const type of ["String", "Decimal(38, 17)", "List(String)", "Struct(a: Float64, b: String)"])
    assert.equal(formatterFor(type)(long), long);
  assert.equal(formatterFor("List(Float64)")("[0.30000000000000004, NULL, 1.5]"), "[0.3, NULL, 1.5]");
  assert.equal(formatterFor("String", { style: "number" })("01234"), "01234");
});

test("a format rounds as a spreadsheet does, and keeps every digit of a long number", () => {
  const cases: Array<[string, DisplayFormat, string, string]> = [
    ["Float64", { style: "number", decimals: 2, prefix: "$&" }, "-1234.5", "-$&1,234.50"],
    ["Float64", { style: "number", decimals: 2 }, "1.005", "1.01"],
    ["Float64", { style: "number", decimals: 2 }, "2.6749999999999994", "2.68"],
    ["Float64", { style: "number", decimals: 2 }, "-0.001", "0.00"],
    ["Float64", { style: "number", decimals: 1, number_format: "1.234,5", suffix: " €" }, "1234567.0", "1.234.567,0 €"],
    ["Float64", { style: "percent", decimals: 1 }, "0.1235", "12.4%"],
    ["Float64", { style: "percent" }, "nan", "nan"],
    ["Int64", { style: "compact" }, "1250000", "1.3M"],
    ["Int64", { style: "number" }, "9223372036854775807", "9,223,372,036,854,775,807"],
    ["Decimal(38, 3)", { style: "number", decimals: 2 }, "12345678901234567.895", "12,345,678,901,234,567.90"],
    ["Date", { date_format: "%a %-d %b %Y" }, "2026-03-01", "Sun 1 Mar 2026"],
    ["Date", { date_format: "Q%q %Y" }, "2026-12-31", "Q4 2026"],
    [
      "Datetime(us, Asia/Tokyo)",
      { date_format: "%m/%d/%Y %I:%M %p" },
      "2026-01-31 00:05:00+09:00",
      "01/31/2026 12:05 AM",
    ],
  ];
  for (const [type, format, text, shown] of cases) assert.equal(formatterFor(type, format)(text), shown);
});

test("listed values that would look alike are shown exactly", () => {
  const values = ["0.3", "0.30000000000000004", "0.7000000000000001"];
  assert.deepEqual(values.map(keepingApart(roundFloat, values)), ["0.3", "0.30000000000000004", "0.7"]);
});

test("a format is stored with its step, and outlives that step", () => {
  const [chain, percent] = [flowOf(node("1"), node("2", ["1"]), node("3", ["2"])), { style: "percent" } as const];
  const formats = ({ nodes }: typeof chain) => nodes.map((each) => each.formats);
  const formatted = withFormat(chain, "2", ["a"], percent);
  assert.deepEqual(formats(formatted), [undefined, { a: percent }, undefined]);
  assert.deepEqual(formats(withFormat(formatted, "2", ["a"])), [undefined, undefined, undefined]);
  assert.deepEqual(formats(withFormat(formatted, "3", ["a"])), [undefined, { a: percent }, { a: {} }]);
  assert.deepEqual(formats(remove(formatted, ["2"])), [undefined, { a: percent }]);
});
