// Samples as rows of pixels, rasterised so that neither a narrow peak nor a rare amplification is lost.

import { findFirstAfter } from "./cohort.js";

// In pixels. Every array has a few deep segments of a few probes, which in aggregated rows would cover the image.
const MIN_DEEP_WIDTH = 0.03;
// In pixels: below one base at any scale, and above the rounding error of a cumulative sum.
const MIN_COVERAGE = 1e-8;

// The samples that share pixel row `row` of `rowCount`.
export function getRowSamples(samples, row, rowCount) {
  const [first, stop] = [row, row + 1].map((index) => Math.floor((index * samples.length) / rowCount));
  return samples.slice(first, stop);
}

export function createHeatmapRenderer(cohort) {
  const packColour = (colour) => {
    const { r, g, b } = d3.rgb(colour);
    return new Uint32Array(Uint8Array.of(r, g, b, 255).buffer)[0];
  };
  const palette = Uint32Array.from(cohort.colours.log2, packColour);
  const missingColour = packColour(cohort.colours.missing);
  const { segments, firstSegment } = cohort;
  const { left, right, log2, calls } = segments;
  const buffer = document.createElement("canvas");

  const isDeep = Uint8Array.from(calls, (call) => Math.abs(call) === 2);
  const isDeepInRegion = isDeep.map(
    (deep, i) => deep && cohort.regions.some((region) => region.left < right[i] && region.right > left[i]),
  );

  // Each pixel takes the sample's value of largest magnitude. These loops run for every segment in every frame.
  function rasteriseSample([sample], { from, to, width }, values) {
    const [scale, last] = [width / (to - from), firstSegment[sample + 1]];
    for (let i = findFirstAfter(segments, from, firstSegment[sample], last); i < last && left[i] < to; i++) {
      const stop = Math.min((right[i] - from) * scale, width);
      for (let pixel = Math.max((left[i] - from) * scale, 0) | 0; pixel < stop; pixel++) {
        if (!(Math.abs(values[pixel]) >= Math.abs(log2[i]))) values[pixel] = log2[i];
      }
    }
  }

  // Each pixel takes the most extreme high-level gain or deep loss among the samples, or else their mean.
  function aggregateSamples(samples, { from, to, width }, values) {
    const scale = width / (to - from);
    // First differences of the length-weighted sum and of the measured length.
    const [sumSteps, coverageSteps] = [0, 1].map(() => new Float64Array(width + 2));
    const addStep = (x, weight, value) => {
      const pixel = x | 0;
      const carried = weight * (x - pixel);
      coverageSteps[pixel] += weight - carried;
      coverageSteps[pixel + 1] += carried;
      sumSteps[pixel] += (weight - carried) * value;
      sumSteps[pixel + 1] += carried * value;
    };
    for (const sample of samples) {
      const last = firstSegment[sample + 1];
      for (let i = findFirstAfter(segments, from, firstSegment[sample], last); i < last && left[i] < to; i++) {
        const start = Math.max((left[i] - from) * scale, 0);
        const stop = Math.min((right[i] - from) * scale, width);
        addStep(start, 1, log2[i]);
        addStep(stop, -1, log2[i]);
        if (!isDeep[i] || (stop - start < MIN_DEEP_WIDTH && !isDeepInRegion[i])) continue;
        for (let pixel = start | 0; pixel < stop; pixel++) {
          if (!(Math.abs(values[pixel]) >= Math.abs(log2[i]))) values[pixel] = log2[i];
        }
      }
    }
    for (let pixel = 0, sum = 0, coverage = 0; pixel < width; pixel++) {
      sum += sumSteps[pixel];
      coverage += coverageSteps[pixel];
      if (Number.isNaN(values[pixel]) && coverage > MIN_COVERAGE) values[pixel] = sum / coverage;
    }
  }

  return function renderHeatmap(view, samples, rowCount) {
    const { limit, width } = view;
    const image = new ImageData(width, rowCount);
    const pixels = new Uint32Array(image.data.buffer);
    const rasteriseRow = samples.length > rowCount ? aggregateSamples : rasteriseSample;
    const values = new Float32Array(width);
    const middle = (palette.length - 1) / 2;
    for (let row = 0; row < rowCount; row++) {
      rasteriseRow(getRowSamples(samples, row, rowCount), view, values.fill(NaN));
      for (let pixel = 0; pixel < width; pixel++) {
        const index = Math.round(middle * (1 + Math.max(-1, Math.min(1, values[pixel] / limit))));
        pixels[row * width + pixel] = Number.isNaN(index) ? missingColour : palette[index];
      }
    }
    [buffer.width, buffer.height] = [width, rowCount];
    buffer.getContext("2d").putImageData(image, 0, 0);
    return buffer;
  };
}
