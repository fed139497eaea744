// The cohort and queries on it. Positions are bp along all chromosomes concatenated, 0-based and half-open.

import { decodeBytes, decodeCalls, decodeIntervals, decodeJson, decodeText } from "./decode.js";

export const CALL_NAMES = new Map([
  [-2, "deep loss"],
  [-1, "loss"],
  [0, "no change"],
  [1, "gain"],
  [2, "high-level gain"],
  [null, "not measured"],
]);

export async function loadCohort(encoded) {
  const { metadata, ...blocks } = JSON.parse(encoded);
  const cohort = { ...(await decodeJson(metadata)), ...blocks };
  const { intervals, log2, calls } = cohort.segments;
  cohort.segments = {
    ...(await decodeIntervals(intervals)),
    log2: new Float32Array(await decodeBytes(log2)),
    calls: new Int8Array(await decodeBytes(calls)),
  };
  for (const track of cohort.tracks) {
    Object.assign(track, await decodeIntervals(track.intervals));
    for (const series of track.series) series.values = new Float32Array(await decodeBytes(series.values));
  }
  const { name, left, right, coding, callRow } = cohort.genes;
  const getGeneCalls = await decodeCalls(cohort.geneCalls, cohort.samples.length);
  cohort.genes = name.map((symbol, i) => ({
    name: symbol,
    left: left[i],
    right: right[i],
    coding: coding[i],
    kind: "gene",
    getCalls: callRow[i] < 0 ? null : () => getGeneCalls(callRow[i]),
  }));
  const getRegionCalls = await decodeCalls(cohort.regionCalls, cohort.samples.length);
  cohort.regions = cohort.regions.map((region, i) => ({
    ...region,
    kind: "region",
    getCalls: () => getRegionCalls(i),
  }));
  const aliasLines = (await decodeText(cohort.aliases)).trim().split("\n").slice(1);
  cohort.aliases = aliasLines.map((line) => line.split("\t"));
  cohort.length = cohort.chromosomes.at(-1).right;
  return cohort;
}

// Binary search: the index of the first interval in [low, high) that ends after `position`.
export function findFirstAfter({ right }, position, low = 0, high = right.length) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (right[middle] > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Call `callback` with the index of each segment of `sample` that overlaps [from, to).
export function forEachSegment({ segments, firstSegment }, sample, from, to, callback) {
  const stop = firstSegment[sample + 1];
  for (let i = findFirstAfter(segments, from, firstSegment[sample], stop); i < stop && segments.left[i] < to; i++) {
    callback(i);
  }
}

// The log2 ratio in [from, to) that is most extreme in the direction of `call`, or in either direction without a
// call; NaN where nothing was measured.
export function computeExtreme(cohort, sample, from, to, call) {
  const getMagnitude = call ? (log2) => call * log2 : Math.abs;
  let extreme = NaN;
  forEachSegment(cohort, sample, from, to, (i) => {
    if (!(getMagnitude(extreme) >= getMagnitude(cohort.segments.log2[i]))) extreme = cohort.segments.log2[i];
  });
  return extreme;
}

// The length-weighted mean log2 ratio in [from, to); NaN where nothing was measured.
export function computeMean(cohort, sample, from, to) {
  const { left, right, log2 } = cohort.segments;
  let [sum, measuredBp] = [0, 0];
  forEachSegment(cohort, sample, from, to, (i) => {
    const bp = Math.min(right[i], to) - Math.max(left[i], from);
    sum += bp * log2[i];
    measuredBp += bp;
  });
  return sum / measuredBp;
}

export function findChromosome(cohort, position) {
  return cohort.chromosomes.find((chromosome) => position < chromosome.right) ?? cohort.chromosomes.at(-1);
}

// [from, to) as a 1-based, inclusive locus.
export function formatLocus(cohort, from, to) {
  const [first, last] = [Math.round(from), Math.round(to)];
  const [a, b] = [findChromosome(cohort, first), findChromosome(cohort, last - 1)];
  const [start, end] = [first - a.left + 1, last - b.left].map((bp) => bp.toLocaleString("en"));
  if (last - first <= 1) return `chr${a.name}:${start}`;
  return a === b ? `chr${a.name}:${start}-${end}` : `chr${a.name}:${start}-chr${b.name}:${end}`;
}
