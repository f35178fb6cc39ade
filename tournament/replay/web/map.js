// The rink from above. A point is [x, z] in metres, and red attacks +z.
//
// A scene has `karts` ({position, heading, state, stuck, ringed}) and `puck` (null while it is hidden), and may have
// `beliefs`, `trails` ({points, team}), `shot` ({from, to, team}), `goal` ({position, team}), `spot` and `banner`.

const MAP_WIDTH = 96, MAP_LENGTH = 2 * RINK.goalBackZ + 3; // m, with room for the boards
const ICE = "#eaf4f8", ICE_LINES = "#c5d8e2", BOARDS = "#7d92a6", INK = "#141b24", AMBER = "#e08a00", GREEN = "#0c8a4d";

class RinkMap {
  // `upwards` is the team that attacks the top when the map stands upright.
  constructor(canvas, upwards = 0) {
    Object.assign(this, { canvas, upwards, pen: canvas.getContext("2d"), scene: null, labels: [] });
    new ResizeObserver(() => this.#fit()).observe(canvas);
  }

  // Pixels a metre in a box of this size, with the rink upright or on its side.
  static scaleIn(width, height) {
    return Math.min(Math.min(width, height) / MAP_WIDTH, Math.max(width, height) / MAP_LENGTH);
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this, { width, height, scale: RinkMap.scaleIn(width, height) });
    this.fontSize = clamp(this.scale * 2.9, 11, 40);
    this.kartRadius = Math.max(this.scale * 1.8, 7);
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    if (this.scene) this.draw(this.scene);
  }

  // A direction on the ice as a direction on the screen. It is its own inverse.
  #turn([x, z]) {
    if (this.width > this.height) return [z, x];
    return this.upwards ? [-x, z] : [x, -z];
  }

  pixel(point) {
    const [right, down] = this.#turn(point);
    return [this.width / 2 + right * this.scale, this.height / 2 + down * this.scale];
  }

  pointAt(left, top) {
    return this.#turn([(left - this.width / 2) / this.scale, (top - this.height / 2) / this.scale]);
  }

  draw(scene) {
    this.scene = scene;
    if (!this.scale) return;
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.clearRect(0, 0, this.width, this.height);
    Object.assign(this.pen, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.#rink();
    if (scene.spot) this.#spot(scene.spot);
    for (const trail of scene.trails ?? []) this.#trail(trail);
    if (scene.shot) this.#path([scene.shot.from, scene.shot.to]).#stroke(RINK.colours[scene.shot.team], 0.4, true);
    scene.beliefs?.forEach((belief, team) => belief && this.#belief(belief, team, scene.puck));
    if (scene.goal) this.#text("★", this.pixel(scene.goal.position), RINK.colours[scene.goal.team], 2.2);
    scene.karts.forEach((kart, player) => this.#kart(kart, player));
    if (scene.puck) this.#circle(scene.puck, this.#puckRadius()).#stroke("white", 0.5).#fill(INK);
    this.#labels(scene);
    if (scene.banner) this.#text(scene.banner, this.pixel([0, 0]), INK, 2.2);
  }

  #puckRadius() {
    return Math.max(RINK.puckRadius * this.scale * 1.2, 4);
  }

  #path(points, closed = false) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...this.pixel(point));
    if (closed) this.pen.closePath();
    return this;
  }

  #circle(centre, pixels) {
    this.pen.beginPath();
    this.pen.arc(...this.pixel(centre), pixels, 0, 2 * Math.PI);
    return this;
  }

  #fill(colour) {
    this.pen.fillStyle = colour;
    this.pen.fill();
    return this;
  }

  #stroke(colour, metres, dashed = false) {
    const pixels = Math.max(metres * this.scale, 1);
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: pixels });
    this.pen.setLineDash(dashed ? [2 * pixels, 3 * pixels] : []);
    this.pen.stroke();
    return this;
  }

  #text(text, [x, y], colour, size = 1) {
    Object.assign(this.pen, { font: `600 ${size * this.fontSize}px system-ui, sans-serif`, fillStyle: colour });
    this.pen.fillText(text, x, y);
  }

  #rink() {
    const { goalHalfWidth: half, goalZ, goalBackZ } = RINK, side = RINK.outline[0][0];
    this.#path(RINK.outline, true).#stroke(BOARDS, 1.6).#fill(ICE);
    this.#path([[-side, 0], [side, 0]]).#stroke(ICE_LINES, 0.4);
    this.#circle([0, 0], 9 * this.scale).#stroke(ICE_LINES, 0.4);
    RINK.colours.forEach((colour, team) => {
      const end = team ? 1 : -1, posts = [[-half, end * goalZ], [half, end * goalZ]];
      this.#path([posts[0], [-half, end * goalBackZ], [half, end * goalBackZ], posts[1]]);
      this.#fill(ICE).#fill(`${colour}30`).#stroke(BOARDS, 0.8);
      this.#path(posts).#stroke(colour, 1);
      this.#path([[-7, end * 33], [0, end * 27], [7, end * 33]]).#stroke(`${colour}26`, 2.4);
      this.#path([[-7, end * 39], [0, end * 33], [7, end * 39]]).#stroke(`${colour}26`, 2.4);
      const caption = this.width > this.height ? [-17, end * 33] : [0, end * 20];
      this.#text(`${SIDES[team]} attacks`, this.pixel(caption), `${colour}80`);
    });
  }

  #trail({ points, team }) {
    const colour = team === null ? INK : RINK.colours[team];
    this.pen.lineCap = "butt"; // round ends would overlap, and show as beads
    for (let index = 1; index < points.length; index++) {
      this.pen.globalAlpha = (0.55 * index) / points.length;
      this.#path([points[index - 1], points[index]]).#stroke(colour, 0.5);
    }
    Object.assign(this.pen, { globalAlpha: 1, lineCap: "round" });
  }

  #belief([x, z, spread], team, puck) {
    const colour = RINK.colours[team];
    if (puck) this.#path([[x, z], puck]).#stroke(`${colour}70`, 0.2);
    this.#circle([x, z], this.#puckRadius() + 3 + Math.abs(spread) * this.scale);
    this.#fill(`${colour}18`).#stroke(colour, 0.3, true);
  }

  #spot(point) {
    this.#circle(point, this.kartRadius * 1.6).#fill(`${GREEN}20`).#stroke(GREEN, 0.4);
    this.#circle(point, this.kartRadius * 0.4).#fill(GREEN);
  }

  #kart({ position, heading, stuck, ringed }, player) {
    const [x, y] = this.pixel(position), [right, down] = this.#turn(heading);
    const angle = Math.atan2(down, right), radius = this.kartRadius;
    if (stuck || ringed) this.#circle(position, radius * 1.75).#stroke(stuck ? AMBER : INK, 0.5);
    this.pen.beginPath(); // a drop, with its point ahead
    this.pen.arc(x, y, radius, angle + 0.95, angle - 0.95);
    this.pen.lineTo(x + 1.75 * radius * right, y + 1.75 * radius * down);
    this.pen.closePath();
    this.#stroke("white", 0.5).#fill(RINK.colours[player % 2]);
    this.#text(kartNumber(player), [x, y + 0.5], "white", (1.45 * radius) / this.fontSize);
  }

  #labels({ karts, puck }) {
    const boxAround = (point, radius) => {
      const [x, y] = this.pixel(point);
      return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
    };
    const taken = karts.map(kart => boxAround(kart.position, this.kartRadius));
    if (puck) taken.push(boxAround(puck, this.#puckRadius()));
    this.labels = [];
    karts.forEach(({ position, state }, player) => {
      if (!state) return;
      const text = `${kartNumber(player)} ${state}`, height = 1.35 * this.fontSize;
      this.pen.font = `600 ${this.fontSize}px system-ui, sans-serif`;
      const width = Math.min(this.pen.measureText(text).width + height / 2, this.width);
      const box = placeLabel(this.pixel(position), width, height, [...taken, ...this.labels], this);
      this.pen.beginPath();
      this.pen.roundRect(box.x, box.y, width, height, height / 3);
      this.#fill("#ffffffd9").#text(text, [box.x + width / 2, box.y + height / 2], RINK.colours[player % 2]);
      this.labels.push(box);
    });
  }
}
