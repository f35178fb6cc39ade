// The first view: the highlights, and the table or the groups' tables.

const bestBy = (items, merit) => items.reduce((best, item) => (merit(item) > merit(best) ? item : best), items[0]);

// The first few of some teams that share an honour.
function holders(teams) {
  const names = teams.slice(0, 2).flatMap((team, number) => (number ? [", ", teamLink(team)] : [teamLink(team)]));
  return element("span", {}, ...names, teams.length > 2 ? ` and ${teams.length - 2} more` : "");
}

// It is given only if some team did worse, so a league without goals has no best attack.
function honour(label, key, sign, unit) {
  const teams = RANKED.filter(team => team[key]);
  const best = bestBy(teams, team => sign * team[key].value)?.[key].value;
  const winners = teams.filter(team => team[key].value === best);
  return winners.length < teams.length ? card(label, holders(winners), `${best.toFixed(2)} ${unit}`) : "";
}

function highlights() {
  const leaders = RANKED.filter(team => team.rank === 1), { wins, draws, losses } = leaders[0];
  const record = leaders.length > 1 ? "Nothing parts them" : `Won ${wins}, drew ${draws}, lost ${losses}`;
  const cards = [
    DATA.bracket.length
      ? card("Champion", holders(leaders), link({ view: "bracket" }, "See the knockout"))
      : card("Top of the table", holders(leaders), record),
    honour("Best attack", "scored", 1, "goals a match"),
    honour("Best defence", "conceded", -1, "conceded a match"),
  ];
  const victories = RANKED.flatMap(team => team.appearances.filter(each => each.ending === "won" && !each.match.isForfeit));
  const matchCard = (label, { match, side, scored, conceded, opponent }, detail) =>
    card(label, teamLink(match.teams[side]), `${scored}:${conceded} against `, nameOf(opponent), detail, " ", match.clip ? watchLink(match, ["▶ Watch"]) : "");
  const quickest = bestBy(victories, each => -each.match.steps);
  if (quickest && MATCHES.some(match => !match.isForfeit && match.steps > quickest.match.steps)) {
    cards.push(matchCard("Quickest win", quickest, ` in ${duration(quickest.match.steps)}`));
  }
  const upsets = victories.filter(each => each.match.teams[each.side].rank > each.opponent.rank);
  const upset = bestBy(upsets, each => each.match.teams[each.side].rank - each.opponent.rank);
  if (upset) cards.push(matchCard("Biggest upset", upset, `, ranked ${upset.opponent.rank}`));
  return element("div", { class: "cards" }, ...cards);
}

function groupTable({ name, places }) {
  const placeOf = new Map(places), teams = places.map(([team]) => TEAM_NAMED.get(team)).filter(team => team?.rank);
  const qualified = new Set(DATA.bracket[0]?.ties.flatMap(tie => tie.teams));
  const badge = team => element("span", { class: `rank${qualified.has(team.name) ? " qualified" : ""}` }, placeOf.get(team.name));
  const place = { label: "Place", leastFirst: true, value: team => placeOf.get(team.name), cell: badge };
  return { name, teams, table: new SortedTable([place, TEAM, ...RECORD_COLUMNS], teams) };
}

function standingsView() {
  const parts = DATA.groups.length
    ? DATA.groups.map(groupTable)
    : [{ teams: RANKED, table: new SortedTable([RANK, TEAM, ...RECORD_COLUMNS], RANKED) }];
  const filter = text => parts.forEach(({ teams, table }) => table.show(teams.filter(team => nameHolds(team, text))));
  const hasLaterStages = MATCHES.some(match => match.stage !== "table");
  return [
    highlights(),
    element("div", { class: "filters" }, searchBox("Find a team", "", filter), note("Choose a heading to sort, or a name for that team's page.")),
    ...parts.flatMap(({ name, table }) => [name ? heading(name) : "", table.root]),
    DATA.groups.length ? note("A blue place went on to the knockout.") : "",
    hasLaterStages ? note("Play-offs and the knockout settle ranks, but do not count in these figures.") : "",
    glossary(RECORD_COLUMNS),
  ];
}
