// A window mistake, tried on the whole text. The results have the form of those in mistakes/.
const TRIAL_BEFORE = 2, TRIAL_CELLS = 12, LABELS = ["input", "target"];
const tokenIn = ([from, to], at) => (from + at < to ? tokens[from + at] : undefined);

// The first position at which two stretches hold different IDs, or Infinity.
function firstDifference(a, b) {
  if (a[0] === b[0] && a[1] === b[1]) return Infinity;
  for (let at = 0; ; at++) {
    if (tokenIn(a, at) !== tokenIn(b, at)) return at;
    if (tokenIn(a, at) === undefined) return Infinity;
  }
}

function trialLines(pair, from) {
  return LABELS.flatMap((label) => ["right", "wrong"].map((side, which) => {
    const own = pair[which]?.[label], other = pair[1 - which]?.[label] ?? [0, 0];
    if (!own) return { side, label, cells: null, more: 0 };
    const end = Math.min(own[1], tokens.length), stop = Math.min(end, own[0] + from + TRIAL_CELLS);
    const cells = cellsAt(own[0] + from, stop).map((cell, at) => ({ ...cell, differs: cell.id !== tokenIn(other, from + at) }));
    return { side, label, cells, more: end - stop };
  }));
}

function liveTrial(name, { length, stride }) {
  const how = `length ${figure(length)} and stride ${figure(stride)}`;
  const sides = [null, name].map((slip) => windowsUnder(slip, tokens.length, length, stride));
  const [right, wrong] = sides.map((side) => side && counted(side.count, "window"));
  if (!right || !wrong) {
    const said = Object.entries({ right, wrong }).map(([side, count]) =>
      (count ? `The ${side} code gives ${count}.` : sentence("stops", { side, error: "the text is too short" })));
    return { shown: Boolean(right || wrong), how, summary: said.join(" "), lines: [] };
  }
  // Windows move at an even pace, except perhaps the last. If two are in the right places, all are.
  const isInStep = [0, 1].every((at) => JSON.stringify(sides[0].places(at)) === JSON.stringify(sides[1].places(at)));
  const first = isInStep ? Math.max(0, Math.min(sides[0].count, sides[1].count) - 1) : 0;
  for (let index = first; index < Math.max(sides[0].count, sides[1].count); index++) {
    const pair = sides.map((side) => (index < side.count ? side.places(index) : null));
    const at = pair[0] && pair[1] ? Math.min(firstDifference(pair[0].input, pair[1].input), firstDifference(pair[0].target, pair[1].target)) : 0;
    if (at === Infinity) continue;
    const counts = right === wrong ? sentence("same_count", { count: right }) : sentence("other_count", { right, wrong });
    const from = Math.max(0, at - TRIAL_BEFORE), place = `window ${figure(index)}`;
    return { shown: true, how, summary: `${counts} ${sentence("first_difference", { place })}`, from, lines: trialLines(pair, from) };
  }
  return { shown: false, how, summary: sentence("same_output", { count: right }), lines: [] };
}

// Settings that show a hidden mistake. Each is tried before it is offered.
function liveOffer(name, { length, stride }) {
  const strides = [stride - 1, stride + 1, length + 2, 1].filter((other) => other > 0);
  const changes = [...strides.map((other) => ({ stride: other })), { length: length + 1 }, ...[2, 5, 1].map((other) => ({ length: 3, stride: other }))];
  const change = changes.find((values) => liveTrial(name, { length, stride, ...values }).shown);
  const words = change && Object.entries(change).map(([key, value]) => `${key} ${figure(value)}`).join(" and ");
  return change && { says: sentence("offer", { change: words }), use: () => choose(change), label: `Use ${words}` };
}

function liveMistake(name) {
  const trial = liveTrial(name, chosen);
  return trial.shown ? { trial, verdict: null, offer: null } : { trial, verdict: sentence("hidden"), offer: liveOffer(name, chosen) };
}
