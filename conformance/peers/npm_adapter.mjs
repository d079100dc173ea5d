// An adapter for npm's js-tiktoken or gpt-tokenizer, whichever the first argument names.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const name = process.argv[2];
const encodings = ["gpt2", "r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base"];
if (name === "gpt-tokenizer") encodings.push("o200k_harmony");
const modes = ["allow", "ordinary", "reject"];
const loaders = {
  async "js-tiktoken"(encoding) {
    const codec = (await import("js-tiktoken")).getEncoding(encoding);
    return {
      encode: (text, allowed, barred) => codec.encode(text, allowed ? "all" : [], barred ? "all" : []),
      decode: (tokens) => codec.decode(tokens),
    };
  },
  async "gpt-tokenizer"(encoding) {
    const codec = await import(`gpt-tokenizer/encoding/${encoding}`);
    const options = (allowed, barred) =>
      allowed ? { allowedSpecial: "all" } : { disallowedSpecial: barred ? "all" : new Set() };
    return {
      encode: (text, allowed, barred) => codec.encode(text, options(allowed, barred)),
      decode: (tokens) => codec.decode(tokens),
    };
  },
};

const loaded = new Map();
function codecFor(encoding) {
  if (!loaded.has(encoding)) loaded.set(encoding, loaders[name](encoding));
  return loaded.get(encoding);
}

// Neither package gives a token's bytes, so decoding is checked through the round trip.
const ops = {
  encode: (codec, { text, special }) => codec.encode(text, special === "allow", special === "reject"),
  roundtrip: (codec, { tokens }) => codec.encode(codec.decode(tokens), true, false),
};
const send = (message) => console.log(JSON.stringify(message));
const { version } = JSON.parse(readFileSync(new URL(`node_modules/${name}/package.json`, import.meta.url)));
const versions = { [name]: version, node: process.version, unicode: process.versions.unicode };

send({ protocol: 1, name, ops: Object.keys(ops), encodings, versions });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, args } = JSON.parse(line);
  if (op === "encode" && !modes.includes(args.special)) {
    send({ id, error: { code: "unsupported", message: "it has no mode argument to refuse" } });
    continue;
  }
  try {
    send({ id, result: { tokens: ops[op](await codecFor(args.encoding), args) } });
  } catch ({ message }) {
    send({ id, error: { code: /special token/.test(message) ? "special_token" : "invalid_argument", message } });
  }
}
