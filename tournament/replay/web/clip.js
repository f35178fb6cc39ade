// Reads a clip, as tournament/replay/packing.py writes it, and says what the rink looked like at any moment.

const CLIP_VERSION = 1;
const MATCH_COLUMNS = 5, KART_COLUMNS = 6;
const STEPS_A_METRE = 100, STEPS_A_TURN = 720, STEPS_A_CONTROL = 100;
const SHOT_STEPS = 10, GOAL_STEPS = 45; // for how long the map shows them

async function readClip(base64) {
  const packed = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const lineEnd = bytes.indexOf("\n".charCodeAt(0));
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  if (header.version !== CLIP_VERSION) throw new Error(`it has format version ${header.version}`);
  const planes = bytes.subarray(lineEnd + 1), count = planes.length / 2, values = new Int16Array(count);
  for (let index = 0; index < count; index++) {
    const before = index % header.steps ? values[index - 1] : 0;
    values[index] = before + planes[index] + 256 * planes[count + index];
  }
  return new Clip(header, values);
}

// A row is a step counted from the clip's start. A time is a row that may have a fraction.
class Clip {
  constructor(header, values) {
    Object.assign(this, header, { values, last: header.steps - 1, kartCount: header.controls_known.length });
  }

  #cell(column, row) {
    return this.values[column * this.steps + row];
  }

  #point(column, row) {
    return [this.#cell(column, row) / STEPS_A_METRE, this.#cell(column + 1, row) / STEPS_A_METRE];
  }

  #kartColumn(player) {
    return MATCH_COLUMNS + KART_COLUMNS * player;
  }

  score(row) {
    return [this.#cell(0, row), this.#cell(1, row)];
  }

  puck(row) {
    return this.#cell(4, row) ? null : this.#point(2, row);
  }

  position(player, row) {
    return this.#point(this.#kartColumn(player), row);
  }

  heading(player, row) {
    const angle = (2 * Math.PI * this.#cell(this.#kartColumn(player) + 2, row)) / STEPS_A_TURN;
    return [Math.cos(angle), Math.sin(angle)];
  }

  controls(player, row) {
    if (!this.controls_known[player]) return null;
    const [steer, acceleration, buttons] = [3, 4, 5].map(offset => this.#cell(this.#kartColumn(player) + offset, row));
    return [steer / STEPS_A_CONTROL, acceleration / STEPS_A_CONTROL, ...BUTTONS.map((_, bit) => (buttons >> bit) & 1)];
  }

  speed(player, row) {
    const moved = distance(this.position(player, Math.max(row - 1, 0)), this.position(player, row));
    return moved < JUMP ? moved / RINK.stepSeconds : 0;
  }

  // `kind` is "states" or "detections".
  kartNote(kind, player, row) {
    return this.notes[player % 2][kind]?.[row]?.[Math.floor(player / 2)] ?? null;
  }

  belief(team, row) {
    return this.notes[team].belief?.[row] ?? null;
  }

  // In metres, for every row; null where there is no belief or no puck.
  beliefErrors(team) {
    return Array.from({ length: this.steps }, (_, row) => {
      const belief = this.belief(team, row), puck = this.puck(row);
      return belief && puck ? distance(belief, puck) : null;
    });
  }

  // Glides between two steps, except across a jump.
  #glide(pointAt, time) {
    const row = Math.floor(time), from = pointAt(row), to = pointAt(Math.min(row + 1, this.last));
    if (!from || !to || distance(from, to) > JUMP) return from;
    return from.map((value, axis) => value + (to[axis] - value) * (time - row));
  }

  // The unbroken path that leads to this moment.
  #trail(pointAt, time, length) {
    const points = [this.#glide(pointAt, time)];
    if (!points[0]) return [];
    for (let row = Math.floor(time); row >= Math.max(time - length, 0); row--) {
      const point = pointAt(row);
      if (!point || distance(point, points.at(-1)) > JUMP) break;
      points.push(point);
    }
    return points.reverse();
  }

  #shotAt(row) {
    const shot = this.shots.findLast(({ step }) => step <= row && row < step + SHOT_STEPS);
    const from = shot && this.puck(shot.step), next = shot && this.puck(shot.step + 1);
    if (!from || !next) return null;
    const to = from.map((value, axis) => value + (next[axis] - value) * SHOT_STEPS);
    return { from, to, team: shot.player % 2 };
  }

  scene(time, trailSteps) {
    const row = Math.floor(time), players = [...this.controls_known.keys()], puckAt = at => this.puck(at);
    const goal = this.goals.findLast(({ step }) => step <= row && row < step + GOAL_STEPS);
    const puck = this.#glide(puckAt, time);
    const karts = players.map(player => ({
      position: this.#glide(at => this.position(player, at), time),
      heading: this.#glide(at => this.heading(player, at), time),
      speed: this.speed(player, row),
      controls: this.controls(player, row),
      state: this.kartNote("states", player, row),
      stuck: this.stuck_spells.some(spell => spell.player === player && spell.start <= row && row < spell.end),
    }));
    const trails = players.map(player => ({
      points: this.#trail(at => this.position(player, at), time, trailSteps),
      team: player % 2,
    }));
    return {
      karts,
      puck,
      trails: trailSteps ? [...trails, { points: this.#trail(puckAt, time, trailSteps), team: null }] : [],
      beliefs: puck ? [0, 1].map(team => this.belief(team, row)) : [],
      shot: puck && this.#shotAt(row),
      goal: goal && { position: this.#point(2, goal.step - 1), team: goal.team },
      banner: !puck && (goal ? `Goal for ${SIDES[goal.team]}` : "Play is paused"),
    };
  }
}
