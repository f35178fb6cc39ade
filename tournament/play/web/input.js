// The keyboard and the gamepad. Keys go by their place, so WASD works on any layout.

const DRIVING_KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  acceleration: ["ArrowUp", "KeyW"],
  brake: ["ArrowDown", "KeyS"],
  nitro: ["KeyN"],
  drift: ["KeyV"],
  rescue: ["KeyR"],
  fire: ["Space"],
};
const GESTURES = ["one", "two", "thumb", "palm", "fist"]; // keys 1 to 5
const PAUSE_KEYS = ["KeyP", "Escape"];

// Numbers in the browsers' standard layout of a gamepad.
const PAD_BUTTONS = { acceleration: [0, 7], brake: [1, 6], fire: [2], rescue: [3], nitro: [4], drift: [5] };
const PAD_GESTURES = { 12: "one", 13: "two", 14: "thumb", 8: "palm", 15: "fist" };
const PAD_START = 9;
const DEAD_ZONE = 0.12; // a stick at rest is never quite in the middle
const PAD_DELAY = 10; // ms between looks
const PAD_STEPS = 20; // a stick's tremble is rounded away, to this many steps

class Input {
  // `actions` has drive(controls), signal(gesture), pause(), proceed() and isPlaying().
  constructor(actions) {
    Object.assign(this, { actions, keys: new Set(), padWas: [], sent: "" });
    addEventListener("keydown", event => this.#key(event, true));
    addEventListener("keyup", event => this.#key(event, false));
    addEventListener("blur", () => {
      this.keys.clear(); // their release would go to another window
      this.update();
    });
    addEventListener("gamepadconnected", () => {
      notify("A gamepad is connected.");
      this.padTimer ??= setInterval(() => this.update(), PAD_DELAY);
    });
  }

  #key(event, isDown) {
    const drives = Object.values(DRIVING_KEYS).flat().includes(event.code);
    if (!isDown) this.keys.delete(event.code);
    if (event.ctrlKey || event.metaKey || event.altKey) return this.update();
    if (drives) {
      if (isDown) this.keys.add(event.code);
      if (this.actions.isPlaying()) event.preventDefault(); // or Space would press the last button again
      return this.update();
    }
    if (!isDown || event.repeat) return;
    const digit = /^(?:Digit|Numpad)([1-5])$/.exec(event.code);
    if (digit) this.actions.signal(GESTURES[digit[1] - 1]);
    else if (PAUSE_KEYS.includes(event.code)) this.actions.pause();
    else if (event.key === "Enter" && event.target === document.body) this.actions.proceed();
  }

  #controls(pad) {
    const key = name => Number(DRIVING_KEYS[name].some(code => this.keys.has(code)));
    const amount = name => Math.max(key(name), ...PAD_BUTTONS[name].map(index => pad?.buttons[index]?.value ?? 0));
    const round = value => Math.round(value * PAD_STEPS) / PAD_STEPS;
    const stick = pad?.axes[0] ?? 0, lean = Math.max(Math.abs(stick) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
    return {
      steer: round(clamp(key("right") - key("left") + Math.sign(stick) * lean, -1, 1)),
      acceleration: round(clamp(amount("acceleration"), 0, 1)),
      ...Object.fromEntries(BUTTONS.map(name => [name, amount(name) > 0.5])),
    };
  }

  // Sends the controls if they have changed, or `always`.
  update(always = false) {
    const pad = navigator.getGamepads?.().find(found => found);
    const pressed = pad?.buttons.map(button => button.pressed) ?? [], was = this.padWas;
    this.padWas = pressed;
    pressed.forEach((isDown, index) => {
      if (!isDown || was[index]) return;
      if (index in PAD_GESTURES) this.actions.signal(PAD_GESTURES[index]);
      if (index === PAD_START) this.actions.isPlaying() ? this.actions.pause() : this.actions.proceed();
    });
    const controls = this.#controls(pad), text = JSON.stringify(controls);
    if (always || text !== this.sent) this.actions.drive(controls);
    this.sent = text;
  }
}
