// Browsing the rows, a few at a time. A row's flags are strings of 0 and 1, one for each token.
const PER_PAGE = 10;
let first = 0;

function tokenView(row, at, marked, count) {
  const classes = { input: row.scored[at] === "1", idle: row.is_padding[at] === "1", marked };
  const names = Object.keys(classes).filter((name) => classes[name]);
  const piece = data.pieces[row.tokens[at]];
  const node = element("span", ["token", ...names].join(" "), count > 1 ? `${piece} ×${figure(count)}` : piece);
  const target = row.targets[at] ?? -1;
  const predicts = target < 0 ? "its prediction is not scored" : `its target is ${data.pieces[target]} (ID ${target})`;
  node.title = `column ${at}: ${piece} (ID ${row.tokens[at]}); ${predicts}`;
  node.onclick = () => write("token", node.title);
  return node;
}

function rowView(row, finding) {
  const marked = finding ? [row.marks[finding]] : Object.values(row.marks);
  const isSamePadding = (a, b) => row.is_padding[b] === "1" && row.tokens[a] === row.tokens[b] && row.scored[a] === row.scored[b];
  const nodes = [];
  for (let at = 0, count = 1; at < row.tokens.length; at += count) {
    count = 1;
    while (row.is_padding[at] === "1" && isSamePadding(at, at + count)) count += 1;
    if (row.restarts[at] === "1") nodes.push(element("span", "restart", "the positions restart"));
    nodes.push(tokenView(row, at, marked.some((column) => column !== null && column >= at && column < at + count), count));
  }
  const tokens = element("div", "row");
  nodes.forEach((node) => tokens.append(node));
  return element("section", "", element("h3", "", row.name, element("small", "", row.origin && ` from ${row.origin}`)), tokens);
}

function show(start) {
  const finding = byId("filter").value;
  const rows = data.rows.filter((row) => !finding || finding in row.marks);
  const page = rows.slice((first = start), first + PER_PAGE);
  byId("list").replaceChildren(...page.map((row) => rowView(row, finding)));
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PER_PAGE >= rows.length;
  write("count", `${figure(first + 1)} to ${figure(first + page.length)} of ${counted(rows.length, "row")}`);
}

byId("filter").onchange = () => show(0);
byId("previous").onclick = () => show(first - PER_PAGE);
byId("next").onclick = () => show(first + PER_PAGE);
for (const button of document.querySelectorAll("[data-finding]")) {
  button.onclick = () => {
    byId("filter").value = button.dataset.finding;
    show(0);
    byId("browse").scrollIntoView();
  };
}
show(0);
