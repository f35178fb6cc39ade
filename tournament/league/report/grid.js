// Who beat whom: a square with a row and a column for each team.

const MOST_TEAMS_WITH_FIGURES = 30; // a larger square has colours only, so that it fits on a screen

// `cellOf(row, column)` gives null, or a `value` from −1 to 1 with a `text`, a `title` and an `address`.
function square(teams, cellOf) {
  const isSmall = teams.length <= MOST_TEAMS_WITH_FIGURES;
  const reading = element("p", { class: "reading", "aria-hidden": "true" });
  const columnHeading = (team, number) => element("th", { title: team.name }, isSmall || number % 5 === 0 ? String(number + 1) : "");
  const rows = teams.map((team, number) => {
    const cells = teams.map(other => {
      const cell = other === team ? null : cellOf(team, other);
      if (!cell) return element("td", { class: other === team ? "self" : "" });
      const attributes = { href: cell.address, "aria-label": cell.title, style: shade(cell.value) };
      return element("td", {}, element("a", attributes, isSmall ? cell.text : ""));
    });
    return element("tr", {}, element("th", { scope: "row", title: team.name }, element("div", {}, `${number + 1} `, teamLink(team))), ...cells);
  });
  const head = element("thead", {}, element("tr", {}, element("th"), ...teams.map(columnHeading)));
  const table = element("table", { class: isSmall ? "square" : "square dense" }, head, element("tbody", {}, ...rows));
  table.onmouseover = table.onfocusin = event => setText(reading, event.target.getAttribute("aria-label") ?? "");
  return element("div", {}, element("div", { class: "sheet" }, table), reading);
}

function resultsSquare(teams) {
  const inTable = team => team.appearances.filter(each => each.match.stage === "table");
  const meetings = new Map(teams.map(team => [team, meetingsOf(team, inTable(team))]));
  return square(teams, (team, opponent) => {
    const met = meetings.get(team).get(opponent);
    return met && {
      value: (met.won - met.lost) / met.appearances.length,
      text: `${met.won}–${met.lost}`,
      title: `${team.name} against ${opponent.name}: won ${met.won}, drew ${met.drew}, lost ${met.lost}`,
      address: address({ view: "matches", team: team.name, opponent: opponent.name }),
    };
  });
}

function gridView() {
  const members = group => group.places.map(([name]) => TEAM_NAMED.get(name)).filter(Boolean);
  return [
    note("Each row is a team's wins and losses against the team of each column's number. Choose a cell for its matches."),
    colourKey("The row lost all", "Even", "The row won all"),
    ...(DATA.groups.length ? DATA.groups.flatMap(group => [heading(group.name), resultsSquare(members(group))]) : [resultsSquare(RANKED)]),
  ];
}
