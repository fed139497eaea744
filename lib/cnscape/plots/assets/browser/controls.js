// Bindings of the form controls, the pointer and the keyboard to the viewer.

import { formatLocus } from "./cohort.js";
import { describeSample, inspectPoint } from "./inspect.js";
import { createCsv, downloadBlob } from "./save.js";
import { resolveQuery } from "./search.js";

const IMAGE_SCALE = 3;
const MAX_TAP_DISTANCE = 8;

function showTooltip({ getElement }, lines, [x, y]) {
  const canvas = getElement("canvas");
  const tooltip = Object.assign(getElement("tip"), { textContent: lines.join("\n"), hidden: lines.length === 0 });
  tooltip.style.left = `${Math.max(0, Math.min(x + 14, canvas.clientWidth - tooltip.offsetWidth))}px`;
  tooltip.style.top = `${Math.min(y + 16, canvas.clientHeight - tooltip.offsetHeight)}px`;
}

// The focus if it is a narrow locus in view, otherwise the view itself.
function getVisibleFocus({ focus, from, to }) {
  return focus.focal && focus.right > from && focus.left < to ? focus : { left: from, right: to };
}

export function bindForm(cohort, viewer) {
  const { view, getElement } = viewer;
  const bindControl = (name, type, handler) =>
    getElement(name).addEventListener(type, () => {
      handler();
      viewer.saveState("replace");
    });
  const getFileStem = () =>
    `cnscape_${formatLocus(cohort, view.from, view.to).replaceAll(",", "").replaceAll(/\W+/g, "_")}`;

  // No form is submitted, since a sandboxed frame may forbid that.
  function submitSearch() {
    const { locus, message } = resolveQuery(cohort, getElement("search").value);
    if (locus) viewer.openLocus(locus, message);
    else getElement("status").textContent = message;
  }
  getElement("go").addEventListener("click", submitSearch);
  getElement("search").addEventListener("keydown", (event) => event.key === "Enter" && submitSearch());
  getElement("whole").addEventListener("click", () => viewer.recordStep(() => viewer.showRange(0, cohort.length)));
  getElement("sort").append(...cohort.clinical.map((column, index) => new Option(column.name, index)));
  for (const option of [...getElement("rows").options].slice(1)) {
    if (Number(option.value) >= cohort.samples.length) option.remove();
  }
  getElement("rows").parentElement.hidden = getElement("rows").length === 1;
  bindControl("in", "click", () => viewer.zoomView(2));
  bindControl("out", "click", () => viewer.zoomView(0.5));
  bindControl("sort", "change", () => viewer.setFocus(getVisibleFocus(view)));
  bindControl("limit", "change", () => viewer.scrollRows());
  bindControl("rows", "change", () => viewer.scrollRows());
  getElement("first-row").addEventListener("input", ({ target }) => {
    viewer.scrollRows(target.valueAsNumber);
    viewer.scheduleSave();
  });
  getElement("table").addEventListener("click", () => downloadBlob(createCsv(cohort, view), `${getFileStem()}.csv`));
  getElement("image").addEventListener("click", () => {
    const fileName = `${getFileStem()}.png`;
    viewer.renderCanvas(IMAGE_SCALE);
    getElement("canvas").toBlob((blob) => downloadBlob(blob, fileName));
    viewer.renderCanvas();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest(`a[data-region][href="#${viewer.root.id}"]`);
    if (!link) return;
    event.preventDefault();
    viewer.openLocus(resolveQuery(cohort, link.dataset.region).locus);
    getElement("search").focus({ preventScroll: true });
    viewer.root.scrollIntoView();
  });
}

export function bindPointer(cohort, viewer) {
  const { getElement } = viewer;
  const canvas = getElement("canvas");
  const inspectCanvas = (point) => inspectPoint(cohort, viewer.view, viewer.layout, viewer.hitBoxes, point);
  let touch = null;

  canvas.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    touch = pointerType === "touch" ? { startX: clientX, lastX: clientX } : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") {
      // The stylesheet's touch-action gives vertical swipes to the page, so only horizontal ones arrive here.
      if (Math.abs(event.clientX - touch.startX) < MAX_TAP_DISTANCE) return;
      viewer.panView((touch.lastX - event.clientX) / viewer.layout.width);
      viewer.scheduleSave();
      touch.lastX = event.clientX;
      return;
    }
    const point = d3.pointer(event, canvas);
    const { feature, lines } = inspectCanvas(point);
    showTooltip(viewer, event.buttons ? [] : lines, point);
    canvas.style.cursor = feature ? "pointer" : "";
  });
  canvas.addEventListener("pointerleave", (event) => (getElement("tip").hidden ||= event.pointerType !== "touch"));
  canvas.addEventListener("click", (event) => {
    const point = d3.pointer(event, canvas);
    const { feature, interval, lines } = inspectCanvas(point);
    if (feature) viewer.openLocus({ ...feature, focal: true });
    else if (touch) showTooltip(viewer, lines, point);
    else if (interval) {
      if (getElement("sort").value === "name") getElement("sort").value = "highest";
      viewer.recordStep(() => viewer.setFocus({ ...interval, focal: true }));
    }
  });
}

export function bindKeyboard(cohort, viewer) {
  const { view, getElement } = viewer;

  // Select a tumour, and show and announce its value at the focus.
  function moveCursor(step) {
    const row = Math.max(
      0,
      Math.min(view.cursorRow === null ? view.firstRow : view.cursorRow + step, view.order.length - 1),
    );
    view.cursorRow = row;
    viewer.scrollRows(Math.min(Math.max(view.firstRow, row + 1 - view.rowCount), row));
    const [top, bottom] = viewer.layout.heatmap;
    const y = top + ((row + 1 - view.firstRow) * (bottom - top)) / view.rowCount;
    const sample = view.order[row];
    const lines = describeSample(cohort, view, sample, getVisibleFocus(view), view.calls?.[sample]);
    showTooltip(viewer, lines, [viewer.layout.left, y - 10]);
  }

  function openAdjacentRegion(step) {
    const index = cohort.regions.findIndex((region) => region.name === view.focus.name);
    const region = cohort.regions.at(index < 0 ? 0 : (index + step) % cohort.regions.length);
    if (region) viewer.openLocus({ ...region, focal: true }, region.facts.join(" "));
  }

  const actions = new Map([
    ["ArrowLeft", () => viewer.panView(-0.2)],
    ["ArrowRight", () => viewer.panView(0.2)],
    ["ArrowUp", () => moveCursor(-1)],
    ["ArrowDown", () => moveCursor(1)],
    ["PageUp", () => moveCursor(-view.rowCount)],
    ["PageDown", () => moveCursor(view.rowCount)],
    ["+", () => viewer.zoomView(2)],
    ["-", () => viewer.zoomView(0.5)],
    ["n", () => openAdjacentRegion(1)],
    ["N", () => openAdjacentRegion(1)],
    ["p", () => openAdjacentRegion(-1)],
    ["P", () => openAdjacentRegion(-1)],
  ]);
  getElement("canvas").addEventListener("keydown", (event) => {
    if (!actions.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions.get(event.key)();
    viewer.scheduleSave();
  });
  getElement("canvas").addEventListener("blur", () => (getElement("tip").hidden = true));
}
