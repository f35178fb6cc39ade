// The page of one match. The clip comes first and the cameras after it, so it plays while they load.

const viewer = new Viewer(document, addressKeeper());
const cameras = { players: [], sheets: [] };
const CUT_OFF = "This file was cut off, perhaps by a download that did not finish";
let loading = null;

function showAddressedStep() {
  if (!viewer.clip) return;
  viewer.setPlaying(false);
  viewer.seek(addressedRow(viewer.clip));
}

window.stkReplay = {
  viewer,
  addClip(base64, cameraPlayers) {
    cameras.players = cameraPlayers;
    loading = readClip(base64).then(
      clip => {
        viewer.load(clip, cameras);
        showAddressedStep();
      },
      error => viewer.unload(`This replay cannot be read: ${error.message}`),
    );
  },
  addCameras(jpeg) {
    cameras.sheets.push(jpeg);
    if (!viewer.clip) return;
    viewer.say(`Loading the cameras: ${cameras.sheets.length} of ${viewer.clip.steps} steps`);
    viewer.drawCameras();
  },
};

addEventListener("hashchange", showAddressedStep);
addEventListener("DOMContentLoaded", async () => {
  if (!loading) return viewer.unload(`${CUT_OFF}. Get it again, or make it again.`);
  await loading;
  if (!viewer.clip) return;
  const lacksCameras = cameras.players.length && cameras.sheets.length < viewer.clip.steps;
  const firstMissing = viewer.clip.first_step + cameras.sheets.length;
  viewer.say(lacksCameras ? `${CUT_OFF}. It has no cameras from step ${firstMissing} on.` : viewer.clip.remark);
});
