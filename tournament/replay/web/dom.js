// Small helpers for both pages. Text always goes in as text, never as markup.

const SIDES = ["red", "blue"];
const JUMP = 6; // m in one step; whatever moves further was put there

function element(tag, attributes = {}, ...children) {
  const isSvg = ["svg", "path"].includes(tag);
  const made = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
const sideOf = player => SIDES[player % 2];
const kartNumber = player => Math.floor(player / 2) + 1;
const kartLabel = player => `${sideOf(player)} ${kartNumber(player)}`;

function clock(step) {
  const tenths = Math.round(step * RINK.stepSeconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function showScoreboard(root, names, score) {
  SIDES.forEach((side, team) => {
    const name = root.getElementById(`${side}-name`);
    setText(name, names[team]);
    name.title = names[team];
  });
  setText(root.getElementById("score"), score.join(" : "));
}
