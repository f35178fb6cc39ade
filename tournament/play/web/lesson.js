// Teaches the paper's classifier the person's own hand: a few seconds of each sign, and then the training.

const POSES = [
  ...GESTURES.map(gesture => ({ gesture, ask: SIGN_NAMES[gesture] })),
  { gesture: null, ask: "no sign", hint: "Keep your hand in view: relax it, then show three fingers, four, and a thumb down." },
];
const READY_DELAY = 2000; // ms in which to change the sign
const LESSON_FRAME_DELAY = 60; // ms; frames that are closer than this look the same
const PROGRESS_DELAY = 300; // ms

class Lesson {
  constructor(webcam, pause) {
    this.webcam = webcam;
    part("teach").onclick = () => {
      pause();
      this.#run();
    };
    part("lesson-cancel").onclick = () => part("lesson").close();
  }

  get #goesOn() {
    return part("lesson").open && this.webcam.stream;
  }

  #say(heading, hint, share) {
    setText(part("lesson-heading"), heading);
    setText(part("lesson-hint"), hint);
    part("lesson-progress").value = share;
  }

  async #run() {
    const { webcam } = this;
    if (webcam.isLearning) return;
    webcam.isLearning = true;
    part("lesson-video").srcObject = webcam.stream;
    part("lesson").showModal();
    this.#say("Getting ready…", "Sit as you will while you play.", 0);
    await webcam.ask("hands", { name: "new_lesson" });
    for (const [index, pose] of POSES.entries()) if (this.#goesOn) await this.#collect(pose, index);
    if (this.#goesOn) await this.#train();
    await webcam.ask("hands", { name: "new_lesson" }); // which drops the examples, and stops any training
    part("lesson").close();
    part("lesson-video").srcObject = null;
    webcam.isLearning = false;
  }

  async #collect({ gesture, ask, hint = "Move your hand about, and turn it a little." }, index) {
    const heading = `Show: ${ask} (${index + 1} of ${POSES.length})`;
    part("lesson").dataset.gesture = gesture ?? "none";
    this.#say(heading, "Get ready…", 0);
    await sleep(READY_DELAY);
    for (let share = 0; share < 1 && this.#goesOn; ) {
      const learning = this.webcam.ask("learn", { jpeg: this.webcam.frame(), gesture });
      const [answer] = await Promise.all([learning, sleep(LESSON_FRAME_DELAY)]);
      if (answer.notice) return part("lesson").close();
      share = answer.learned ?? 0;
      this.#say(heading, answer.sees_hand ? hint : "No hand is in view. Hold it up, in good light.", share);
    }
  }

  async #train() {
    part("lesson").dataset.gesture = "";
    let answer = await this.webcam.ask("hands", { name: "train" });
    while (typeof answer.trained === "number" && this.#goesOn) {
      this.#say("Training…", "You can rest your hand. This takes about half a minute.", answer.trained);
      await sleep(PROGRESS_DELAY);
      answer = await this.webcam.ask("hands", { name: "ask_progress" });
    }
  }
}
