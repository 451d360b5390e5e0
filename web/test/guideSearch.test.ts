import assert from "node:assert/strict";
import { test } from "node:test";
import { searchGuide } from "../src/help/search";

const entry = (title: string, ...passages: string[]) => ({ topic: title, title, page: "Page", passages });
const ENTRIES = [
  entry("Files", "A file is read once.", `${"Other words come first. ".repeat(9)}A backup has every file.`),
  entry("Backups", "They are zip files."),
  entry("Tables", "A table has versions.", "Restoring a version keeps the later ones."),
];
const titles = (query: string) => searchGuide(query, ENTRIES).map(({ entry }) => entry.title);

test("a title counts for more than the text, and a word matches its other forms and its start", () => {
  assert.deepEqual(titles("backup"), ["Backups", "Files"]);
  assert.deepEqual(titles("how do I restore versions"), ["Tables"]);
  assert.deepEqual(titles("vers"), ["Tables"]);
});

test("a result points at the passage that has the words, and quotes them", () => {
  const [found] = searchGuide("every", ENTRIES);
  assert.equal(found?.passage, 1);
  assert.match(found.excerpt, /^….*has every file\.$/);
});

test("what has half of the words or fewer is no result", () => {
  assert.deepEqual(["zip giraffe", "(", ""].flatMap(titles), []);
});
