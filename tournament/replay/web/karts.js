// A card for each kart: its number, its state, what it presses, and its camera if there is one.

const BUTTONS = ["brake", "nitro", "drift", "rescue", "fire"]; // in the engine's order
const CAMERA_WEIGHT = 1.6; // a small camera shows less than a small map does

// Null if it is missing or damaged.
async function decodeSheet(base64) {
  if (!base64) return null;
  const sheet = Object.assign(new Image(), { src: `data:image/jpeg;base64,${base64}` });
  return sheet.decode().then(() => sheet, () => null);
}

class KartCard {
  constructor(player, hasCamera) {
    this.state = element("span", { class: "state" });
    this.speed = element("span", { class: "speed" });
    this.steer = element("i");
    this.throttle = element("i");
    this.lamps = BUTTONS.map(name => element("b", { title: name }, name[0], element("span", {}, name.slice(1))));
    this.controls = element(
      "div",
      { class: "controls" },
      element("span", { class: "gauge steer", title: "steer" }, this.steer),
      element("span", { class: "gauge throttle", title: "acceleration" }, this.throttle),
      ...this.lamps,
    );
    this.unknown = element("div", { class: "controls unknown", hidden: "" }, "controls not recorded");
    const name = element("span", { class: "badge" }, kartLabel(player));
    const heading = element("div", { class: "heading" }, name, this.state, this.speed);
    this.card = element("div", { class: `kart ${sideOf(player)}` }, heading, this.controls, this.unknown);
    if (!hasCamera) return;
    const [width, height] = RINK.camera;
    this.camera = element("canvas", { width, height, role: "img", "aria-label": `The camera of ${kartLabel(player)}` });
    this.card.prepend(this.camera);
    this.card.classList.add("with-camera");
  }

  // `controls` is [steer, acceleration, ...BUTTONS], or null for the engine's AI.
  show({ state, speed, controls }) {
    setText(this.state, state ?? "");
    setText(this.speed, `${speed.toFixed(0)} m/s`);
    this.controls.hidden = !controls;
    this.unknown.hidden = !!controls;
    if (!controls) return;
    const [steer, acceleration, ...pressed] = controls;
    this.steer.style.cssText = `left: ${50 + 50 * Math.min(steer, 0)}%; width: ${50 * Math.abs(steer)}%`;
    this.throttle.style.width = `${100 * acceleration}%`;
    this.steer.parentNode.title = `steer ${steer.toFixed(2)}`;
    this.throttle.parentNode.title = `acceleration ${acceleration.toFixed(2)}`;
    this.lamps.forEach((lamp, index) => lamp.classList.toggle("on", !!pressed[index]));
  }

  // `sheet` holds the cameras side by side, and this one is number `place`.
  showCamera(sheet, place, detection) {
    const pen = this.camera.getContext("2d"), [width, height] = RINK.camera;
    if (!sheet) return pen.clearRect(0, 0, width, height);
    pen.drawImage(sheet, place * width, 0, width, height, 0, 0, width, height);
    if (!detection) return;
    pen.beginPath();
    pen.arc(...detection, 13, 0, 2 * Math.PI);
    for (const [strokeStyle, lineWidth] of [["#000a", 5], ["#ffe14d", 2.5]]) {
      Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    }
  }
}

// Shares the stage between the cameras and the map, in whichever way makes both largest.
function arrangeStage(stage, cameras) {
  const count = cameras.children.length, { clientWidth: width, clientHeight: height } = stage;
  const shape = RINK.camera[0] / RINK.camera[1];
  let best = { merit: -1 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    for (const beside of [true, false]) {
      for (let share = 0.3; share < 0.8; share += 0.02) {
        const room = beside ? [width * share, height] : [width, height * share];
        const tile = Math.floor(Math.min(room[0] / columns, (room[1] / rows) * shape));
        const rest = beside ? [width - tile * columns, height] : [width, height - (tile / shape) * rows];
        const splitsTeams = count > 2 && rows > 2;
        const merit = tile ** CAMERA_WEIGHT * RinkMap.scaleIn(...rest) * (splitsTeams ? 0.8 : 1);
        if (merit > best.merit) best = { merit, columns, tile, beside };
      }
    }
  }
  cameras.hidden = !count;
  stage.style.flexDirection = best.beside ? "row" : "column";
  cameras.style.gridTemplateColumns = `repeat(${best.columns}, ${best.tile}px)`;
}

// Red's cards come before blue's. Returns the cards by player.
function dealCards(root, kartCount, cameraPlayers) {
  const cards = Array.from({ length: kartCount }, (_, player) => new KartCard(player, cameraPlayers.includes(player)));
  const byTeam = [0, 1].flatMap(team => cards.filter((_, player) => player % 2 === team));
  const [stage, cameras, karts] = ["stage", "cameras", "karts"].map(id => root.getElementById(id));
  cameras.replaceChildren(...byTeam.filter(card => card.camera).map(card => card.card));
  karts.replaceChildren(...byTeam.filter(card => !card.camera).map(card => card.card));
  arrangeStage(stage, cameras);
  return cards;
}

function keepStageArranged(root) {
  const stage = root.getElementById("stage");
  new ResizeObserver(() => arrangeStage(stage, root.getElementById("cameras"))).observe(stage);
}
