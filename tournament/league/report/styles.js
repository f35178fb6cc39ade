// How the teams play, and which of them play alike.

function stylesView() {
  const { teams: names, cosine } = DATA.similarity, teams = names.map(name => TEAM_NAMED.get(name));
  const numberOf = new Map(teams.map((team, number) => [team, number]));
  const [play, controls] = [PLAY_COLUMNS, CONTROL_COLUMNS].map(columns => new SortedTable([RANK, TEAM, ...columns], teams, TEAMS_A_PAGE));
  const filter = text => [play, controls].forEach(table => table.show(teams.filter(team => nameHolds(team, text))));
  const map = square(teams, (team, other) => {
    const value = cosine[numberOf.get(team)][numberOf.get(other)], text = fixed(2)(value);
    return { value, text, title: `${team.name} and ${other.name}: ${text}`, address: address({ view: "team", team: other.name }) };
  });
  return [
    element("div", { class: "filters" },
      searchBox("Find a team", "", filter),
      note("From the matches that nobody forfeited. A dash stands for what is not known."),
    ),
    heading("Play"), play.root, glossary(PLAY_COLUMNS),
    heading("Controls"), controls.root, glossary(CONTROL_COLUMNS),
    heading("Who plays alike"),
    note("Two teams are alike when the figures above, but for thinking, stray from the league's average in the same ways."),
    colourKey("−1: opposite", "0: unrelated", "1: alike"),
    map,
  ];
}
