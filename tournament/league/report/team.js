// A team's own page, and the list of every team's problems.

function problemList(problems, withNames) {
  return problems.map(({ team, matches, message }) => {
    const count = `${withNames ? ", in" : "In"} ${counted(matches, "match", "matches")}`;
    return element("section", {}, element("h3", {}, withNames ? teamLink(TEAM_NAMED.get(team)) : "", count), messageBox(message));
  });
}

function problemsView() {
  return [note("What to tell each team: why it forfeited, and what else it should know."), ...problemList(DATA.problems, true)];
}

function opponentsTable(team) {
  const meetings = [...meetingsOf(team).values()].sort((first, second) => first.opponent.rank - second.opponent.rank);
  const columns = [
    { ...RANK, value: met => met.opponent.rank, cell: met => rankBadge(met.opponent.rank) },
    { ...TEAM, label: "Opponent", value: met => met.opponent.name, cell: met => teamLink(met.opponent) },
    ...[["Won", "won"], ["Drawn", "drew"], ["Lost", "lost"]].map(([label, key]) => ({ label, kind: "wide", value: met => met[key] })),
    { label: "Matches", kind: "text", cell: met => element("div", { class: "chips" }, ...met.appearances.map(chip)) },
  ];
  return new SortedTable(columns, meetings, TEAMS_A_PAGE).root;
}

// Each bar runs up to the league's largest figure, and its mark is the league's middle one.
function styleBars(team) {
  const bars = STYLE_COLUMNS.filter(column => column.value(team) !== null).map(column => {
    const all = RANKED.map(column.value).filter(value => value !== null).sort((first, second) => first - second);
    const middle = (all[Math.floor((all.length - 1) / 2)] + all[Math.floor(all.length / 2)]) / 2;
    const along = value => `${(100 * value) / (all.at(-1) || 1)}%`;
    const bar = element("div", { class: "bar" }, element("i", { style: `width: ${along(column.value(team))}` }), element("b", { style: `left: ${along(middle)}` }));
    return element("div", { title: column.help }, element("span", {}, column.label), bar, element("span", {}, column.cell(team)));
  });
  return element("div", { class: "bars" }, ...bars);
}

function mostAlike(team) {
  const { teams, cosine } = DATA.similarity, likeness = cosine[teams.indexOf(team.name)];
  const others = teams.map((name, number) => ({ name, likeness: likeness[number] })).filter(other => other.name !== team.name);
  const nearest = bestBy(others, other => other.likeness);
  return nearest?.likeness > 0 ? note("It plays most like ", teamLink(TEAM_NAMED.get(nearest.name)), ` (${nearest.likeness.toFixed(2)} of 1).`) : "";
}

function teamView(fields) {
  const team = TEAM_NAMED.get(fields.get("team"));
  if (!team?.rank) return [note("This league has no such team.")];
  const problems = problemsOf(team), hasStyle = DATA.similarity.teams.includes(team.name);
  const cards = RECORD_COLUMNS.map(column => element("div", { class: "card", title: column.help ?? "" }, element("small", {}, column.label), element("strong", {}, cellOf(column, team))));
  return [
    element("h2", { class: "team" }, rankBadge(team.rank), nameOf(team)),
    element("div", { class: "cards figures" }, ...cards),
    ...(problems.length ? [heading("Problems"), ...problemList(problems, false)] : []),
    element("div", { class: "halves" },
      element("section", {}, heading("Results"), note("Its goals come first, and a star marks a forfeit. Choose a score to watch that match."), opponentsTable(team)),
      hasStyle ? element("section", {}, heading("Style"), note("The upright mark is the league's median."), styleBars(team), mostAlike(team)) : "",
    ),
    glossary([...RECORD_COLUMNS, ...STYLE_COLUMNS]),
  ];
}
