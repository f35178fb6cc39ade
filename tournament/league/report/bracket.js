// The knockout, with a column for each round.

function tieCard(tie) {
  const isBye = tie.teams.length === 1;
  const rows = tie.teams.map((name, number) => {
    const team = TEAM_NAMED.get(name) ?? { name };
    const figures = isBye ? [] : [element("strong", {}, tie.wins[number]), element("small", {}, counted(tie.goals[number], "goal"))];
    return element("div", { class: name === tie.winner ? "entrant through" : "entrant" }, teamLink(team), ...figures);
  });
  const fromFirstTeam = match => appearance(match, match.teams[0].name === tie.teams[0] ? 0 : 1);
  const chips = element("div", { class: "chips" }, ...tie.matches.map(number => chip(fromFirstTeam(MATCHES[number]))));
  const how = element("small", {}, isBye ? "A bye" : `Through ${tie.how}`);
  return element("div", { class: "slot" }, element("div", { class: "tie" }, ...rows, chips, how));
}

function bracketView() {
  const rounds = DATA.bracket.map(round => element("section", { class: "round" }, element("h2", {}, round.name), ...round.ties.map(tieCard)));
  const winner = DATA.bracket.at(-1).ties[0].winner;
  const trophy = element("div", { class: "tie champion" }, "★ ", teamLink(TEAM_NAMED.get(winner) ?? { name: winner }));
  return [
    note("The large figure is matches won. Goal difference breaks a tie, and then more matches. Choose a score to watch it; the upper team's goals come first."),
    element("div", { class: "bracket" }, ...rounds, element("section", { class: "round" }, element("h2", {}, "Champion"), element("div", { class: "slot" }, trophy))),
  ];
}
