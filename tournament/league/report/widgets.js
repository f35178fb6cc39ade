// The small parts that several views share.

const address = fields => `#${new URLSearchParams(fields)}`;
const link = (fields, ...children) => element("a", { href: address(fields) }, ...children);
const teamLink = team => (team.rank ? link({ view: "team", team: team.name }, nameOf(team)) : nameOf(team));
const note = (...children) => element("p", { class: "note" }, ...children);
const heading = text => element("h2", {}, text);

const fixed = digits => value => value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const percent = value => `${Math.round(100 * value)}%`;
const signed = value => (value > 0 ? "+" : "") + fixed(0)(value);
const duration = steps => clock(steps).slice(0, -2);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// A long name wraps after an underscore, and a right-to-left one does not turn the score round.
function nameOf(team) {
  return element("bdi", {}, ...team.name.split(/(?<=_)/).flatMap(part => [part, element("wbr")]));
}

// The rest of the word is left out on a phone.
const shortened = (start, rest) => [start, element("span", { class: "wide" }, rest)];

function estimate({ value, low, high }, format) {
  const interval = low === null ? "one start" : `${format(low)} to ${format(high)}`;
  return element("span", { class: "estimate" }, format(value), " ", element("small", {}, interval));
}

function rankBadge(rank) {
  return element("span", { class: `rank rank-${rank}` }, rank);
}

function watchLink(match, label = shortened("▶", " Watch")) {
  if (!match.clip) return element("span", { class: "note", title: "This match has no replay." }, "None");
  return element("a", { class: "watch", href: address({ clip: match.clip }), "aria-label": "Watch the replay" }, ...label);
}

// One result from a team's point of view. It opens the replay, or says why there is none.
function chip({ match, side, scored, conceded, ending }) {
  const href = address(match.clip ? { clip: match.clip } : { view: "match", match: match.number });
  const title = `${STAGES[match.stage]} match, ${ending} as ${SIDES[side]}${match.isForfeit ? ", by forfeit" : ""}`;
  const text = `${scored}:${conceded}${match.isForfeit ? "*" : ""}`;
  return element("a", { class: `chip ${ending}`, href, title }, text);
}

function card(label, figure, ...details) {
  const parts = [element("small", {}, label), element("strong", {}, figure), element("span", {}, ...details)];
  return element("div", { class: "card" }, ...parts);
}

// From −1 (orange) through 0 (grey) to 1 (blue), a pair that colour-blind readers can tell apart.
function shade(value) {
  const strength = Math.round(100 * Math.abs(value));
  return `background: color-mix(in srgb, var(${value < 0 ? "--low" : "--high"}) ${strength}%, var(--even))`;
}

function colourKey(low, middle, high) {
  const labels = [low, middle, high].map(text => element("span", {}, text));
  return element("div", { class: "key" }, element("div", { class: "scale" }), element("div", {}, ...labels));
}

function searchBox(label, value, onInput) {
  const box = element("input", { type: "search", placeholder: label, "aria-label": label, value });
  box.oninput = () => onInput(box.value);
  return box;
}

function choice(label, options, value, onChange) {
  const menu = element("select", { "aria-label": label });
  menu.append(...options.map(([key, text]) => element("option", { value: key }, text)));
  menu.value = options.some(([key]) => key === value) ? value : "";
  menu.onchange = () => onChange(menu.value);
  return menu;
}

const nameHolds = (team, text) => team.name.toLowerCase().includes(text.trim().toLowerCase());

// The pieces of a message are prose and code in turn.
function messageBox(pieces) {
  return element("pre", {}, ...pieces.map((piece, number) => (number % 2 ? element("code", {}, piece) : piece)));
}
