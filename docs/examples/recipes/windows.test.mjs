// node:test, straight from the fixtures. Put your own function in place of slide().
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

function slide(tokens, maxLength, stride) {
  const inputs = [], targets = [];
  for (let start = 0; start < tokens.length - maxLength; start += stride) {
    inputs.push(tokens.slice(start, start + maxLength));
    targets.push(tokens.slice(start + 1, start + maxLength + 1));
  }
  return { inputs, targets };
}

const lines = readFileSync("tokenwindow-fixtures/cases/windows.jsonl", "utf8").trim().split("\n");
for (const { id, args, result } of lines.map((line) => JSON.parse(line))) {
  if (result) {
    test(id, () => assert.deepEqual(slide(args.tokens, args.max_length, args.stride), result));
  }
}
