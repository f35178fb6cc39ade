// The address holds the moment, as `#step=120`, or `#clip=NAME&step=120` in a page with many clips.

const ADDRESS_DELAY = 350; // ms between changes; browsers refuse a flood of them

const addressFields = () => new URLSearchParams(location.hash.slice(1));

function addressOf(step) {
  const fields = addressFields();
  fields.set("step", step);
  return `#${fields}`;
}

function addressedRow(clip) {
  const step = Number.parseInt(addressFields().get("step"));
  return Number.isNaN(step) ? 0 : step - clip.first_step;
}

// Returns a function that puts a step in the address: at once if it can, or else a moment later.
function addressKeeper() {
  let waiting = null, timer = null;
  const write = () => {
    timer = waiting === null ? null : setTimeout(write, ADDRESS_DELAY);
    if (waiting !== null) history.replaceState(history.state, "", addressOf(waiting));
    waiting = null;
  };
  addEventListener("popstate", () => (waiting = null)); // the person has gone elsewhere
  return step => {
    waiting = step;
    if (timer === null && step !== null) write();
  };
}
