// The address says which view is shown, so Back works and a link to any view can be passed on.

const VIEWS = new Map([
  ["standings", { draw: standingsView, tab: "Standings" }],
  ["bracket", DATA.bracket.length && { draw: bracketView, tab: "Knockout" }],
  ["grid", { draw: gridView, tab: "Grid" }],
  ["matches", { draw: matchesView, tab: "Matches" }],
  ["styles", DATA.similarity.teams.length && { draw: stylesView, tab: "Styles" }],
  ["problems", DATA.problems.length && { draw: problemsView, tab: "Problems" }],
  ["team", { draw: teamView }],
  ["match", { draw: matchView }],
].filter(([, view]) => view));

let shownFields = null;

function rememberView(fields) {
  shownFields = String(fields);
  history.replaceState(null, "", `#${fields}`);
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  // A replay opens over the view, which stays as it was, sorted and scrolled.
  if (shownFields !== null && (fields.has("clip") || String(fields) === shownFields)) return;
  shownFields = String(fields);
  const name = VIEWS.has(fields.get("view")) ? fields.get("view") : "standings";
  const tabs = [...VIEWS].filter(([, view]) => view.tab).map(([key, view]) =>
    element("a", { href: address({ view: key }), "aria-current": key === name ? "page" : "false" }, view.tab));
  document.getElementById("tabs").replaceChildren(...tabs);
  document.getElementById("view").replaceChildren(...VIEWS.get(name).draw(fields));
  scrollTo(0, 0);
}

addEventListener("hashchange", followAddress);
followAddress();
