// The far end of bridge.py: it loads the user's JavaScript, and does with it as it is told.
import { createRequire, register } from "node:module";
import { readFileSync, readSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const order = JSON.parse(readFileSync(process.argv[2], "utf8"));
process.stdout.write = () => true; // or what it prints could land inside one of our lines
const handles = [];
let standIns = 0;

// Both block, since a stand-in's encode must return its answer.
function send(message) {
  const line = Buffer.from(`\n@tokenwindow ${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < line.length; ) {
    try {
      sent += writeSync(1, line, sent);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error; // printing makes the pipe non-blocking
    }
  }
}
function receive() {
  let line = "";
  for (const chunk = Buffer.alloc(1 << 16); !line.endsWith("\n"); ) {
    line += chunk.toString("latin1", 0, readSync(0, chunk) || process.exit());
  }
  return JSON.parse(line);
}

const encode = (text) => (send({ encode: text }), receive());
const tokenizer = { encode, decode: (ids) => [...ids].join(" "), free() {} };
const make = () => (standIns++, tokenizer);
globalThis.tokenwindowStandIn = {
  ...tokenizer, get_encoding: make, getEncoding: make, encoding_for_model: make, encodingForModel: make,
};

// These two run in Node's loader thread, which gets their text and nothing else.
async function resolve(specifier, context, next) {
  if (!order.standIns || !/^(@dqbd\/|js-)?tiktoken|^gpt-(tokenizer|3-encoder)/.test(specifier)) {
    return next(specifier, context);
  }
  const names = "encode, decode, get_encoding, getEncoding, encoding_for_model, encodingForModel";
  const source = `export const { ${names} } = tokenwindowStandIn; export default tokenwindowStandIn`;
  return { url: `data:text/javascript,${source}`, shortCircuit: true };
}
async function load(url, context, next) {
  return next(url, order.modules.includes(url) ? { ...context, format: "module" } : context);
}

async function loadSubject() {
  const known = JSON.stringify({ standIns: order.standIns, modules: order.modules.map((file) => pathToFileURL(file)) });
  const hooks = `const order = ${known}; export ${resolve}; export ${load}`;
  register(`data:text/javascript,${encodeURIComponent(hooks)}`);
  globalThis.require = createRequire(order.file);
  await import(pathToFileURL(order.file));
  const [owner, member, evaluate] = tokenwindowSubject;
  const [bound, original] = member ? [owner[member].bind(owner), owner[member]] : [owner, owner];
  actions.assign = (_, [name, value]) => evaluate(`${name} = ${JSON.stringify(value)}`);
  originals.set(bound, original);
  return bound;
}

const originals = new WeakMap(); // a bound function has lost its text
const isClass = (thing) => /^class\b/.test(thing) || Object.keys(thing.prototype ?? {}).length > 0;

function namesOf(thing) {
  const isBase = !thing || thing === Object.prototype || thing === Function.prototype;
  return isBase ? [] : [...Object.getOwnPropertyNames(thing), ...namesOf(Object.getPrototypeOf(thing))];
}

function pack(value, depth = 0) {
  if (typeof value === "bigint") return Number(value);
  if (value === null || !["object", "function"].includes(typeof value)) return value ?? null;
  if (value instanceof Float32Array || value instanceof Float64Array) return { $floats: [...value] };
  if (depth > 8) return null;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, (v) => pack(v, depth + 1));
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const isPlain = value instanceof Map || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  const isIterable = !(value instanceof Map) && (Symbol.iterator in value || Symbol.asyncIterator in value);
  if (isPlain && !isIterable && entries.every(([, field]) => typeof field !== "function")) {
    return Object.fromEntries(entries.map(([key, field]) => [key, pack(field, depth + 1)]));
  }
  const callable = typeof value === "function" && (isClass(value) ? "class" : "function");
  const kind = callable || (isIterable ? "iterable" : "object");
  return { $handle: handles.push(value) - 1, kind, names: callable ? [] : namesOf(value) };
}

function unpack(value) {
  if (value?.$tokenizer) return value.$tokenizer === "object" ? tokenizer : encode;
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, unpack(field)]));
}

const actions = {
  methods: (thing) => [
    ...namesOf(thing.prototype ?? thing),
    ...(thing.prototype?.[Symbol.iterator] ? ["__iter__"] : []),
  ],
  parameters(thing, method) {
    if (method) return String(Object.getOwnPropertyDescriptor(thing.prototype, method)?.get ?? thing.prototype[method]);
    const parent = Object.getPrototypeOf(thing);
    const inherits = isClass(thing) && isClass(parent) && !/\bconstructor\b/.test(thing);
    return inherits ? actions.parameters(parent) : String(originals.get(thing) ?? thing);
  },
  fields: (thing) => Object.fromEntries(Object.entries(thing).filter(([, v]) => typeof v !== "function")),
  get(thing, name) {
    const member = thing[name];
    if (typeof member !== "function") return member;
    const bound = member.bind(thing);
    originals.set(bound, member);
    return bound;
  },
  iterate(thing) {
    const iterator = (thing[Symbol.asyncIterator] ?? thing[Symbol.iterator]).call(thing);
    return { next: () => iterator.next() };
  },
  async next(iterator, size) {
    const items = [];
    for (let step; items.length < size && !(step = await iterator.next()).done; ) items.push(step.value);
    return items;
  },
  map: (get, indices) => Promise.all(indices.map((index) => get(index))),
  call(thing, places) {
    if (thing === handles[0]) handles.length = 1; // the last request's objects are done with
    const values = Array.from(Object.assign([], places), unpack);
    return isClass(thing) ? new thing(...values) : thing(...values);
  },
};

function failure(error) {
  const frames = String(error?.stack).replaceAll(/file:\/\/[^\n:]*/g, (url) => fileURLToPath(url)).split("\n");
  const isIn = (frame) => Object.values(order.copies).find((copy) => frame.includes(`${copy}:`));
  const frame = frames.find(isIn);
  const [file, line] = frame ? [isIn(frame), parseInt(frame.split(`${isIn(frame)}:`)[1])] : [];
  const text = file ? readFileSync(file, "utf8").split("\n")[line - 1] : "";
  const isSlip = error instanceof TypeError || error instanceof ReferenceError;
  const place = file ? ` (${basename(file)}, line ${line})` : "";
  return { raised: `${error}${place}`, deliberate: !isSlip || /\bthrow\b/.test(text) };
}

async function answer(work) {
  const reply = await (async () => ({ value: pack(await work()) }))().catch(failure);
  send({ ...reply, standIns });
  standIns = 0;
}

await answer(loadSubject);
for (;;) {
  const [action, handle, detail] = receive();
  await answer(() => actions[action](handles[handle], detail));
}
