// What is shown of a team, and what each figure means.

const INTERVAL = "The small figures are a 95% interval.";
const RANK = { label: "Rank", leastFirst: true, value: team => team.rank, cell: team => rankBadge(team.rank) };
const TEAM = { label: "Team", kind: "text name", value: team => team.name, cell: teamLink };

function estimated(label, key, format, help, kind = "wide") {
  return { label, kind, help: `${help} ${INTERVAL}`, value: team => team[key]?.value, cell: team => estimate(team[key], format) };
}

const RECORD_COLUMNS = [
  { label: "Won", hasInitial: true, value: team => team.wins, help: "Matches won, those by forfeit included." },
  { label: "Drawn", hasInitial: true, value: team => team.draws },
  { label: "Lost", hasInitial: true, value: team => team.losses, help: "Matches lost. If both teams fail, both lose." },
  {
    label: "Goals", kind: "wide", value: team => team.goals_for, cell: team => `${team.goals_for}:${team.goals_against}`,
    help: "Scored and conceded in all. A forfeit counts as 0:3, or as the goals conceded by then if those are more.",
  },
  {
    label: "Goal diff.", kind: DATA.byWins ? "" : "wide", help: "Goals scored less goals conceded.",
    value: team => team.goals_for - team.goals_against, cell: team => signed(team.goals_for - team.goals_against),
  },
  estimated(
    "Rating", "rating", fixed(0),
    "Strength in Elo points, allowing for whom a team met. The average is 0, and a team 200 ahead wins three in four." +
      (DATA.groups.length ? " Ratings compare teams of one group only." : ""),
    DATA.byWins ? "wide" : "",
  ),
  estimated("Win rate", "win_rate", percent, "The share of its matches that it won."),
  estimated("Scored", "scored", fixed(2), "Goals a match, without forfeits."),
  estimated("Conceded", "conceded", fixed(2), "Goals against it a match, without forfeits."),
  estimated("Pace", "scored_per_1200", fixed(1), "Goals in two minutes of play (1,200 steps). It parts teams that always win 3:0."),
  { label: "Forfeits", kind: "wide", value: team => team.forfeits, help: "Matches in which it did not load, crashed, took too long or gave no proper action." },
  { label: "Walkovers", kind: "wide", value: team => team.wins_by_forfeit, help: "Its wins in which the other team forfeited." },
];

function statistic(label, key, format, help) {
  return { label, help, value: team => team.statistics[key], cell: team => format(team.statistics[key]) };
}

const PLAY_COLUMNS = [
  statistic("Touches", "touches", fixed(1), "Times a match that its karts hit the puck."),
  statistic("Shots", "shots", fixed(1), "Touches a match that sent the puck fast at the goal, or not far wide of it."),
  statistic("On target", "shot_accuracy", percent, "The share of its shots that were aimed between the posts."),
  statistic("Own goals", "own_goals", fixed(2), "Goals a match against it in which it touched the puck last."),
  statistic("Attacking", "territory", percent, "The share of play with the puck in the other team's half."),
  statistic("Stuck", "stuck", percent, "The share of the time that a kart had moved under 0.5 m in 1.5 s."),
  statistic("Thinking", "act_ms", value => `${value.toFixed(2)} ms`, "Time for one step. The course allows state agents 10 ms and image agents 50 ms."),
];

const CONTROL_COLUMNS = [
  statistic("Throttle", "throttle", percent, "The share of the time that a kart accelerated. The game does not tell what its own AI does."),
  statistic("Brake", "brake", percent, "The share of the time that a kart braked or reversed."),
  statistic("Left", "left", percent, "The share of the time that a kart steered left."),
  statistic("Right", "right", percent, "The share of the time that a kart steered right."),
  statistic("Drift", "drift", percent, "The share of the time that a kart drifted."),
  statistic("Nitro", "nitro", percent, "The share of the time that a kart asked for nitro."),
  statistic("Fire", "fire", percent, "The share of the time that a kart fired its item."),
  statistic("Rescue", "rescue", percent, "The share of the time that a kart asked to be rescued."),
];

const STYLE_COLUMNS = [...PLAY_COLUMNS, ...CONTROL_COLUMNS];
