// The league's data as objects. Anything that is looked up by a team's name is a Map, since a name can be any text.

const TEAMS = DATA.names.map((name, number) => ({ name, ...DATA.standings[number], appearances: [] }));
const RANKED = TEAMS.slice(0, DATA.standings.length);
const TEAM_NAMED = new Map(TEAMS.map(team => [team.name, team]));
const STAGES = { table: DATA.groups.length ? "Group" : "League", play_off: "Play-off", knockout: "Knockout" };

const MATCHES = DATA.matches.map(([teams, score, faults, steps, stage, flags, clip], number) => ({
  number, score, steps, clip,
  teams: teams.map(team => TEAMS[team]),
  faults: faults.map(fault => DATA.texts[fault]), // why each side forfeited, or null
  isForfeit: faults.some(Boolean),
  stage: DATA.texts[stage],
  flags: DATA.texts[flags],
}));

// A match as one of its teams sees it.
function appearance(match, side) {
  const scored = match.score[side], conceded = match.score[1 - side];
  const ending = match.faults[side] || scored < conceded ? "lost" : scored > conceded ? "won" : "drew";
  return { match, side, scored, conceded, ending, opponent: match.teams[1 - side] };
}

for (const match of MATCHES) match.teams.forEach((team, side) => team.appearances.push(appearance(match, side)));

// For each opponent: the matches, and how many the team won, drew and lost.
function meetingsOf(team, appearances = team.appearances) {
  const meetings = new Map();
  for (const each of appearances) {
    const { opponent } = each;
    if (!meetings.has(opponent)) meetings.set(opponent, { opponent, won: 0, drew: 0, lost: 0, appearances: [] });
    meetings.get(opponent)[each.ending] += 1;
    meetings.get(opponent).appearances.push(each);
  }
  return meetings;
}

const problemsOf = team => DATA.problems.filter(problem => problem.team === team.name);

function rematchCommand(match) {
  const lookUp = (table, team) => (Object.hasOwn(table, team.name) ? table[team.name] : "");
  const model = match.teams.map(team => lookUp(DATA.models, team)).find(Boolean) ?? "";
  const teams = match.teams.map(team => lookUp(DATA.arguments, team));
  return ["python -m tournament.runner", ...teams, match.flags, model].join(" ").trim();
}
