// The camera's panel. Frames go to the game on this machine, one at a time, and are dropped once they are read.

const FRAME_SIZE = 480; // pixels across
const FRAME_DELAY = 100; // ms; ten frames a second leave the match enough of two cores
const SIGN_NAMES = { one: "one finger", two: "two fingers", thumb: "thumb up", palm: "open palm", fist: "fist" };
const CAMERA_FAULTS = {
  NotAllowedError: "The camera was refused. Allow it in the browser's address bar to try again.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera is in use by another program.",
};

class Webcam {
  constructor(connection) {
    Object.assign(this, { connection, stream: null, isLearning: false, lastAsk: Promise.resolve() });
    this.canvas = element("canvas");
    part("camera-on").onclick = () => this.start();
    part("camera-off").onclick = () => this.stop();
    part("keep").onclick = () => this.ask("hands", { name: "keep" });
    for (const reader of ["default", "personal"]) {
      part(`use-${reader}`).onclick = () => this.ask("hands", { name: `use_${reader}` });
    }
  }

  // Questions take turns, so each answer belongs to one of them.
  ask(type, fields) {
    const exchange = () =>
      new Promise(resolve => {
        if (this.connection.send(type, fields)) this.connection.on("hands", resolve, { once: true });
        else resolve({ failed: true });
      });
    this.lastAsk = this.lastAsk.then(exchange).then(answer => {
      if (answer.failed) this.stop();
      else this.#showReaders(answer);
      return answer;
    });
    return this.lastAsk;
  }

  async start() {
    part("camera-on").disabled = true;
    try {
      this.stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640, height: 480 } });
      this.stream.getVideoTracks()[0].onended = () => this.stop("The camera was unplugged. The keys still give orders.");
      part("video").srcObject = this.stream;
      part("webcam").classList.add("on");
      await part("video").play();
    } catch (error) {
      const cause = CAMERA_FAULTS[error.name] ?? `The camera did not start (${error.message}).`;
      return this.stop(`${cause} The keys 1 to 5 give the same orders.`);
    }
    const { stream } = this;
    setText(part("reading"), "Loading the reader…");
    await this.ask("hands", { name: "open" });
    while (stream && this.stream === stream) await Promise.all([this.#look(), sleep(FRAME_DELAY)]);
  }

  stop(why) {
    this.stream?.getTracks().forEach(track => track.stop());
    this.stream = part("video").srcObject = null;
    part("webcam").classList.remove("on");
    part("camera-on").disabled = false;
    this.#showHold(null, 0);
    if (why) notify(why);
  }

  frame() {
    const video = part("video"), height = Math.round((FRAME_SIZE * video.videoHeight) / video.videoWidth) || 1;
    Object.assign(this.canvas, { width: FRAME_SIZE, height });
    this.canvas.getContext("2d").drawImage(video, 0, 0, FRAME_SIZE, height);
    return this.canvas.toDataURL("image/jpeg", 0.85).split(",")[1];
  }

  async #look() {
    if (this.isLearning || document.hidden) return;
    const { reading, hold } = await this.ask("look", { jpeg: this.frame() });
    if (!this.stream) return;
    const [gesture, confidence] = reading ?? [];
    const seen = gesture ? `${SIGN_NAMES[gesture]}, ${Math.floor(100 * confidence)}%` : "no sign";
    setText(part("reading"), reading ? seen : "No reader: train it on your hand");
    this.#showHold(gesture, hold);
  }

  #showHold(held, progress) {
    for (const gesture of GESTURES) part(`sign-${gesture}`).style.setProperty("--hold", gesture === held ? progress : 0);
    part("reading").style.setProperty("--hold", progress);
  }

  #showReaders({ reader, has_personal }) {
    part("readers").hidden = !has_personal;
    for (const name of ["default", "personal"]) part(`use-${name}`).setAttribute("aria-pressed", name === reader);
  }
}
