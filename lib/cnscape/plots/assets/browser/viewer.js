// The browser's view and every operation on it. controls.js binds these to the page.

import { findChromosome, formatLocus } from "./cohort.js";
import { createRenderer } from "./draw.js";
import { readState, writeState } from "./history.js";
import { renderCarriers } from "./inspect.js";
import { computeLayout } from "./layout.js";
import { describeGene, sortSamples } from "./order.js";
import { resolveQuery } from "./search.js";

const MIN_VIEW_BP = 1000;
const MIN_FLANK_BP = 300_000;
// Browsers limit the rate of history updates, so a drag is recorded only when it pauses.
const HISTORY_DELAY_MS = 200;

const clampValue = (value, low, high) => Math.max(low, Math.min(value, high));

// `root` is the browser's section of the page.
export function createViewer(cohort, root) {
  const getElement = (name) => root.querySelector(`#${root.id}-${name}`);
  const canvas = getElement("canvas");
  const renderView = createRenderer(canvas, cohort);
  const strongest = cohort.regions.find((region) => region.somatic);
  const defaultFocus = strongest ? { ...strongest, focal: true } : { left: 0, right: cohort.length };
  const view = { from: 0, to: cohort.length, firstRow: 0, cursorRow: null, focus: defaultFocus };
  const viewer = { root, getElement, view, layout: null, hitBoxes: [] };
  let [renderPending, historyTimer] = [false, undefined];

  viewer.renderCanvas = (ratio) => {
    viewer.hitBoxes = renderView(view, viewer.layout, ratio);
    getElement("place").textContent = formatLocus(cohort, view.from, view.to);
  };

  function scheduleRender() {
    if (renderPending) return;
    renderPending = true;
    requestAnimationFrame(() => {
      renderPending = false;
      viewer.renderCanvas();
    });
  }

  viewer.saveState = (mode) => {
    clearTimeout(historyTimer);
    historyTimer = undefined;
    const { from, to, firstRow, focus } = view;
    const settings = Object.fromEntries(["sort", "limit", "rows"].map((name) => [name, getElement(name).value]));
    const { name = "", left, right, focal } = focus;
    writeState(root.id, { from, to, firstRow, ...settings, name, left, right, focal: focal ? 1 : 0 }, mode);
  };

  viewer.scheduleSave = () => {
    clearTimeout(historyTimer);
    historyTimer = setTimeout(viewer.saveState, HISTORY_DELAY_MS, "replace");
  };

  const getGenomeScale = () =>
    d3.scaleLinear([0, cohort.length], [viewer.layout.left, viewer.layout.left + viewer.layout.width]);
  // Touch is left to the page, which must scroll; the wheel zooms only once the canvas has the focus, or with Ctrl.
  const zoom = d3
    .zoom()
    .touchable(false)
    .filter((event) => (event.type === "wheel" ? event.ctrlKey || document.activeElement === canvas : !event.button))
    .scaleExtent([1, Math.max(cohort.length / MIN_VIEW_BP, 1)])
    .on("zoom", ({ transform, sourceEvent }) => {
      const [from, to] = transform.rescaleX(getGenomeScale()).domain().map(Math.round);
      Object.assign(view, { from: Math.max(from, 0), to: Math.min(to, cohort.length) });
      getElement("tip").hidden = true;
      scheduleRender();
      if (sourceEvent) viewer.scheduleSave();
    });
  const selection = d3.select(canvas).call(zoom);

  viewer.showRange = (from, to) => {
    const bp = clampValue(to - from, Math.min(MIN_VIEW_BP, cohort.length), cohort.length);
    const start = clampValue((from + to - bp) / 2, 0, cohort.length - bp);
    const k = cohort.length / bp;
    const translation = viewer.layout.left - k * getGenomeScale()(start);
    selection.call(zoom.transform, d3.zoomIdentity.translate(translation, 0).scale(k));
  };
  viewer.zoomView = (factor) => selection.call(zoom.scaleBy, factor);
  viewer.panView = (fraction) =>
    viewer.showRange(...[view.from, view.to].map((bp) => bp + fraction * (view.to - view.from)));

  // Apply the colour limit and the number of rows that the controls hold, and scroll to `firstRow`.
  viewer.scrollRows = (firstRow = view.firstRow) => {
    view.limit = Number(getElement("limit").value);
    view.rowCount = Math.min(Number(getElement("rows").value), cohort.samples.length);
    const max = cohort.samples.length - view.rowCount;
    view.firstRow = clampValue(firstRow, 0, max);
    if (view.cursorRow < view.firstRow || view.cursorRow >= view.firstRow + view.rowCount) view.cursorRow = null;
    Object.assign(getElement("first-row"), { max, value: view.firstRow }).parentElement.hidden = max === 0;
    scheduleRender();
  };

  // Sort the rows by their values at `focus`, and list its carriers. `message` opens the status line.
  viewer.setFocus = (focus, message = "") => {
    const sort = getElement("sort").value;
    Object.assign(view, { focus, sort, column: cohort.clinical[sort], calls: focus.getCalls?.(), cursorRow: null });
    const { description, ...sorted } = sortSamples(cohort, view);
    Object.assign(view, sorted);
    const sentences = [message, describeGene(focus, view.calls), `Tumours are sorted by ${description}.`];
    getElement("status").textContent = sentences.filter(Boolean).join(" ");
    renderCarriers(getElement("carriers"), cohort, view);
    viewer.scrollRows(0);
  };

  // Run `navigate` as one step of the session history.
  viewer.recordStep = (navigate) => {
    if (historyTimer !== undefined) viewer.saveState("replace");
    navigate();
    viewer.saveState("push");
  };

  viewer.openLocus = (locus, message) =>
    viewer.recordStep(() => {
      const flank = locus.focal ? Math.max(MIN_FLANK_BP, locus.right - locus.left) : 0;
      const chromosome = findChromosome(cohort, locus.left);
      viewer.showRange(Math.max(locus.left - flank, chromosome.left), Math.min(locus.right + flank, chromosome.right));
      if (locus.getCalls && !view.column) getElement("sort").value = "carriers";
      viewer.setFocus(locus, message);
    });

  viewer.resizeCanvas = () => {
    const layout = computeLayout(cohort, canvas.parentElement.clientWidth || viewer.layout.canvasWidth);
    viewer.layout = layout;
    Object.assign(canvas.style, { width: `${layout.canvasWidth}px`, height: `${layout.canvasHeight}px` });
    const extent = [
      [layout.left, 0],
      [layout.left + layout.width, layout.canvasHeight],
    ];
    zoom.extent(extent).translateExtent(extent);
    viewer.showRange(view.from, view.to);
  };

  // Show the current history entry's view. An entry without one, such as a link to a heading, keeps the view.
  viewer.restoreState = () => {
    const state = readState(root.id);
    const [from, to, left, right] = ["from", "to", "left", "right"].map((name) => Number(state?.[name]));
    if (from < to && left < right) {
      for (const name of ["sort", "limit", "rows"]) {
        const select = Object.assign(getElement(name), { value: state[name] });
        if (select.selectedIndex < 0) select.value = select.querySelector("[selected]").value;
      }
      viewer.showRange(from, to);
      viewer.setFocus(resolveQuery(cohort, state.name ?? "").locus ?? { left, right, focal: state.focal === "1" });
      viewer.scrollRows(Math.round(state.firstRow) || 0);
    } else if (!view.order) viewer.setFocus(defaultFocus);
    viewer.saveState("attach");
  };
  return viewer;
}
