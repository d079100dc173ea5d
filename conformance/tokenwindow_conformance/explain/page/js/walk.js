// The counts, and the tables of one window and its batch.
const COLUMNS = 32, MASK_SIZE = 16, ROWS = 16;

function sideCells({ length, stride }, index, side, className = side) {
  const [from, to] = pipeline.places(length, stride, index)[side];
  const shown = cellsAt(from, Math.min(to, from + COLUMNS)).map((cell) => tableCell(cell, className));
  return length > COLUMNS ? [...shown, element("th", "", `and ${figure(length - COLUMNS)} more`)] : shown;
}

// A sum stays on one line.
function writeWithSums(id, text) {
  const parts = text.split(/([\d,]+(?: [+×=] [\d,]+)+)/);
  byId(id).replaceChildren(...parts.map((part, at) => (at % 2 ? element("span", "sum", part) : part)));
}

function drawCounts({ length, stride, size, counts, windows }) {
  const { batches = 0, dropped_windows: dropped = 0 } = counts ?? {};
  const values = { tokens: tokens.length, length, stride, size, windows, batches, dropped };
  Object.assign(values, { needed: length + 1, rest: tokens.length - length - 1, steps: windows - 1 });
  write("windows", figure(windows));
  write("windows-noun", plural(windows, "window"));
  writeWithSums("window-reason", sentence(windows ? "windows" : "no_window", values));
  write("window-formula", windows ? sentence("formula", values) : "");
  write("batches", figure(batches));
  write("batches-noun", plural(batches, "batch"));
  writeWithSums("batch-formula", sentence("batches", values));
  write("left-over", dropped ? `That leaves ${counted(dropped, "window")} over. ${sentence("left_over")}` : "");
  write("unused", figure(counts?.unused_tokens ?? tokens.length));
  write("skipped", figure(counts?.skipped_tokens ?? 0));
  write("repeated", figure(counts?.repeated_tokens ?? 0));
}

function drawWindow(now) {
  const { length, stride, index } = now, { input, target } = pipeline.places(length, stride, index);
  write("window-title", `Window ${figure(index)} starts at token ${figure(input[0])}`);
  byId("window").replaceChildren(...["input", "target"].map((side) => row(side, sideCells(now, index, side))));
  const places = range(Math.min(length, MASK_SIZE)), inputs = cellsAt(input[0], input[0] + places.length);
  write("mask-note", length > MASK_SIZE ? `This is the top left of ${figure(length)} × ${figure(length)}.` : "");
  byId("mask").replaceChildren(...places.map((at) => row(at, [
    ...places.map((seen) => (pipeline.sees(at, seen) ? tableCell(inputs[seen], "input") : element("td", "idle"))),
    element("th", "", "→"),
    tableCell(cellAt(target[0] + at), "target"),
  ])));
  fit(byId("mask"));
}

function drawBatch(now) {
  const { length, size, index, windows } = now, batch = pipeline.batchOf(index, size, windows);
  const count = batch.last - batch.first + 1, first = Math.max(batch.first, index - ROWS + 1);
  write("batch-title", `Batch ${figure(batch.number)} is ${counted(count, "window")} of ${counted(length, "token")}`);
  write("batch-note", [
    `Each row is one window, so the batch has the shape ${figure(count)} × ${figure(length)}.`,
    count < size && "This is the short batch that drop_last drops.",
    count > ROWS && `${ROWS} rows are shown.`,
  ].filter(Boolean).join(" "));
  const indices = range(Math.min(count, ROWS)).map((offset) => first + offset);
  for (const side of ["input", "target"]) {
    byId(`batch-${side}s`).replaceChildren(...indices.map((at) => row(figure(at), sideCells(now, at, side, at === index ? side : ""))));
  }
}

views.push(() => {
  const now = settings();
  drawCounts(now);
  byId("views").hidden = !now.windows;
  if (now.windows) {
    drawWindow(now);
    drawBatch(now);
  }
});
