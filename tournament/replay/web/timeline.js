// The strip that scrubs: red's events above its line and blue's below, and then a lane for each plotted number.

const shortNumber = value => String(Number(value.toPrecision(4)));

// Lines of {values, team} on one scale, as a picture that stretches to fit. Gaps stay gaps.
function plotLines(lines) {
  const numbers = lines.flatMap(line => line.values).filter(value => typeof value === "number");
  const low = numbers.reduce((a, b) => Math.min(a, b)), high = numbers.reduce((a, b) => Math.max(a, b));
  const height = value => (high > low ? 96 - (92 * (value - low)) / (high - low) : 50);
  const paths = lines.map(({ values, team }) => {
    const moves = values.map((value, row) => {
      if (typeof value !== "number") return "";
      const point = `${row} ${height(value).toFixed(1)}`;
      return typeof values[row - 1] === "number" ? `L${point}` : `M${point}h0`;
    });
    return element("path", { d: moves.join(""), class: SIDES[team] });
  });
  const viewBox = `0 0 ${Math.max(lines[0].values.length - 1, 1)} 100`;
  const picture = element("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": true }, ...paths);
  return { picture, range: `${shortNumber(low)} to ${shortNumber(high)}` };
}

class Timeline {
  constructor(strip, seek) {
    this.strip = strip;
    const rowAt = event => {
      const { left, width } = strip.getBoundingClientRect();
      return Math.round(clamp((event.clientX - left) / width, 0, 1) * this.clip.last);
    };
    strip.onpointerdown = event => {
      strip.setPointerCapture(event.pointerId);
      seek(rowAt(event));
    };
    strip.onpointermove = event => {
      strip.title = `${clock(this.clip.first_step + rowAt(event))}, step ${this.clip.first_step + rowAt(event)}`;
      if (strip.hasPointerCapture(event.pointerId)) seek(rowAt(event));
    };
  }

  load(clip) {
    this.clip = clip;
    const mark = (kind, team, start, end = start) => {
      const style = `left: ${this.#percent(start)}; width: ${this.#percent(Math.min(end, clip.last) - start)}`;
      return element("i", { class: `mark ${kind} ${SIDES[team]}`, style });
    };
    const marks = [
      ...clip.stuck_spells.map(({ player, start, end }) => mark("stuck", player % 2, start, end)),
      ...clip.shots.map(({ player, step, on_target }) => mark(on_target ? "shot" : "shot wide", player % 2, step)),
      ...clip.goals.map(({ team, step }) => mark("goal", team, step)),
    ];
    this.strip.replaceChildren(element("div", { class: "lane events" }, ...marks));
    this.strip.setAttribute("aria-valuemin", clip.first_step);
    this.strip.setAttribute("aria-valuemax", clip.first_step + clip.last);
  }

  // Returns the lane, which the caller may remove.
  addLane(title, lines) {
    const { picture, range } = plotLines(lines);
    const lane = element("div", { class: "lane" }, picture, element("span", {}, `${title}: ${range}`));
    return this.strip.appendChild(lane);
  }

  #percent(rows) {
    return `${(100 * rows) / Math.max(this.clip.last, 1)}%`;
  }

  show(time) {
    this.strip.style.setProperty("--now", this.#percent(time));
    this.strip.setAttribute("aria-valuenow", this.clip.first_step + Math.floor(time));
  }
}
