import { createInterface } from "node:readline";

// The port: in a real project, this part is your library.
const fail = (code, message) => {
  throw Object.assign(new Error(message), { code });
};
const isSize = (value) => Number.isInteger(value) && value >= 1;
const isId = (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 32;

function slide(tokens, maxLength, stride) {
  if (!Array.isArray(tokens) || !tokens.every(isId) || !isSize(maxLength) || !isSize(stride)) {
    fail("invalid_argument", "give 32-bit IDs, and sizes of 1 or more");
  }
  if (tokens.length <= maxLength) {
    fail("too_short", `${tokens.length} tokens are too few for length ${maxLength}`);
  }
  const inputs = [], targets = [];
  for (let start = 0; start < tokens.length - maxLength; start += stride) {
    inputs.push(tokens.slice(start, start + maxLength));
    targets.push(tokens.slice(start + 1, start + maxLength + 1));
  }
  return { inputs, targets };
}

// The adapter: a greeting, then one reply for each request.
const ops = {
  windows: (args) => slide(args.tokens, args.max_length, args.stride),
};
const send = (message) => console.log(JSON.stringify(message));

send({ protocol: 1, name: "node", ops: Object.keys(ops), versions: { node: process.version } });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, args } = JSON.parse(line);
  try {
    send({ id, result: ops[op](args) });
  } catch (error) {
    if (!error.code) throw error; // a bug is not a rejection
    send({ id, error: { code: error.code, message: error.message } });
  }
}
