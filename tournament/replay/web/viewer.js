// Plays one clip at a time: the clock, the buttons and the keys.

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const TRAILS = [{ name: "Trails 3 s", steps: 30 }, { name: "Trails 15 s", steps: 150 }, { name: "No trails", steps: 0 }];
const LONG_STEP = 10; // rows, with Shift held
const ROOM_FOR_DETAILS = 900, ROOM_WITH_CAMERAS = 1200; // pixels of width

class Viewer {
  // `onMoved` is told the match's step whenever it changes.
  constructor(root, onMoved) {
    Object.assign(this, { root, onMoved, clip: null, time: 0, playing: false, speed: SPEEDS.indexOf(1), trails: 0 });
    this.map = new RinkMap(this.part("map"));
    this.timeline = new Timeline(this.part("scrub"), row => this.seek(row));
    this.details = new Details(root, this.timeline, row => this.#watch(row));
    keepStageArranged(root);
    addEventListener("resize", () => this.clip && this.#fitDetails());
    const actions = {
      play: () => this.setPlaying(!this.playing),
      back: event => this.#step(event.shiftKey ? -LONG_STEP : -1),
      forward: event => this.#step(event.shiftKey ? LONG_STEP : 1),
      previous: () => this.#stopAt(this.details.events.findLast(event => event.step < this.row)?.step ?? 0),
      next: () => this.#stopAt(this.details.events.find(event => event.step > this.row)?.step ?? this.clip.last),
      speed: () => this.#setSpeed((this.speed + 1) % SPEEDS.length),
      trails: () => this.#nextTrails(),
      share: () => this.#share(),
      more: () => {
        this.wantsDetails = !this.part("app").classList.contains("with-details");
        this.#fitDetails();
      },
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : this.part("app").requestFullscreen()),
    };
    for (const [id, action] of Object.entries(actions)) this.part(id).onclick = action;
    this.part("fullscreen").hidden = !document.fullscreenEnabled;
    this.#listenToKeys({
      " ": actions.play,
      ArrowLeft: actions.back,
      ArrowRight: actions.forward,
      Home: () => this.#stopAt(0),
      End: () => this.#stopAt(this.clip.last),
      p: actions.previous,
      n: actions.next,
      t: actions.trails,
      f: actions.fullscreen,
      "-": () => this.#setSpeed(this.speed - 1),
      "+": () => this.#setSpeed(this.speed + 1),
      "=": () => this.#setSpeed(this.speed + 1),
    });
  }

  part(id) {
    return this.root.getElementById(id);
  }

  get row() {
    return Math.floor(this.time);
  }

  // The keys mean the same whatever has the focus, so Space never presses a button again.
  #listenToKeys(keys) {
    const handle = event => {
      const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!this.clip || !action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (event.type === "keydown") action(event);
    };
    addEventListener("keydown", handle);
    addEventListener("keyup", handle);
  }

  // `cameras` has the `players` that have one, and `sheets`, a JPEG for each row, which may still be arriving.
  load(clip, cameras) {
    Object.assign(this, { clip, cameras, time: 0 });
    this.part("app").classList.remove("waiting");
    this.#fitDetails();
    this.cards = dealCards(this.root, clip.kartCount, cameras.players);
    this.timeline.load(clip);
    this.details.load(clip);
    this.say(clip.remark);
  }

  // The panel of details shows where there is room for it, until the person chooses.
  #fitDetails() {
    const room = this.cameras.players.length ? ROOM_WITH_CAMERAS : ROOM_FOR_DETAILS;
    const shows = this.wantsDetails ?? (innerWidth >= room && innerWidth > innerHeight);
    this.part("more").setAttribute("aria-pressed", this.part("app").classList.toggle("with-details", shows));
  }

  // With no clip, the message is all that shows.
  unload(message) {
    this.setPlaying(false);
    this.clip = null;
    this.part("app").classList.add("waiting");
    this.say(message);
  }

  say(message) {
    setText(this.part("notice"), message);
  }

  seek(time) {
    const before = this.row;
    this.time = clamp(time, 0, this.clip.last);
    this.draw();
    if (this.row !== before) this.onMoved(this.clip.first_step + this.row);
  }

  #stopAt(row) {
    this.setPlaying(false);
    this.seek(row);
  }

  #step(rows) {
    this.#stopAt(this.row + rows);
  }

  #watch(row) {
    this.seek(row);
    this.setPlaying(true);
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.animation);
    this.playing = playing;
    this.part("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    if (!this.clip) return;
    this.seek(playing && this.row === this.clip.last ? 0 : this.row);
    let then = null;
    const advance = now => {
      const seconds = Math.min((now - (then ?? now)) / 1000, 0.5); // a hidden tab waits where it was
      then = now;
      this.seek(this.time + (seconds * SPEEDS[this.speed]) / RINK.stepSeconds);
      if (this.row === this.clip.last) this.setPlaying(false);
      else this.animation = requestAnimationFrame(advance);
    };
    if (playing) this.animation = requestAnimationFrame(advance);
  }

  #setSpeed(index) {
    this.speed = clamp(index, 0, SPEEDS.length - 1);
    setText(this.part("speed"), `${SPEEDS[this.speed]}×`);
  }

  #nextTrails() {
    this.trails = (this.trails + 1) % TRAILS.length;
    setText(this.part("trails"), TRAILS[this.trails].name);
    this.draw();
  }

  async #share() {
    const button = this.part("share"), address = new URL(location);
    address.hash = addressOf(this.clip.first_step + this.row);
    const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
    setText(button, copied ? "Copied" : "Copy the address");
    setTimeout(() => setText(button, "Copy link"), 2000);
  }

  draw() {
    const { clip, row } = this, scene = clip.scene(this.time, TRAILS[this.trails].steps);
    this.map.draw(scene);
    this.timeline.show(this.time);
    this.cards.forEach((card, player) => card.show(scene.karts[player]));
    this.details.show(row);
    showScoreboard(this.root, clip.names, clip.score(row));
    setText(this.part("clock"), clock(clip.first_step + row));
    setText(this.part("step"), `step ${clip.first_step + row} of ${clip.first_step + clip.last}`);
    this.drawCameras();
  }

  // One picture is decoded at a time, and the last one drawn is always the current row's.
  async drawCameras() {
    const { clip, row } = this, { players, sheets } = this.cameras, wanted = `${row} ${!!sheets[row]}`;
    if (!players.length || this.decoding || this.camerasShown === wanted) return;
    this.decoding = true;
    const sheet = await decodeSheet(sheets[row]);
    players.forEach((player, place) => {
      this.cards[player].showCamera(sheet, place, clip.kartNote("detections", player, row));
    });
    Object.assign(this, { decoding: false, camerasShown: wanted });
    this.drawCameras();
  }
}
