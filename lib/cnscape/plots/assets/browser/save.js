// The view's data as CSV, and downloads.

import { findChromosome, forEachSegment } from "./cohort.js";

// A spreadsheet evaluates a cell that starts like a formula, unless an apostrophe comes first.
function formatCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
}

// Every segment that overlaps the view, whole and 1-based, in the order of the rows. `call` is the segment's call;
// with a gene or region in focus, a further column has the tumour's call for it.
export function createCsv(cohort, view) {
  const { left, right, log2, calls } = cohort.segments;
  const columns = [
    ...(view.calls ? [{ name: `${view.focus.name}_call`, values: view.calls }] : []),
    ...cohort.clinical,
  ];
  const rows = [["sample", "chrom", "start", "end", "log2", "call", ...columns.map((column) => column.name)]];
  for (const sample of view.order) {
    const sampleValues = columns.map((column) => column.values[sample]);
    forEachSegment(cohort, sample, view.from, view.to, (i) => {
      const { name, left: offset } = findChromosome(cohort, left[i]);
      const locus = [name, left[i] - offset + 1, right[i] - offset];
      rows.push([cohort.samples[sample], ...locus, Number(log2[i].toFixed(4)), calls[i], ...sampleValues]);
    });
  }
  // The byte order mark tells Excel that the text is UTF-8.
  return new Blob(["\uFEFF", ...rows.map((row) => `${row.map(formatCell).join(",")}\r\n`)], { type: "text/csv" });
}

export function downloadBlob(blob, fileName) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: fileName });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
