// What the browser says about a point on the canvas, a tumour, or the gene or region in focus.

import { CALL_NAMES, computeExtreme, formatLocus } from "./cohort.js";
import { getRowSamples } from "./heatmap.js";
import { countPixelRows, getVisibleSamples } from "./layout.js";
import { renderTable } from "./tables.js";
import { createElement, formatCount, formatValue } from "./text.js";
import { getTrackValues } from "./tracks.js";

export function describeSample(cohort, view, sample, { left, right }, call) {
  return [
    cohort.samples[sample],
    formatLocus(cohort, left, right),
    `log₂ ratio: ${formatValue(computeExtreme(cohort, sample, left, right, call))}`,
    ...(view.calls ? [`${view.focus.name}: ${CALL_NAMES.get(view.calls[sample])}`] : []),
    ...(view.column ? [`${view.column.name}: ${view.column.values[sample] ?? "unknown"}`] : []),
  ];
}

// The `feature` at (x, y) or else that pixel's `interval`, with `lines` of text on it. Empty outside the plot.
export function inspectPoint(cohort, view, layout, hitBoxes, [x, y]) {
  const feature = hitBoxes.find((box) => x >= box.x0 && x <= box.x1 && y >= box.y0 && y <= box.y1)?.feature;
  if (feature) {
    return {
      feature,
      lines: [feature.name, formatLocus(cohort, feature.left, feature.right), ...(feature.facts ?? [])],
    };
  }
  const pixel = Math.floor(x - layout.left);
  if (pixel < 0 || pixel >= layout.width) return { lines: [] };
  const [left, right] = [pixel, pixel + 1].map((edge) => view.from + (edge * (view.to - view.from)) / layout.width);
  const interval = { left, right };
  const containsPoint = ([top, bottom]) => y >= top && y < bottom;

  const track = cohort.tracks[layout.tracks.findIndex(containsPoint)];
  if (track) {
    const values = getTrackValues(track, left, right).map(([label, value]) => `${label}: ${formatValue(value)}`);
    return { interval, lines: [formatLocus(cohort, left, right), ...values] };
  }
  if (!containsPoint(layout.heatmap)) return { lines: [] };
  const [top, bottom] = layout.heatmap;
  const rowCount = countPixelRows(view);
  const samples = getRowSamples(getVisibleSamples(view), Math.floor(((y - top) / (bottom - top)) * rowCount), rowCount);
  const sample = d3.greatest(samples, (index) => Math.abs(computeExtreme(cohort, index, left, right)) || 0);
  const aggregation = samples.length > 1 ? [`the most extreme of ${samples.length} tumours in this row`] : [];
  return { interval, lines: [...describeSample(cohort, view, sample, interval), ...aggregation] };
}

// Show a region's evidence, and the carriers of the gene or region in focus in the order of the rows.
export function renderCarriers(container, cohort, { focus, calls, order, values }) {
  container.replaceChildren();
  if (!calls) return;
  const carriers = order.filter((sample) => calls[sample]);
  const title = `Carriers of ${focus.label ? `${focus.name}, ${focus.label}` : focus.name}`;
  container.append(createElement("h3", {}, `${title}: ${formatCount(carriers.length, "tumour")}`));
  if (focus.facts) container.append(createElement("p", {}, focus.facts.join(" ")));
  if (carriers.length === 0) return;
  const createColumn = (name, getValue, numeric = false) => ({
    name,
    numeric,
    cells: carriers.map((sample) => String(getValue(sample) ?? "")),
  });
  renderTable(container.appendChild(createElement("div")), title, [
    createColumn("Tumour", (sample) => cohort.samples[sample]),
    createColumn("Call", (sample) => CALL_NAMES.get(calls[sample])),
    createColumn("Most extreme log₂ ratio", (sample) => formatValue(values[sample]), true),
    ...cohort.clinical.map(({ name, values: cells }) =>
      createColumn(name, (sample) => cells[sample], cells.some(Number.isFinite)),
    ),
  ]);
}
