// Conventions side by side.
const SCORED_TOKENS = 12, KINDS = ["never", "once", "repeatedly"];
const conventionBoxes = [...document.querySelectorAll("#conventions input")];
let conventionsDrawn = null;

function drawScored(id, from, results) {
  const cells = cellsAt(from, from + SCORED_TOKENS);
  byId(id).replaceChildren(
    row("", cells.map((cell) => tableCell({ ...cell, id: null }, ""))),
    ...results.map(({ name, times }) => row(name, cells.map((_, at) =>
      element("td", KINDS[Math.min(times[from + at], 2)], figure(times[from + at]))))),
  );
}

function tally(times) {
  const counts = [0, 0, 0];
  for (let at = 0; at < times.length; at++) counts[Math.min(times[at], 2)] += 1;
  return [counts[1], counts[2], counts[0]];
}

// As in compare/conventions.py.
function neverScored({ name, starts, times }) {
  const never = tally(times)[2];
  if (!never || never === times.length) return sentence(never ? "never_all" : "never_none");
  const isRandom = data.conventions[name].order === "random", parts = { first: Number(!times[0]) };
  if (!isRandom) {
    parts.row_starts = starts.filter((at) => at > 0 && !times[at]).length;
    parts.tail = times.length - 1 - times.findLastIndex(Boolean);
  }
  parts[isRandom ? "drawn" : "gaps"] = Object.values(parts).reduce((rest, count) => rest - count, never);
  const said = Object.entries(parts).filter(([, count]) => count).map(([part, count]) => sentence(`never_${part}`, { count }));
  return sentence("never", { parts: said.join(", or ") });
}

whileOpen("conventions", () => {
  const names = conventionBoxes.filter((box) => box.checked).map((box) => box.value);
  const key = String([chosen.length, chosen.stride, chosen.size, innerWidth, ...names]);
  if (key === conventionsDrawn) return; // moving the window changes nothing here
  conventionsDrawn = key;
  const results = names.map((name) => ({ name, ...rows.scoring(data.conventions[name], tokens.length, chosen, data.seed) }));
  byId("convention-terms").replaceChildren(...terms(results.map((result) => {
    const { summary, order } = data.conventions[result.name];
    const about = order === "random" ? `${summary} ${sentence("random")} ` : `${summary} `;
    return [result.name, element("span", "", about, element("b", "", neverScored(result)))];
  })));
  drawCountsTable(
    "convention-counts",
    ["stride", "rows", "scored once", "more than once", "never"],
    results.map(({ name, stride, starts, times }) => [name, [stride, starts.length, ...tally(times)]]),
  );
  drawScored("scored-start", 0, results);
  // With long rows, the conventions first differ far from the text's start.
  byId("seam").hidden = chosen.length + 2 < SCORED_TOKENS || chosen.length >= tokens.length;
  write("seam-title", `Where the first row ends, from token ${figure(chosen.length - 1)}`);
  drawScored("scored-seam", chosen.length - 1, results);
  drawScored("scored-end", Math.max(0, tokens.length - SCORED_TOKENS), results);
  byId("scored-end").parentNode.scrollLeft = byId("scored-end").offsetWidth;
});

for (const box of conventionBoxes) box.onchange = draw;
