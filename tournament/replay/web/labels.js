// Places the map's labels so that each is whole, and covers neither a kart nor another label.

const LABEL_RINGS = [1, 2.2, 3.4, 4.6]; // how far from its kart a label may go, in lines of text
const LABEL_DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];

function overlap(one, other) {
  const across = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const down = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(across, 0) * Math.max(down, 0);
}

// `taken` holds the boxes to avoid. Returns the nearest free box, or failing that the least covered.
function placeLabel([x, y], width, height, taken, area) {
  let best = null;
  for (const ring of LABEL_RINGS) {
    for (const [right, down] of LABEL_DIRECTIONS) {
      const box = {
        x: clamp(x + right * (ring * height + width / 2) - width / 2, 0, area.width - width),
        y: clamp(y + down * (ring + 0.5) * height - height / 2, 0, area.height - height),
        width,
        height,
      };
      const covered = taken.reduce((sum, other) => sum + overlap(box, other), 0);
      if (!covered) return box;
      if (!best || covered < best.covered) best = { box, covered };
    }
  }
  return best.box;
}
