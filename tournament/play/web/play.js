// Joins the parts, and shows the menu whenever the match is not running.

const connection = new Connection(), view = new LiveView();
const orders = new OrdersPanel(connection, view);
const webcam = new Webcam(connection);
const command = name => connection.send("command", { name });
const isPlaying = () => view.status.phase === "playing";
let drives = 0; // how many changes of the controls have been sent

function resultText({ result: { score, names }, drives, side }) {
  if (score[0] === score[1]) return "A draw";
  const winner = Number(score[1] > score[0]);
  if (!drives) return `${names[winner]} wins`;
  return winner === side ? "You win" : "You lose";
}

function menuOf(status) {
  const forfeits = status.result?.forfeits.join("\n");
  const length = `The match ends after ${clock(status.steps).slice(0, -2)}, or ${status.max_score} goals in all.`;
  return {
    loading: () => ({ heading: "Loading the match…" }),
    ready: () => ({ heading: status.drives ? `You are ${SIDES[status.side]} 1` : "Ready", text: length, go: "Start" }),
    paused: () => ({ heading: "Paused", go: "Resume", more: ["rematch", "save"] }),
    over: () => ({ heading: `${resultText(status)}, ${status.result.score.join(" : ")}`, text: forfeits, go: "Rematch", more: ["save"] }),
    replaced: () => ({ heading: "The game is open in another tab", go: "Play here" }),
    lost: () => ({ heading: "The game has stopped", text: "Run python -m tournament.play again, and this page will join it." }),
  }[status.phase]();
}

function proceed() {
  if (part("lesson").open) return;
  const { phase } = view.status;
  if (phase === "replaced") connection.open();
  else command(phase === "over" ? "rematch" : "resume");
}

function showStatus(news) {
  view.setStatus(news);
  const { status } = view;
  part("menu").hidden = isPlaying();
  part("pause").disabled = !isPlaying();
  part("sidekick").hidden = !status.has_sidekick;
  part("keys").hidden = !status.drives || !["ready", "paused"].includes(status.phase);
  part("map").classList.toggle("markable", !!status.has_sidekick);
  if (isPlaying()) {
    document.activeElement.blur();
    return document.hidden ? command("pause") : input.update(true);
  }
  const { heading, text = "", go, more = [] } = menuOf(status);
  setText(part("menu-heading"), heading);
  setText(part("menu-text"), text);
  setText(part("go"), go ?? "");
  part("go").hidden = !go;
  for (const id of ["rematch", "save"]) part(id).hidden = !more.includes(id);
}

const input = new Input({
  isPlaying,
  proceed,
  pause: () => (view.status.phase === "paused" ? proceed() : command("pause")),
  signal: gesture => orders.signal(gesture),
  drive: controls => connection.send("drive", { ...controls, number: ++drives }),
});
new Lesson(webcam, () => command("pause"));
part("go").onclick = proceed;
for (const name of ["pause", "rematch", "save"]) part(name).onclick = () => command(name);
part("notice").onclick = () => notify("");
addEventListener("click", event => event.detail && event.target.closest("button")?.blur()); // Enter stays "go on"
document.addEventListener("visibilitychange", () => document.hidden && command("pause"));
connection.on("status", showStatus);
connection.on("picture", picture => view.show(picture));
connection.on("notice", ({ text }) => notify(text));
connection.open();
