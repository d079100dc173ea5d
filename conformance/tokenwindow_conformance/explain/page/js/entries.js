// The first batch of entries: a bar for each row, and the columns where its masking starts or stops.
function entryRow({ length, first, says, stretches }, number, width) {
  const scored = element("i", "here"), percent = (count) => `${(100 * count) / width}%`;
  Object.assign(scored.style, { left: percent(first), width: percent(Math.min(length, width) - first) });
  return element(
    "section", "",
    element("h3", "", `Row ${number} `, element("span", "", `has ${says}.`)),
    element("div", "bar", first < width ? scored : ""),
    ...stretches.map(({ from, input, target }) => scrolling(
      headerRow(["column", ...input.map((_, at) => figure(from + at))]),
      row("input", input.map((cell, at) => tableCell(cell, from + at < length ? "input" : ""))),
      row("target", target.map((cell) => tableCell(cell, cell.id === data.ignored ? "masked" : "target"))),
    )),
  );
}

views.push(() => {
  const { says, rows, width } = data.views[byId("template").value][byId("mask-prompt").checked ? "masked" : "scored"];
  for (const node of document.querySelectorAll("[data-says]")) node.textContent = says[node.dataset.says];
  byId("rows").replaceChildren(...rows.map((entry, number) => entryRow(entry, number, width)));
  byId("bytes-legend").hidden = !byId("rows").querySelector(".whole");
});

byId("template").onchange = byId("mask-prompt").onchange = draw;
