// The geometry of the canvas, in CSS pixels.

const HEATMAP_HEIGHT = 400;
const COMPACT_BELOW = 600;

// Each lane is [top, bottom]. `tracks` has one lane for each of the cohort's tracks.
export function computeLayout(cohort, canvasWidth) {
  let y = 20;
  const addLane = (height, gap) => [(y += gap), (y += height)];
  const compact = canvasWidth < COMPACT_BELOW;
  const [left, right] = compact ? [62, 56] : [130, 70];
  return {
    compact,
    left,
    width: Math.max(canvasWidth - left - right, 1),
    canvasWidth,
    regions: addLane(38, 4),
    tracks: cohort.tracks.map((_, index) => (index === 0 ? addLane(100, 4) : addLane(44, 10))),
    heatmap: addLane(HEATMAP_HEIGHT, 8),
    bands: addLane(14, 6),
    genes: addLane(96, 28),
    canvasHeight: y + 2,
  };
}

export const getVisibleSamples = ({ order, firstRow, rowCount }) => order.slice(firstRow, firstRow + rowCount);

// The number of pixel rows that the visible samples are drawn in.
export function countPixelRows(view, ratio = devicePixelRatio) {
  return Math.min(view.rowCount, Math.floor(HEATMAP_HEIGHT * ratio));
}
