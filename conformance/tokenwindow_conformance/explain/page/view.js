// Draws only what is near the current window, so a long text costs no more than a short one.
const STRIP_PAGE = 96, STRIP_MOST = 1200, COLUMNS = 32, MASK_SIZE = 16, ROWS = 16;
const { tokens, pieces } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const figure = (count) => count.toLocaleString("en-US");
const range = (count) => Array.from({ length: count }, (_, at) => at);
const write = (id, text) => { byId(id).textContent = text; };
const chosen = {};

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children); // strings become text nodes, never markup
  return node;
}

const cell = (token, className) => element("td", className, pieces[token], element("small", "", token));
const row = (title, cells) => element("tr", "", element("th", "", title), ...cells);

function cells(ids, className) {
  const shown = ids.slice(0, COLUMNS).map((token) => cell(token, className));
  return ids.length > COLUMNS ? [...shown, element("th", "", `and ${figure(ids.length - COLUMNS)} more`)] : shown;
}

function drawCounts(counts, length, stride, size) {
  const { windows = 0, batches = 0, dropped_windows: dropped = 0 } = counts ?? {};
  write("windows", figure(windows));
  write("batches", figure(batches));
  write("window-formula", counts ? `ceil((${figure(tokens.length)} − ${length}) / ${stride})` : "none fits");
  write("batch-formula", `of ${size} × ${length}, and ${figure(dropped)} left over`);
  write("unused", figure(counts?.unused_tokens ?? tokens.length));
  write("skipped", figure(counts?.skipped_tokens ?? 0));
  write("repeated", figure(counts?.repeated_tokens ?? 0));
  write("warnings", [
    !counts && `The text is too short: one window with its target needs ${figure(length + 1)} tokens.`,
    counts && stride > length && "The stride is above the length, so some tokens are in no input.",
    counts && !batches && "There is no full batch: drop_last would drop every window.",
  ].filter(Boolean).join(" "));
}

function drawStrip(length, stride, index, windows, batch) {
  const start = index * stride;
  const from = start - (start % STRIP_PAGE);
  const to = Math.min(tokens.length, from + Math.min(STRIP_MOST, STRIP_PAGE + Math.max(32, length + 8)));
  byId("strip").replaceChildren(...range(to - from).map((offset) => {
    const at = from + offset;
    const node = element("span", "token", pieces[tokens[at]]);
    const covered = pipeline.covers(at, length, stride, windows);
    node.classList.toggle("idle", !covered);
    node.classList.toggle("batch", covered && at >= batch.first * stride && at < batch.last * stride + length);
    node.classList.toggle("input", covered && at >= start && at < start + length);
    node.classList.toggle("target", covered && at > start && at <= start + length);
    node.title = `ID ${tokens[at]} at position ${at}`;
    node.onclick = () => choose("index", Math.floor(at / stride));
    return node;
  }));
  write("strip-range", `These are tokens ${figure(from)} to ${figure(to - 1)}.`);
  const reach = windows && (windows - 1) * stride + length + 1;
  const percent = (count) => `${(100 * count) / tokens.length}%`;
  Object.assign(byId("covered").style, { width: percent(reach), opacity: Math.min(1, (length + 1) / stride) });
  Object.assign(byId("here").style, { left: percent(start), width: percent(windows && length) });
}

function drawWindow(length, stride, index) {
  const { input, target } = pipeline.window(tokens, length, stride, index);
  write("window-title", `Window ${figure(index)} starts at token ${figure(index * stride)}`);
  byId("window").replaceChildren(row("input", cells(input, "input")), row("target", cells(target, "target")));
  const places = range(Math.min(length, MASK_SIZE));
  write("mask-note", length > MASK_SIZE ? `This is the top left of ${figure(length)} × ${figure(length)}.` : "");
  byId("mask").replaceChildren(...places.map((at) => row(at, [
    ...places.map((seen) => (pipeline.sees(at, seen) ? cell(input[seen], "input") : element("td", "idle"))),
    element("th", "", "→"),
    cell(target[at], "target"),
  ])));
}

function drawBatch(length, stride, size, index, batch) {
  const count = batch.last - batch.first + 1;
  const short = count < size ? ", the short one that drop_last drops" : "";
  const part = count > ROWS ? ` (${ROWS} rows shown)` : "";
  write("batch-title", `Batch ${figure(batch.number)} is ${figure(count)} × ${figure(length)}${short}${part}`);
  const first = Math.max(batch.first, index - ROWS + 1);
  const indices = range(Math.min(count, ROWS)).map((offset) => first + offset);
  for (const side of ["input", "target"]) {
    byId(`batch-${side}s`).replaceChildren(...indices.map((at) =>
      row(at, cells(pipeline.window(tokens, length, stride, at)[side], at === index ? side : ""))));
  }
}

function draw() {
  const { "max-length": length, stride, "batch-size": size } = chosen;
  const counts = pipeline.account(tokens.length, length, stride, size);
  const windows = counts?.windows ?? 0;
  const last = Math.max(0, windows - 1);
  const index = (chosen.index = Math.min(chosen.index, last));
  for (const input of [byId("index"), byId("index-number")]) Object.assign(input, { max: last, value: index });
  const batch = pipeline.batchOf(index, size, windows);
  drawCounts(counts, length, stride, size);
  drawStrip(length, stride, index, windows, batch);
  byId("views").hidden = !counts;
  if (counts) {
    drawWindow(length, stride, index);
    drawBatch(length, stride, size, index, batch);
  }
}

function choose(id, value) {
  const slider = byId(id);
  if (!Number.isSafeInteger(value) || value < Number(slider.min)) return;
  slider.max = Math.max(slider.max, value);
  chosen[id] = slider.value = byId(`${id}-number`).value = value;
  draw();
}

for (const id of ["max-length", "stride", "batch-size", "index"]) {
  chosen[id] = Number(byId(id).defaultValue);
  for (const input of [byId(id), byId(`${id}-number`)]) {
    input.value = chosen[id]; // a browser may have restored another value
    input.oninput = () => choose(id, input.valueAsNumber);
    input.onblur = () => { input.value = chosen[id]; };
  }
}
draw();
