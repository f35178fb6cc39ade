// Draws the match as it arrives. Between two pictures the karts glide on, so the map is smooth and never late.

const TRAIL_STEPS = 20;
const GLIDE_DELAY = 30; // ms between drawings of the map

class LiveView {
  constructor() {
    Object.assign(this, { map: new RinkMap(part("map")), history: [], status: {}, spot: null, layout: "" });
    keepStageArranged(document);
    setInterval(() => this.status.phase === "playing" && this.drawMap(), GLIDE_DELAY);
  }

  setStatus(status) {
    this.status = { ...this.status, ...status };
    this.map.upwards = this.status.side ?? 0;
    if (status.phase === "loading") this.history = [];
    if (status.result) showScoreboard(document, status.result.names, status.result.score);
    this.drawMap();
  }

  async show(picture) {
    const { status } = this, players = status.camera_players;
    this.history = [...this.history.filter(({ step }) => step < picture.step).slice(-TRAIL_STEPS), picture];
    this.arrived = performance.now();
    const layout = `${picture.karts.length} ${players}`;
    if (layout !== this.layout) this.cards = dealCards(document, picture.karts.length, players);
    this.layout = layout;
    picture.karts.forEach(({ state, item, velocity, controls }, player) => {
      const words = [state, item && `holds ${item}`].filter(word => word).join(", ");
      this.cards[player].show({ state: words, speed: Math.hypot(...velocity), controls });
    });
    if (status.result) showScoreboard(document, status.result.names, status.result.score);
    else showScoreboard(document, picture.names, picture.score);
    setText(part("clock"), `${clock(status.steps - picture.step).slice(0, -2)} left`);
    this.drawMap();
    await this.#showCameras(picture, players);
    dispatchEvent(new CustomEvent("picture-shown", { detail: picture }));
  }

  async #showCameras(picture, players) {
    const sheet = await decodeSheet(picture.cameras);
    if (picture !== this.history.at(-1)) return; // a newer one has come
    players.forEach((player, place) => this.cards[player].showCamera(sheet, place, picture.karts[player].detection));
  }

  #trail(pointOf) {
    const points = this.history.map(pointOf);
    const broken = (point, index) => !point || (index && points[index - 1] && distance(point, points[index - 1]) > JUMP);
    return points.slice(points.findLastIndex(broken) + 1);
  }

  drawMap() {
    const picture = this.history.at(-1), { phase, drives, side } = this.status;
    if (!picture) return this.map.draw({ karts: [], puck: null });
    const late = (performance.now() - this.arrived) / 1000 / RINK.stepSeconds;
    const steps = phase === "playing" ? Math.min(late, 1) : 0;
    const glide = pointOf => {
      const trail = this.#trail(pointOf), now = pointOf(picture), before = trail.at(-2) ?? now;
      return now && now.map((value, axis) => value + (value - before[axis]) * steps);
    };
    const karts = picture.karts.map((kart, player) => ({
      ...kart,
      position: glide(({ karts }) => karts[player].position),
      ringed: drives && player === side,
    }));
    const trails = karts.map((_, player) => ({ points: this.#trail(({ karts }) => karts[player].position), team: player % 2 }));
    this.map.draw({
      karts,
      puck: glide(({ puck }) => puck),
      trails: [...trails, { points: this.#trail(({ puck }) => puck), team: null }],
      beliefs: picture.puck ? picture.beliefs.map((belief, team) => (drives && team === side ? null : belief)) : [],
      spot: this.status.has_sidekick && this.spot,
      banner: !picture.puck && phase === "playing" && "Goal",
    });
  }
}
