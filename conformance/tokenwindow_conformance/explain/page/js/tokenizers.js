// Tokenizers side by side: their counts, and their tokens on one passage.
const { figures: cutters, passages } = data.tokenizers;
let passageNumber = 0, passageDrawn = null;

function countsOf({ vocabulary, tokens: count, longest }) {
  if (longest !== undefined) return { vocabulary, tokens: count, "longest entry": longest };
  const { windows = 0, batches = 0 } = pipeline.account(count, chosen.length, chosen.stride, chosen.size) ?? {};
  return { vocabulary, tokens: count, windows, batches };
}

function columnCells({ tokens: all, differs }) {
  return all.map((cells, which) => {
    const nodes = cells.map(({ id, piece }) => Object.assign(element("span", "token", piece), { title: `ID ${id}` }));
    return element("td", differs[which] ? "differs" : "", ...underCharacters(cells, nodes));
  });
}

// The columns fill one band after another, as words fill lines.
function drawPassage() {
  const { start, text, columns } = passages[passageNumber], aligned = byId("aligned");
  write("passage-title", `The same passage under each, from character ${figure(start)}`);
  write("passage", text.replace(/^[ \n]+/, ""));
  aligned.replaceChildren();
  let band = null;
  for (const cells of columns.map(columnCells)) {
    const place = () => cells.forEach((cell, which) => band.rows[which].append(cell));
    if (band) place();
    if (band && !isTooWide(band)) continue;
    band = aligned.appendChild(element("table", "", ...cutters.map(({ name }) => row(name, []))));
    place();
    fit(band);
  }
  byId("aligned-legend").hidden = !aligned.querySelector(".shared");
}

whileOpen("tokenizers", () => {
  const counts = cutters.map(countsOf);
  drawCountsTable("tokenizer-counts", Object.keys(counts[0]), cutters.map(({ name }, at) => [name, Object.values(counts[at])]));
  const key = String([passageNumber, innerWidth]);
  if (key !== passageDrawn) drawPassage();
  passageDrawn = key;
});

byId("next-passage").hidden = passages.length < 2;
byId("next-passage").onclick = () => {
  passageNumber = (passageNumber + 1) % passages.length;
  draw();
};
