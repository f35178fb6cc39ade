// The list of matches, and the page of one.

const MATCHES_A_PAGE = 50;

function sideColumn(label, side) {
  const cell = match => element("span", { class: appearance(match, side).ending }, teamLink(match.teams[side]));
  return { label, kind: `text name ${SIDES[side]}`, value: match => match.teams[side].name, cell };
}

const scoreOf = match => `${match.score.join(" : ")}${match.isForfeit ? "*" : ""}`;

const MATCH_COLUMNS = [
  { label: "Match", leastFirst: true, value: match => match.number, cell: match => link({ view: "match", match: match.number }, `#${match.number + 1}`),
    help: "Its page says why a team forfeited, and has the command that plays it again." },
  sideColumn("Red", 0),
  { label: "Score", kind: "score", value: match => Math.abs(match.score[0] - match.score[1]), cell: scoreOf,
    help: "Red's goals, then blue's. A star marks a forfeit. It sorts by the margin." },
  sideColumn("Blue", 1),
  { label: "Length", kind: "wide", value: match => match.steps, cell: match => duration(match.steps), help: "Minutes and seconds of play." },
  { label: "Stage", kind: "text wide", value: match => STAGES[match.stage] },
  { label: "Replay", cell: match => watchLink(match) },
];

// Each takes a match, and how it ended for the chosen team if there is one.
const KINDS_OF_MATCH = new Map([
  ["", ["Any result", () => true]],
  ["won", ["Won", (match, ending) => (ending ? ending === "won" : match.score[0] !== match.score[1])]],
  ["lost", ["Lost", (match, ending) => (ending ? ending === "lost" : match.isForfeit || match.score[0] !== match.score[1])]],
  ["drew", ["Drawn", match => !match.isForfeit && match.score[0] === match.score[1]]],
  ["forfeit", ["Forfeited", match => match.isForfeit]],
  ["play_off", ["Play-offs", match => match.stage === "play_off"]],
  ["knockout", ["Knockout", match => match.stage === "knockout"]],
]);

function chosenMatches(fields) {
  const team = TEAM_NAMED.get(fields.get("team")), opponent = TEAM_NAMED.get(fields.get("opponent"));
  const [, fits] = KINDS_OF_MATCH.get(fields.get("kind")) ?? KINDS_OF_MATCH.get("");
  const matches = team
    ? team.appearances.filter(each => fits(each.match, each.ending)).map(each => each.match)
    : MATCHES.filter(match => fits(match, null));
  return matches.filter(match => !opponent || match.teams.includes(opponent));
}

function matchesView(fields) {
  const table = new SortedTable(MATCH_COLUMNS, chosenMatches(fields), MATCHES_A_PAGE);
  const menu = (label, field, options) => choice(label, options, fields.get(field), value => {
    fields.set(field, value);
    rememberView(fields);
    table.show(chosenMatches(fields));
  });
  const names = DATA.names.toSorted(byName).map(name => [name, name]);
  const stages = new Set(MATCHES.map(match => match.stage));
  const kinds = [...KINDS_OF_MATCH].filter(([key]) => !(key in STAGES) || stages.has(key)).map(([key, [text]]) => [key, text]);
  const menus = [menu("Team", "team", [["", "Any team"], ...names]), menu("Opponent", "opponent", [["", "Any opponent"], ...names]), menu("Result", "kind", kinds)];
  return [element("div", { class: "filters" }, ...menus), table.root, glossary(MATCH_COLUMNS)];
}

function matchView(fields) {
  const match = MATCHES[Number(fields.get("match"))];
  if (!match) return [note("This league has no such match.")];
  const [red, blue] = match.teams.map((team, side) => element("span", { class: SIDES[side] }, teamLink(team)));
  const faults = match.teams.flatMap((team, side) =>
    match.faults[side] ? [element("h3", {}, "Why ", nameOf(team), " forfeited"), messageBox(match.faults[side])] : []);
  const others = link({ view: "matches", team: match.teams[0].name, opponent: match.teams[1].name }, "All their matches");
  return [
    element("div", { class: "scoreline" }, red, element("strong", {}, match.score.join(" : ")), blue),
    element("p", { class: "centred" }, `${STAGES[match.stage]} match ${match.number + 1}, ${duration(match.steps)} long. `, others),
    element("p", { class: "centred" }, match.clip ? watchLink(match, ["▶ Watch the replay"]) : "It has no replay."),
    ...faults,
    ...(match.flags ? [
      heading("Play it again"),
      note("Run this in the folder where the league was run. Add -r match.mp4 for a video, or -s match.pkl for a recording."),
      element("pre", { class: "command" }, rematchCommand(match)),
    ] : []),
  ];
}
