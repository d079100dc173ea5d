// Break it: one mistake, its rows beside the right ones, and its change to the source.
const mistakes = new Map(Object.values(data.mistakes).flat().map((fault) => [fault.name, fault]));
const asSentence = (text) => `${/^[a-z]+ /.test(text) ? text[0].toUpperCase() : text[0]}${text.slice(1)}.`;
let mistakeDrawn = null;

function trialNodes({ how, summary, from, lines }) {
  const nodes = [element("h3", "", `Tried: ${how}`), element("p", "summary", summary)];
  if (!lines.length) return nodes;
  const table = scrolling(...lines.map(({ side, label, cells, more }) => row(`${side} ${label}`, [
    ...(cells?.length ? cells.map((cell) => tableCell(cell, cell.differs ? side : "")) : [element("td", "idle", "(none)")]),
    ...(more ? [element("th", "", `and ${figure(more)} more`)] : []),
  ])));
  const start = from ? ` Rows are shown from position ${figure(from)}.` : "";
  return [...nodes, table, element("p", "note", `The underlined cells differ.${start}`)];
}

function offerNodes({ says, trial, use, label }) {
  if (trial) return [element("p", "", says), ...trialNodes(trial)];
  const onclick = () => { use(); byId("mistake").focus(); }; // the button is about to go
  return [element("p", "", `${says} `, Object.assign(element("button", "", label), { type: "button", onclick }))];
}

function changeNodes({ file, lines }) {
  const shown = lines.map(({ side, code }) => element("span", side, `${side}:  ${code}`));
  return [element("h3", "", `The change to the reference's ${file}`), element("pre", "code", ...shown)];
}

whileOpen("mistakes", () => {
  const fault = mistakes.get(byId("mistake").value), isLive = "tokens" in data && fault.name in SLIPS;
  const key = isLive ? String([fault.name, chosen.length, chosen.stride]) : fault.name;
  if (key === mistakeDrawn) return;
  mistakeDrawn = key;
  const { trial, verdict, offer } = isLive ? liveMistake(fault.name) : fault;
  byId("not-live").hidden = isLive;
  write("mistake-name", fault.name);
  byId("mistake-terms").replaceChildren(...terms([
    ["In the code", asSentence(fault.cause)],
    ["In training", asSentence(fault.effect)],
    ["The fix", asSentence(`${fault.fix} (rule ${fault.rule})`)],
  ]));
  byId("trial").replaceChildren(
    ...(trial ? trialNodes(trial) : []),
    ...(verdict ? [element("p", "warning", trial && !isLive ? sentence("hidden_then") : verdict)] : []),
    ...(verdict && fault.needs ? [element("p", "", fault.needs)] : []),
    ...(offer ? offerNodes(offer) : []),
  );
  byId("changes").replaceChildren(...fault.changes.flatMap(changeNodes));
});

byId("mistake").onchange = draw;
