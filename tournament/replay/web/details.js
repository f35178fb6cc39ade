// The panel beside the rink: a list of what happened, and whatever the agents reported.

const LEAD_IN = { goal: 30, shot: 15, stuck: 10 }; // steps shown before each kind of event
const MOST_PINNED = 3; // plots on the timeline, so that the rink keeps its room

function eventsOf(clip) {
  const goals = clip.goals.map(({ step, team, player }) => {
    const who = player === null ? `for ${SIDES[team]}` : `by ${kartLabel(player)}`;
    const kind = player !== null && player % 2 !== team ? "Own goal" : "Goal";
    return { kind: "goal", step, team, text: `${kind} ${who}, ${clip.score(step).join(":")}` };
  });
  const shots = clip.shots.map(({ step, player, on_target }) => {
    const text = `${on_target ? "Shot" : "Wide shot"} by ${kartLabel(player)}`;
    return { kind: "shot", step, team: player % 2, text, wide: !on_target };
  });
  const spells = clip.stuck_spells.map(({ player, start, end }) => {
    const text = `${kartLabel(player)} stuck for ${((end - start) * RINK.stepSeconds).toFixed(1)} s`;
    return { kind: "stuck", step: start, team: player % 2, text: text[0].toUpperCase() + text.slice(1) };
  });
  return [...goals, ...shots, ...spells].sort((one, other) => one.step - other.step);
}

class Details {
  // `watch` plays from a row.
  constructor(root, timeline, watch) {
    Object.assign(this, { root, timeline, watch });
    const tabs = [...root.querySelectorAll("[role=tab]")];
    for (const chosen of tabs) {
      chosen.onclick = () => {
        for (const tab of tabs) {
          tab.setAttribute("aria-selected", tab === chosen);
          root.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
        }
      };
    }
  }

  load(clip) {
    Object.assign(this, { clip, events: eventsOf(clip), readings: [], pinned: [] });
    this.#fill("events", this.events.map(event => this.#eventButton(event)), "No goals, shots or stuck karts.");
    const errors = [0, 1].map(team => ({ team, values: clip.beliefErrors(team) }));
    const believers = errors.filter(({ values }) => values.some(value => value !== null));
    if (believers.length) this.timeline.addLane("belief's error, m", believers);
    const reported = clip.notes.flatMap((notes, team) =>
      Object.entries(notes.values ?? {}).map(([name, values]) => this.#reading(name, { team, values })),
    );
    const rows = [...believers.map(line => this.#reading("belief's error, m", line)), ...reported];
    this.#fill("notes", rows, "These teams reported nothing. Each number in an agent's notes() is plotted here.");
  }

  #fill(id, rows, ifNone) {
    this.root.getElementById(id).replaceChildren(...(rows.length ? rows : [element("p", {}, ifNone)]));
  }

  #eventButton(event) {
    const mark = element("i", { class: `mark ${event.kind} ${SIDES[event.team]} ${event.wide ? "wide" : ""}` });
    const time = element("time", {}, clock(this.clip.first_step + event.step));
    event.button = element("button", { class: `event ${event.kind}` }, mark, element("span", {}, event.text), time);
    event.button.onclick = () => this.watch(event.step - LEAD_IN[event.kind]);
    return event.button;
  }

  #reading(name, line) {
    const value = element("output");
    this.readings.push({ value, values: line.values });
    const heading = element("div", {}, element("span", { class: SIDES[line.team], title: name }, name), value);
    if (!line.values.some(entry => typeof entry === "number")) return element("div", { class: "reading" }, heading);
    const { picture, range } = plotLines([line]);
    const plot = element("div", { class: "lane" }, picture, element("span", {}, range));
    const attributes = { class: "reading", "aria-pressed": false, title: "Show this on the timeline" };
    const button = element("button", attributes, heading, plot);
    button.onclick = () => this.#togglePin(button, name, line);
    return button;
  }

  #togglePin(button, name, line) {
    const pin = this.pinned.find(other => other.button === button);
    if (pin) return this.#unpin(pin);
    button.setAttribute("aria-pressed", true);
    this.pinned.push({ button, lane: this.timeline.addLane(name, [line]) });
    if (this.pinned.length > MOST_PINNED) this.#unpin(this.pinned[0]);
  }

  #unpin(pin) {
    pin.lane.remove();
    pin.button.setAttribute("aria-pressed", false);
    this.pinned = this.pinned.filter(other => other !== pin);
  }

  show(row) {
    this.root.getElementById("notes").style.setProperty("--now", `${(100 * row) / Math.max(this.clip.last, 1)}%`);
    for (const { value, values } of this.readings) {
      setText(value, typeof values[row] === "number" ? shortNumber(values[row]) : (values[row] ?? "–"));
    }
    const latest = this.events.findLast(event => event.step <= row);
    for (const event of this.events) event.button.classList.toggle("latest", event === latest);
  }
}
