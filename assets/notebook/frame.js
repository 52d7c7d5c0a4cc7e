// Fits a page into a notebook's cell: its height, its colours and its keys.

const root = document.documentElement;
const channels = (color) => color.match(/[\d.]+/g).map(Number);

function fitHeight() {
  frameElement.style.height = `${Math.ceil(root.getBoundingClientRect().height)}px`;
}

// A notebook's theme need not be the system's, so it is read from the text around the frame.
function matchTheme() {
  const styleOf = (element) => parent.getComputedStyle(element);
  const [red, green, blue] = channels(styleOf(frameElement).color);
  const theme = red + green + blue > 380 ? "dark" : "light";
  let paper = "";
  for (let around = frameElement; around && !paper; around = around.parentElement) {
    const color = styleOf(around).backgroundColor;
    if ((channels(color)[3] ?? 1) === 1) paper = color;
  }
  if (theme === root.dataset.theme && paper === root.style.getPropertyValue("--st-background-color")) return;
  root.dataset.theme = theme;
  root.style.setProperty("--st-background-color", paper);
  document.querySelector(".marl-player")?.player?.layOut();
}

if (frameElement) {
  new ResizeObserver(fitHeight).observe(root);
  matchTheme();
  setInterval(matchTheme, 500); // no event tells of a change of theme
}

// The player keeps a click from moving the focus, but keys reach only the frame that has it.
addEventListener("pointerdown", () => focus());
addEventListener("focus", () => root.classList.add("focused"));
addEventListener("blur", () => root.classList.remove("focused"));
