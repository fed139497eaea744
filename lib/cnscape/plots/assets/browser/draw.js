// The whole view on one canvas, so that saving it gives a complete figure.

import { findChromosome, formatLocus } from "./cohort.js";
import { createHeatmapRenderer, getRowSamples } from "./heatmap.js";
import { countPixelRows, getVisibleSamples } from "./layout.js";
import { allocateLane, createPainter } from "./painter.js";
import { formatCount, formatInteger } from "./text.js";
import { drawTrack } from "./tracks.js";

const MAX_GENE_VIEW_BP = 20e6;
const MIN_NAMED_ROW_HEIGHT = 10;
const STRIP_WIDTH = 12;

// Returns a function that draws a view and returns the hit boxes of the regions and genes that it drew.
export function createRenderer(canvas, cohort) {
  const context = canvas.getContext("2d", { alpha: false });
  const renderHeatmap = createHeatmapRenderer(cohort);
  const { colours } = cohort;
  let view, layout, painter, hitBoxes;

  function drawRegions() {
    const [top, bottom] = layout.regions;
    const lanes = [[], []];
    for (const region of cohort.regions.filter(painter.isVisible)) {
      const [x0, x1] = painter.getSpan(region);
      const colour = region.somatic ? colours[region.direction] : colours.muted;
      painter.fillBox(colour, x0 - 0.5, x1 + 0.5, bottom - 8, bottom);
      hitBoxes.push({ feature: region, x0: x0 - 3, x1: x1 + 3, y0: bottom - 10, y1: bottom + 2 });
      const [a, b] = painter.getLabelSpan(region.label, x0, x1);
      const lane = allocateLane(lanes, a, b);
      if (lane < 0) continue;
      const y = top + 21 - 14 * lane;
      painter.drawText(region.label, (a + b) / 2, y, { colour });
      hitBoxes.push({ feature: region, x0: a, x1: b, y0: y - 7, y1: y + 7 });
    }
    painter.drawLeftLabel("Regions", bottom - 5);
  }

  function drawHeatmap(ratio) {
    const { left, width } = layout;
    const [top, bottom] = layout.heatmap;
    const samples = getVisibleSamples(view);
    const pixelRowCount = countPixelRows(view, ratio);
    const rowHeight = (bottom - top) / samples.length;
    context.imageSmoothingEnabled = false;
    context.drawImage(renderHeatmap(view, samples, pixelRowCount), left, top, width, bottom - top);
    for (const chromosome of cohort.chromosomes.filter(painter.isVisible)) {
      const [x0] = painter.getSpan(chromosome);
      if (x0 > left) painter.fillBox(colours.muted, Math.round(x0), x0, top, layout.bands[1]);
    }

    let offset = 3;
    if (view.calls) offset += drawCarrierMarks(samples, pixelRowCount, offset);
    if (view.column) offset += drawClinicalStrip(samples, rowHeight, offset);
    if (rowHeight >= MIN_NAMED_ROW_HEIGHT && !view.column) {
      samples.forEach((sample, row) =>
        painter.drawLeftLabel(cohort.samples[sample], top + (row + 0.5) * rowHeight, { offset }),
      );
    } else if (!view.column) {
      const range = `${formatInteger(view.firstRow + 1)}–${formatInteger(view.firstRow + samples.length)} of`;
      if (samples.length < view.order.length) painter.drawLeftLabel(range, (top + bottom) / 2 - 14, { offset });
      const total = layout.compact ? formatInteger(view.order.length) : formatCount(view.order.length, "tumour");
      painter.drawLeftLabel(total, (top + bottom) / 2, { offset });
    }
    if (view.cursorRow !== null) {
      context.strokeStyle = colours.ink;
      context.strokeRect(left, top + (view.cursorRow - view.firstRow) * rowHeight - 0.5, width, rowHeight + 1);
    }
  }

  // A mark beside each pixel row that holds a carrier, in the colour of its strongest call. Returns the width used.
  function drawCarrierMarks(samples, pixelRowCount, offset) {
    const [top, bottom] = layout.heatmap;
    const rowHeight = (bottom - top) / pixelRowCount;
    const x1 = layout.left - offset;
    for (let row = 0; row < pixelRowCount; row++) {
      const calls = getRowSamples(samples, row, pixelRowCount).map((sample) => view.calls[sample] ?? 0);
      const call = d3.greatest(calls, (value) => Math.abs(value));
      const y = top + row * rowHeight;
      if (call) painter.fillBox(colours.calls[call], x1 - STRIP_WIDTH + 3, x1, y, Math.ceil(y + rowHeight));
    }
    return STRIP_WIDTH;
  }

  // The column that the rows are sorted by, with as many of its values as fit. Returns the width used.
  function drawClinicalStrip(samples, rowHeight, offset) {
    const [top] = layout.heatmap;
    const { name, values } = view.column;
    const numeric = values.some((value) => typeof value === "number");
    const levels = [...new Set(view.order.map((sample) => values[sample]))];
    const getColour = numeric
      ? d3.scaleLinear(d3.extent(values), colours.amounts)
      : d3.scaleOrdinal(levels, colours.groups);
    const x1 = layout.left - offset;
    let [firstRow, lastLabelY] = [0, -Infinity];
    samples.forEach((sample, row) => {
      const value = values[sample];
      if (value === values[samples[row + 1]]) return;
      const [y0, y1] = [top + firstRow * rowHeight, top + (row + 1) * rowHeight];
      painter.fillBox(value === null ? colours.missing : getColour(value), x1 - STRIP_WIDTH + 3, x1, y0, y1 + 0.5);
      if ((y0 + y1) / 2 - lastLabelY >= (numeric ? 30 : 12)) {
        lastLabelY = Math.max((y0 + y1) / 2, top + 6);
        painter.drawLeftLabel(value ?? "unknown", lastLabelY, { offset: offset + STRIP_WIDTH + 2 });
      }
      firstRow = row + 1;
    });
    painter.drawLeftLabel(name, top - 6);
    return STRIP_WIDTH;
  }

  function drawColourBar() {
    const [top] = layout.heatmap;
    const x = layout.left + layout.width + 5;
    const step = 100 / colours.log2.length;
    colours.log2.forEach((colour, i) => painter.fillBox(colour, x, x + 8, top + 122 - i * step, top + 123 - i * step));
    painter.fillBox(colours.missing, x, x + 8, top + 137, top + 147);
    painter.drawRightLabel("log₂ ratio", top + 8, 5);
    painter.drawRightLabel(`≥ ${view.limit}`, top + 26, 16);
    painter.drawRightLabel("0", top + 73, 16);
    painter.drawRightLabel(`≤ −${view.limit}`, top + 120, 16);
    painter.drawRightLabel("no data", top + 142, 16);
  }

  function drawRuler() {
    const [top, bottom] = layout.bands;
    for (const band of cohort.bands.filter(painter.isVisible)) {
      const [x0, x1] = painter.getSpan(band);
      painter.fillBox(band.colour, x0, x1, top, bottom);
      const colour = d3.lab(band.colour).l < 55 ? "white" : colours.ink;
      if (x1 - x0 > 55) painter.drawText(band.name, (x0 + x1) / 2, top + 8, { colour, maxWidth: x1 - x0 });
    }
    context.strokeStyle = colours.muted;
    context.strokeRect(layout.left, top, layout.width, bottom - top);
    const chromosomes = cohort.chromosomes.filter(painter.isVisible);
    if (chromosomes.length > 1) {
      const lanes = [[]];
      for (const chromosome of chromosomes) {
        const [a, b] = painter.getLabelSpan(chromosome.name, ...painter.getSpan(chromosome));
        if (allocateLane(lanes, a + 1, b - 1) === 0) painter.drawText(chromosome.name, (a + b) / 2, bottom + 13);
      }
      painter.drawLeftLabel(layout.compact ? "Chr." : "Chromosome", bottom + 13);
      return;
    }
    const { name, left: offset } = findChromosome(cohort, view.from);
    for (const bp of d3.ticks(view.from - offset, view.to - offset, layout.width / 120)) {
      painter.fillBox(colours.ink, painter.scale(offset + bp), 0, bottom, bottom + 4);
      painter.drawText(bp / 1e6, painter.scale(offset + bp), bottom + 13);
    }
    painter.drawLeftLabel(layout.compact ? "Mb" : `chr${name} (Mb)`, bottom + 13, { offset: 30 });
  }

  function drawGenes() {
    const [top] = layout.genes;
    painter.drawLeftLabel("Genes", top + 10);
    if (view.to - view.from > MAX_GENE_VIEW_BP) {
      painter.drawText("Zoom in to see genes.", layout.left + layout.width / 2, top + 10, { colour: colours.muted });
      return;
    }
    const lanes = [[], [], [], []];
    const isFocus = (gene) => gene.name === (view.focus.gene ?? view.focus.name);
    const genes = cohort.genes.filter(painter.isVisible).sort((a, b) => isFocus(b) - isFocus(a) || b.coding - a.coding);
    for (const gene of genes) {
      const [x0, x1] = painter.getSpan(gene);
      const [a, b] = painter.getLabelSpan(gene.name, x0, x1);
      const lane = allocateLane(lanes, Math.min(a, x0), Math.max(b, x1));
      if (lane < 0) continue;
      const y = top + 24 * lane;
      const colour = isFocus(gene) ? colours.groups[0] : gene.coding ? colours.ink : colours.muted;
      painter.fillBox(colour, x0, x1, y, y + 4);
      painter.drawText(gene.name, (a + b) / 2, y + 13, { colour });
      hitBoxes.push({ feature: gene, x0: Math.min(a, x0), x1: Math.max(b, x1), y0: y, y1: y + 22 });
    }
  }

  return function renderView(currentView, currentLayout, ratio = devicePixelRatio) {
    layout = currentLayout;
    view = { ...currentView, width: layout.width, compact: layout.compact };
    painter = createPainter(context, cohort, view, layout);
    hitBoxes = [];
    const [width, height] = [layout.canvasWidth, layout.canvasHeight].map((size) => Math.round(size * ratio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    painter.fillBox("white", 0, layout.canvasWidth + 1, 0, layout.canvasHeight + 1);
    const title = `${formatLocus(cohort, view.from, view.to)} (${cohort.build})`;
    painter.drawText(title, layout.left, 10, { align: "left", colour: colours.muted });
    drawRegions();
    cohort.tracks.forEach((track, index) => drawTrack(painter, track, view, layout.tracks[index]));
    drawRuler();
    drawHeatmap(ratio);
    drawColourBar();
    drawGenes();
    return hitBoxes;
  };
}
