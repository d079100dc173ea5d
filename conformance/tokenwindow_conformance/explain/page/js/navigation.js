// Starting the page, and going to a section of it.
function measureControls() {
  document.documentElement.style.setProperty("--controls", `${byId("controls").offsetHeight}px`);
}

// The section is drawn first, or the page would be too short to bring it to the top.
function reveal(hash) {
  const section = byId(hash.slice(1));
  if (!section?.matches(".more")) return;
  section.open = true;
  draw();
  measureControls();
  section.scrollIntoView();
}

for (const link of document.querySelectorAll("nav a")) link.onclick = () => reveal(link.hash);
addEventListener("hashchange", () => reveal(location.hash));
new ResizeObserver(measureControls).observe(byId("controls"));

// Browsers do not scroll to a focused element that is on screen, even if the bar covers it.
document.addEventListener("focusin", ({ target }) => {
  const bar = byId("controls");
  const covered = bar.getBoundingClientRect().bottom - target.getBoundingClientRect().top;
  const isBelow = bar.compareDocumentPosition(target) === Node.DOCUMENT_POSITION_FOLLOWING;
  if (isBelow && covered > 0 && target.matches(":focus-visible")) scrollBy(0, -covered - 8);
});

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === drawnWidth) return; // a phone changes the height as it scrolls
  drawnWidth = innerWidth;
  draw();
});

draw();
reveal(location.hash);
