// The text, and the four controls. A box is never rewritten while it is being typed in.
const { tokens } = data, { textOf, boundary, cellAt, cellsAt } = reading(tokens);
const USUAL_SIZES = [...range(16).map((at) => at + 1), 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096];
const CONTROLS = { length: "max-length", stride: "stride", size: "batch-size", index: "index" };
const chosen = {}, typed = {};
const boxOf = (key) => byId(`${CONTROLS[key]}-number`);
const sliderOf = (key) => byId(CONTROLS[key]);
const isValid = (box) => Number.isSafeInteger(box.valueAsNumber) && box.valueAsNumber >= Number(box.min);

// A size's slider stops at the usual sizes and at the last one typed, so moving it never changes its scale.
const stopsOf = (key) => [...new Set([...USUAL_SIZES, typed[key]])].sort((a, b) => a - b);

// The settings in force, with the counts that follow from them.
function settings() {
  const counts = pipeline.account(tokens.length, chosen.length, chosen.stride, chosen.size);
  const windows = counts?.windows ?? 0, last = Math.max(0, windows - 1);
  return { ...chosen, counts, windows, last, index: Math.min(chosen.index, last) };
}

function choose(values) {
  for (const [key, value] of Object.entries(values)) boxOf(key).value = chosen[key] = value;
  draw();
}

function complaints({ last }) {
  const found = Object.keys(CONTROLS).filter((key) => !isValid(boxOf(key))).map((key) => {
    const box = boxOf(key);
    return `The ${box.labels[0].textContent} must be a whole number, ${box.min} or more. The page still uses ${figure(chosen[key])}.`;
  });
  return chosen.index > last ? [...found, `The last window is ${figure(last)}.`] : found;
}

function warnings({ length, stride, size, windows }) {
  if (!windows) return [sentence("too_short", { tokens: tokens.length, needed: length + 1 })];
  const all = windows === 1 ? "the only window" : `all ${counted(windows, "window")}`;
  const gap = stride - length - 1; // a window's last target is not skipped (A4)
  return [windows < size && sentence("no_full_batch", { all }), gap >= 0 && windows > 1 && sentence(gap ? "gaps" : "no_gap", { gap })];
}

views.push(() => {
  const now = settings();
  if (chosen.index > now.last && document.activeElement !== boxOf("index")) boxOf("index").value = chosen.index = now.last;
  boxOf("index").max = now.last;
  for (const key of Object.keys(CONTROLS)) {
    boxOf(key).setAttribute("aria-invalid", !isValid(boxOf(key)));
    if (!stopsOf(key).includes(now[key])) typed[key] = now[key];
    const stops = stopsOf(key);
    Object.assign(sliderOf(key), key === "index" ? { max: now.last, value: now.index } : { max: stops.length - 1, value: stops.indexOf(now[key]) });
    sliderOf(key).setAttribute("aria-valuetext", now[key]);
  }
  write("warnings", [...complaints(now), ...warnings(now)].filter(Boolean).join(" "));
});

for (const key of Object.keys(CONTROLS)) {
  const box = boxOf(key), slider = sliderOf(key);
  box.value = chosen[key] = typed[key] = Number(box.defaultValue); // a browser may have restored another value
  box.oninput = () => {
    if (isValid(box)) chosen[key] = typed[key] = box.valueAsNumber;
    draw();
  };
  slider.oninput = () => choose({ [key]: key === "index" ? slider.valueAsNumber : stopsOf(key)[slider.valueAsNumber] });
}

// Moving the window by pointer, which needs no slider.
const goTo = (index) => choose({ index: Math.max(0, Math.min(index, settings().last)) });
byId("first-window").onclick = () => goTo(0);
byId("previous-window").onclick = () => goTo(settings().index - 1);
byId("next-window").onclick = () => goTo(settings().index + 1);
byId("last-window").onclick = () => goTo(Infinity);
byId("coverage").onpointerdown = byId("coverage").onpointermove = ({ buttons, clientX, pointerId, currentTarget: bar }) => {
  if (buttons !== 1) return;
  bar.setPointerCapture(pointerId);
  const { left, width } = bar.getBoundingClientRect();
  goTo(Math.floor((((clientX - left) / width) * tokens.length) / chosen.stride));
};
