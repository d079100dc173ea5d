// Browsing the rows, a few at a time. A row's flags are strings of 0 and 1, one for each token.
const PER_PAGE = 10, STRETCH = 300, BEFORE_MARK = 60;
let first = 0;

// A run of padding is one node, `count` tokens long.
function tokenNode(row, at, count, isMarked) {
  const id = row.tokens[at], piece = data.pieces[id], target = row.targets[at] ?? -1;
  const node = element("span", "token", count > 1 ? `${piece} ×${figure(count)}` : piece);
  node.classList.toggle("input", row.scored[at] === "1");
  node.classList.toggle("idle", row.is_padding[at] === "1");
  node.classList.toggle("marked", isMarked);
  if (target >= 0 && target !== row.tokens[at + 1]) node.append(element("small", "", `→ ${data.pieces[target]}`));
  const predicts = target < 0 ? "its prediction is not scored" : `its target is ${data.pieces[target]} (ID ${target})`;
  node.title = `column ${at}: ${piece} (ID ${id}); ${predicts}`;
  node.onclick = () => write("token", node.title);
  return node;
}

function paddingRun(row, at) {
  let end = at;
  while (row.is_padding[end] === "1" && row.tokens[end] === row.tokens[at] && row.scored[end] === row.scored[at]) end += 1;
  return Math.max(1, end - at);
}

// The tokens from `from` to about `to`, and a button for those on each side.
function stretchNodes(row, marks, from, to) {
  const { cellAt } = reading(row.tokens), cells = [], nodes = [];
  let at = from;
  const add = (node, cell = {}) => { cells.push(cell); nodes.push(node); };
  const endsLine = (column) => data.bytes[row.tokens[column]]?.endsWith("0a");
  while (at < Math.min(to, row.tokens.length)) {
    const count = paddingRun(row, at);
    if (row.restarts[at] === "1") add(element("span", "restart", "the positions restart"));
    add(tokenNode(row, at, count, marks.some((column) => column >= at && column < at + count)), cellAt(at));
    if (endsLine(at) && !endsLine(at + 1)) add(element("span", "line-end"));
    at += count;
  }
  const more = (count, start, stop) => Object.assign(element("button", "", `${counted(count, "more token")}…`), {
    type: "button",
    onclick: ({ target }) => target.parentNode.replaceChildren(...stretchNodes(row, marks, start, stop)),
  });
  return [
    ...(from > 0 ? [more(from, Math.max(0, from - 4 * STRETCH), at)] : []),
    ...underCharacters(cells, nodes),
    ...(at < row.tokens.length ? [more(row.tokens.length - at, from, at + 4 * STRETCH)] : []),
  ];
}

function rowView(row, finding) {
  const numbers = finding ? [finding] : Object.keys(row.marks);
  const marks = numbers.flatMap((number) => row.marks[number]);
  const tags = numbers.map((number) => data.findings[number]).flatMap(({ kind, severity }) => [" ", element("span", `tag ${severity}`, kind)]);
  // A long row opens at its first finding.
  const from = marks[0] >= STRETCH ? marks[0] - BEFORE_MARK : 0;
  return element(
    "section", "",
    element("h3", "", row.name, element("small", "", row.origin && ` from ${row.origin}`), ...tags),
    element("div", "row", ...stretchNodes(row, marks, from, from + STRETCH)),
  );
}

function show(start) {
  const finding = byId("filter").value;
  const rows = data.rows.filter((row) => !finding || finding in row.marks);
  const page = rows.slice((first = start), first + PER_PAGE);
  byId("list").replaceChildren(...page.map((row) => rowView(row, finding)));
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PER_PAGE >= rows.length;
  write("count", `${figure(first + 1)} to ${figure(first + page.length)} of ${counted(rows.length, "row")}`);
  write("token", "");
}

function turnTo(start) {
  show(start);
  byId("browser").scrollIntoView();
}

byId("filter").onchange = () => turnTo(0);
byId("previous").onclick = () => turnTo(first - PER_PAGE);
byId("next").onclick = () => turnTo(first + PER_PAGE);
for (const button of document.querySelectorAll("[data-finding]")) {
  button.onclick = () => {
    byId("filter").value = button.dataset.finding;
    byId("filter").focus({ preventScroll: true });
    turnTo(0);
  };
}
show(0);
