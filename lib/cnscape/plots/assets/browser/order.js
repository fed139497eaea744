// The order of the heatmap's rows, and the carriers of the gene or region in focus.

import { computeExtreme, computeMean, formatLocus } from "./cohort.js";
import { formatCount, formatInteger, sortIndices } from "./text.js";

const countCalls = (calls, predicate) => calls.filter((call) => call !== null && predicate(call)).length;

// +1 if the focus is mainly gained, −1 if mainly lost. A gene follows the somatic region that contains it, since
// a focal amplification can lie on an arm that is more often lost; otherwise `values`, its calls or log2
// ratios, are summed.
function findDirection(cohort, focus, values) {
  const region =
    focus.kind === "gene"
      ? cohort.regions.find(({ somatic, left, right }) => somatic && left < focus.right && right > focus.left)
      : focus;
  if (region?.direction) return region.direction === "gain" ? 1 : -1;
  return d3.sum(values) < 0 ? -1 : 1;
}

// Returns the sample indices from the top row down, each sample's value at the focus, and a sentence on the order.
export function sortSamples(cohort, { focus, calls, sort, column }) {
  const computeValue = focus.focal ? computeExtreme : computeMean;
  const values = cohort.samples.map((_, sample) =>
    computeValue(cohort, sample, focus.left, focus.right, calls?.[sample]),
  );
  if (sort === "name") return { values, order: sortIndices([cohort.samples]), description: "name" };

  const sign = { highest: 1, lowest: -1 }[sort] ?? findDirection(cohort, focus, calls ?? values);
  const keys = [values.map((value) => -sign * value)];
  const name = focus.gene ? `${focus.name} (${focus.gene})` : focus.name;
  const locus = name ?? formatLocus(cohort, focus.left, focus.right);
  const statistic = focus.focal ? "their most extreme value" : "their mean";
  let description = `${statistic} in ${locus}, ${sign > 0 ? "highest" : "lowest"} first`;
  if (calls && sort !== "highest" && sort !== "lowest") {
    // Deep, then shallow carriers in the main direction; carriers in the other direction; non-carriers.
    const ranks = new Map([2, 1, -2, -1, 0].map((call, rank) => [sign * call, rank]));
    keys.unshift(calls.map((call) => ranks.get(call) ?? null));
    description = `${description}, with carriers before the others`;
  }
  if (column) {
    keys.unshift(column.values);
    description = `${column.name}, then by ${description}`;
  }
  return { values, order: sortIndices(keys), description };
}

// A sentence with the counts of gains and losses of the gene in focus; empty for any other focus.
export function describeGene({ kind, name }, calls) {
  if (kind !== "gene") return "";
  if (!calls) return `${name} was not analysed: the run has no call for it in any tumour.`;
  const measuredCount = countCalls(calls, () => true);
  const [gains, losses] = [
    [1, "high-level"],
    [-1, "deep"],
  ].map(([sign, level]) => {
    const count = countCalls(calls, (call) => sign * call > 0);
    const deepCount = countCalls(calls, (call) => sign * call === 2);
    const percent = ((100 * count) / measuredCount).toFixed(1);
    return `${formatInteger(count)} (${percent}%; ${formatInteger(deepCount)} ${level})`;
  });
  const missingCount = calls.length - measuredCount;
  const missing = missingCount > 0 ? ` It was not measured in ${formatCount(missingCount, "tumour")}.` : "";
  return `Of ${formatCount(measuredCount, "tumour")}, ${name} is gained in ${gains} and lost in ${losses}.${missing}`;
}
