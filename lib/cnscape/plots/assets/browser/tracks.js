// The numerical tracks above the heatmap: the scan, and the frequency of LOH.

import { findFirstAfter } from "./cohort.js";

const formatTick = (value) => d3.format(",.3~r")(value);

// The minimum and maximum of a series under each pixel; infinite where it has no value.
function rasteriseSeries(track, { values }, { from, to, width }) {
  const [low, high] = [Infinity, -Infinity].map((initial) => new Float32Array(width).fill(initial));
  const scale = width / (to - from);
  for (let i = findFirstAfter(track, from); i < values.length && track.left[i] < to; i++) {
    const stop = Math.min((track.right[i] - from) * scale, width);
    for (let pixel = Math.max(Math.floor((track.left[i] - from) * scale), 0); pixel < stop; pixel++) {
      if (values[i] < low[pixel]) low[pixel] = values[i];
      if (values[i] > high[pixel]) high[pixel] = values[i];
    }
  }
  return [low, high];
}

// Fill each pixel column between two heights. A column with a height that is not finite is skipped.
function fillColumns({ context, scale }, colour, firstHeights, secondHeights) {
  const [left] = scale.range();
  context.beginPath();
  firstHeights.forEach((first, pixel) => {
    const second = secondHeights[pixel];
    context.rect(left + pixel, Math.min(first, second), 1, Math.max(Math.abs(second - first), 1));
  });
  context.fillStyle = colour;
  context.fill();
}

// The first series upwards and the second downwards, on a square-root scale.
function drawMirrored(painter, track, view, [top, bottom]) {
  const middle = (top + bottom) / 2;
  const maxima = track.series.map((series) => rasteriseSeries(track, series, view)[1]);
  const maximum = Math.max(...maxima.map((values) => d3.max(values)), 0) || 1;
  track.series.forEach((series, index) => {
    const extent = (index === 0 ? top : bottom) - middle;
    const heights = maxima[index].map((value) => middle + Math.sqrt(value / maximum) * extent);
    fillColumns(painter, series.colour, heights, new Float32Array(view.width).fill(middle));
    painter.drawLeftLabel(view.compact ? series.shortLabel : series.label, middle + extent / 2);
    painter.drawRightLabel(formatTick(maximum), middle + 0.9 * extent);
  });
  painter.drawRightLabel("0", middle);
}

function drawLine(painter, track, view, [top, bottom]) {
  const [series] = track.series;
  const [low, high] = rasteriseSeries(track, series, view);
  const limits = d3.extent([...low, ...high, track.threshold].filter(Number.isFinite));
  const y = d3.scaleLinear(limits, [bottom - 4, top + 4]);
  // Each pixel extends to its left neighbour's range, so that a steep line has no gaps.
  const connectPixels = (values, neighbours, select) =>
    values.map((value, i) =>
      Number.isFinite(value) ? y(select(value, Number.isFinite(neighbours[i - 1]) ? neighbours[i - 1] : value)) : NaN,
    );
  fillColumns(painter, series.colour, connectPixels(high, low, Math.max), connectPixels(low, high, Math.min));
  for (const value of limits.filter(Number.isFinite)) painter.drawRightLabel(formatTick(value), y(value));
  painter.drawLeftLabel(view.compact ? series.shortLabel : series.label, top + 42);
  if (track.threshold === null) return;
  painter.fillBox(track.thresholdColour, ...painter.scale.range(), y(track.threshold), y(track.threshold) + 1);
  painter.drawLeftLabel("threshold", top + 58, { colour: track.thresholdColour });
}

// Percentages from 0 to 100, each series over the one before.
function drawFrequency(painter, track, view, [top, bottom]) {
  const y = d3.scaleLinear([0, 100], [bottom, top]);
  track.series.forEach((series, index) => {
    const heights = rasteriseSeries(track, series, view)[1].map((value) => (value >= 0 ? y(value) : NaN));
    fillColumns(painter, series.colour, heights, new Float32Array(view.width).fill(bottom));
    const label = view.compact ? series.shortLabel : series.label;
    painter.drawLeftLabel(label, top + 14 * (index + 1), { colour: series.colour });
  });
  painter.drawRightLabel("100%", top + 5);
  painter.drawRightLabel("0", bottom - 5);
}

const RENDERERS = { mirrored: drawMirrored, line: drawLine, frequency: drawFrequency };

export function drawTrack(painter, track, view, lane) {
  RENDERERS[track.kind](painter, track, view, lane);
}

// Each series' value in [from, to), as the track draws it: a line's minimum, otherwise the maximum.
export function getTrackValues(track, from, to) {
  const rows = [findFirstAfter(track, from), findFirstAfter({ right: track.left }, to)];
  const select = track.kind === "line" ? d3.min : d3.max;
  return track.series.map(({ label, values }) => [label, select(values.subarray(...rows))]);
}
