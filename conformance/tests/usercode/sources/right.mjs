import fs from "node:fs"
import * as tf from "a-package-that-is-not-installed"
import { getEncoding } from "js-tiktoken"

const text = fs.readFileSync("missing.txt", "utf8")
const FIRST = 0, NEXT = 1
const blockSize = 8
console.log(`Loaded ${text.length} characters }`, /[({]/.test(text))

export function* pairs(tokens, maxLength, stride = 1) {
  process.stdout.write("cutting")
  for (let i = FIRST; i < tokens.length - maxLength; i += stride) {
    yield [tokens.slice(i, i + maxLength), tokens.slice(i + NEXT, i + maxLength + NEXT)]
  }
}

class Items {
  #rows
  constructor(text, tokenizer, { maxLength = 4, stride = maxLength } = {}) {
    if (stride < 1) throw new RangeError("the stride must be positive")
    this.#rows = [...pairs(tokenizer.encode(text), maxLength, stride)]
  }
  get length() { return this.#rows.length }
  get(index) { return { x: this.#rows[index][0], y: this.#rows[index][1] } }
}

export default class Child extends Items {}

const columns = async (ids, options) => {
  const { seqLen } = options
  const rows = [...pairs(Uint32Array.from(ids), seqLen, options.step)]
  return { inputs: rows.map(([x]) => x), targets: rows.map(([, y]) => y) }
}

function withTiktoken(text, contextLength) {
  return pairs(getEncoding("gpt2").encode(text), contextLength)
}

function byGlobal(tokens) {
  return pairs(tokens, blockSize)
}

function floats(tokens, maxLength) {
  return pairs(Float32Array.from(tokens), maxLength)
}

for (;;) await tf.train(new Items(text))
