// The WebSocket to the game. Messages are JSON objects with a `type`; tournament/play/messages.py lists ours.

const REPLACED = 4000; // the server's code for "another page has taken over"
const RETRY_DELAY = 1000; // ms

const part = id => document.getElementById(id);
const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

class Connection extends EventTarget {
  open() {
    this.socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#announce(message.type, message);
    };
    this.socket.onclose = ({ code }) => {
      this.#announce("status", { phase: code === REPLACED ? "replaced" : "lost" });
      this.#announce("hands", { failed: true });
      if (code !== REPLACED) setTimeout(() => this.open(), RETRY_DELAY);
    };
  }

  #announce(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  on(type, listener, options) {
    this.addEventListener(type, event => listener(event.detail), options);
  }

  // Returns whether it could be sent.
  send(type, fields) {
    const isOpen = this.socket.readyState === WebSocket.OPEN;
    if (isOpen) this.socket.send(JSON.stringify({ type, ...fields }));
    return isOpen;
  }
}

const NOTICE_DELAY = 9000; // ms for which a notice stays
let noticeTimer = null;

function notify(text) {
  setText(part("notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText(part("notice"), ""), NOTICE_DELAY);
}
