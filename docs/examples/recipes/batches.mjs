// Put your own batches in place of these two.
const batches = [
  { inputs: [[464, 26450, 1364, 379]], targets: [[26450, 1364, 379, 17577]] },
  { inputs: [[17577, 290, 12606, 262]], targets: [[290, 12606, 262, 7850]] },
];

import { appendFileSync, writeFileSync } from "node:fs";
writeFileSync("batches.jsonl", "");
for (const { inputs, targets } of batches) {
  appendFileSync("batches.jsonl", JSON.stringify({ input_ids: inputs, targets }) + "\n");
}
