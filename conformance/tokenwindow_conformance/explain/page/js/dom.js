// What every view needs: the data, the shared sentences, and building elements.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const range = (count) => Array.from({ length: count }, (_, at) => at);
const write = (id, text) => { byId(id).textContent = text; };
const figure = new Intl.NumberFormat("en-US").format;
const plural = (count, noun) => (count === 1 ? noun : { batch: "batches", entry: "entries" }[noun] ?? `${noun}s`);
const counted = (count, noun) => `${figure(count)} ${plural(count, noun)}`;

function sentence(name, values) {
  return data.sentences[name].replace(/\{(\w+):?([\w ]*)\}/g, (_, key, noun) => {
    if (typeof values[key] === "string") return values[key];
    return noun ? counted(values[key], noun) : figure(values[key]);
  });
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children); // strings become text nodes, never markup
  return node;
}

const row = (title, cells) => element("tr", "", Object.assign(element("th", "", title), { scope: "row" }), ...cells);
const headerRow = (titles) => element("tr", "", ...titles.map((title) => element("th", "", title)));
const terms = (pairs) => pairs.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]);

function scrolling(...rows) {
  return Object.assign(element("div", "scroll", element("table", "", ...rows)), { tabIndex: 0 });
}

// A table whose rows must be read whole never scrolls. Where it has no room, its rows wrap.
const isTooWide = (table) => table.offsetWidth > table.parentNode.clientWidth;

function fit(table) {
  table.classList.remove("wrapped");
  table.classList.toggle("wrapped", isTooWide(table));
}

function drawCountsTable(id, titles, named) {
  const cell = (count, at) => Object.assign(element("td", "", figure(count)), { title: titles[at] });
  byId(id).replaceChildren(headerRow(["", ...titles]), ...named.map(([name, counts]) => row(name, counts.map(cell))));
  fit(byId(id));
}

// A cell is {id, piece, whole, continues}, as in pieces.py.
function tableCell({ id, piece, whole }, className) {
  const above = whole ? [element("bdi", "whole", whole)] : [];
  return element("td", className, ...above, piece, ...(id === null ? [] : [element("small", "", id)]));
}

// Tokens in a line. Those that share a character's bytes stand together, under that character.
function underCharacters(cells, nodes) {
  const groups = [];
  cells.forEach((cell, at) => {
    if (!cell.continues || !groups.length) groups.push([]);
    groups.at(-1).push(at);
  });
  return groups.map((group) => {
    if (!cells[group[0]].whole) return nodes[group[0]];
    const text = cells[group[0]].whole;
    return element("span", "shared", element("bdi", "whole", text), element("span", "", ...group.map((at) => nodes[at])));
  });
}

// A view is drawn whenever a setting changes, but only while its section is open.
const views = [];
const draw = () => views.forEach((view) => view());

function whileOpen(id, view) {
  const drawIfOpen = () => byId(id).open && view();
  views.push(drawIfOpen);
  byId(id).ontoggle = drawIfOpen;
}
