// Only tokens near the current window are drawn, so a long text costs no more than a short one.
const STRIP_PAGE = 96, STRIP_MOST = 1200;
let strip = null, isHeld = false;

// The strip stays where it is while the window is in it, and always after a click on it.
function placeStrip({ length, stride, index }) {
  const start = index * stride, size = Math.min(STRIP_MOST, STRIP_PAGE + Math.max(32, length + 8));
  const end = Math.min(start + length + 1, tokens.length);
  if (strip?.size === size && (isHeld || (start >= strip.from && end <= strip.to))) return;
  const from = boundary(start - (start % STRIP_PAGE), -1);
  const to = boundary(Math.min(tokens.length, from + size), 1);
  if (strip?.from === from && strip.to === to) return;
  const cells = cellsAt(from, to);
  const nodes = cells.map(({ id, piece }, offset) => Object.assign(element("span", "token", piece), {
    title: `ID ${id} at position ${from + offset}`,
    onclick: () => {
      isHeld = true;
      goTo(Math.floor((from + offset) / chosen.stride));
      isHeld = false;
    },
  }));
  strip = { from, to, size, nodes };
  byId("strip").replaceChildren(...underCharacters(cells, nodes));
  byId("bytes-legend").hidden = !cells.some((cell) => cell.whole);
  // Tokens run from left to right, which is hard to read in some scripts.
  byId("reading").hidden = !/(?!\p{Script=Latin})[\p{L}\p{So}]/u.test(textOf(from, to));
}

function drawReadable(start, end) {
  const within = (at) => Math.min(Math.max(at, strip.from), strip.to);
  const first = within(boundary(start, -1)), last = within(boundary(end, 1));
  const marked = element("mark", "", textOf(first, last));
  byId("readable").replaceChildren(textOf(strip.from, first), marked, textOf(last, strip.to));
}

views.push(() => {
  const now = settings(), { length, stride, size, index, windows } = now;
  const start = index * stride, batch = pipeline.batchOf(index, size, windows);
  placeStrip(now);
  strip.nodes.forEach((node, offset) => {
    const at = strip.from + offset, covered = pipeline.covers(at, length, stride, windows);
    node.classList.toggle("idle", !covered);
    node.classList.toggle("batch", covered && at >= batch.first * stride && at < batch.last * stride + length);
    node.classList.toggle("input", covered && at >= start && at < start + length);
    node.classList.toggle("target", covered && at > start && at <= start + length);
  });
  drawReadable(start, windows ? start + length : start);
  write("strip-range", strip.nodes.length ? `These are tokens ${figure(strip.from)} to ${figure(strip.to - 1)}.` : "");
  const reach = (windows - 1) * stride + length + 1, percent = (count) => `${(100 * count) / tokens.length}%`;
  Object.assign(byId("covered").style, { width: percent(reach), opacity: Math.min(1, (length + 1) / stride) });
  Object.assign(byId("here").style, { left: `min(${percent(start)}, 100% - 4px)`, width: percent(length) });
  byId("covered").hidden = byId("here").hidden = !windows;
});
