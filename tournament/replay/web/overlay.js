// The viewer inside another page: a link to `#clip=NAME` opens it over that page, and Back or Escape closes it.
// It lives in a shadow root, so neither page's style nor ids touch the other's.

const root = document.getElementById("stk-replay").attachShadow({ mode: "open" });
root.append(document.getElementById("stk-replay-parts").content);
const dialog = root.querySelector("dialog");
const keepAddress = addressKeeper();
const viewer = new Viewer(root, step => addressFields().has("clip") && keepAddress(step));
const clips = new Map(Object.entries(EMBEDDED));
let shown = null, cameByLink = false;

// A page that was opened from disk may not fetch a file, but it may run one as a script.
function loadScript(name) {
  return new Promise(resolve => {
    const script = element("script", { src: `${FOLDER}/${name}.js` });
    script.onload = script.onerror = () => resolve(script.remove());
    document.head.append(script);
  });
}

async function findClip(name) {
  const mayBeFile = FOLDER && /^[\w-]+$/.test(name);
  if (!clips.has(name) && mayBeFile) await loadScript(name);
  if (clips.has(name)) return readClip(clips.get(name));
  throw new Error(mayBeFile ? `${FOLDER}/${name}.js is missing or cut off. Keep that folder beside this page` : "this page does not hold it");
}

async function followAddress(byLink) {
  const name = addressFields().get("clip");
  if (name === null) return hide();
  if (!dialog.open) {
    cameByLink = byLink;
    dialog.showModal();
  }
  if (name !== shown) {
    shown = name;
    viewer.unload("Loading the replay…");
    const clip = await findClip(name).catch(error => error);
    if (name !== shown) return;
    if (clip instanceof Error) return viewer.unload(`This replay cannot be shown: ${clip.message}.`);
    viewer.load(clip, { players: [], sheets: [] });
  }
  if (!viewer.clip) return;
  viewer.seek(addressedRow(viewer.clip));
  viewer.setPlaying(byLink && viewer.row < viewer.clip.last);
  viewer.part("play").focus();
}

function hide() {
  shown = null;
  keepAddress(null);
  viewer.unload("");
  dialog.close();
}

function leave(event) {
  event.preventDefault();
  hide();
  if (cameByLink) history.back();
  else history.replaceState(history.state, "", location.pathname + location.search);
}

window.stkReplay = { viewer, addClip: (name, base64) => clips.set(name, base64) };
dialog.oncancel = viewer.part("close").onclick = leave;
addEventListener("hashchange", () => followAddress(true));
followAddress(false);
