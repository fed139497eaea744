// The report's entry point: the tables, and a cohort browser for each run.

import { loadCohort } from "./cohort.js";
import { bindForm, bindKeyboard, bindPointer } from "./controls.js";
import { isInUrl } from "./history.js";
import { initialiseTables } from "./tables.js";
import { createViewer } from "./viewer.js";

await initialiseTables();
for (const root of document.querySelectorAll("[data-cohort]")) {
  const cohort = await loadCohort(root.dataset.cohort);
  const viewer = createViewer(cohort, root);
  viewer.getElement("off").hidden = true;
  viewer.getElement("app").hidden = false;
  for (const bindEvents of [bindForm, bindPointer, bindKeyboard]) bindEvents(cohort, viewer);
  viewer.resizeCanvas();
  viewer.restoreState();
  if (isInUrl(root.id)) root.scrollIntoView();
  new ResizeObserver(viewer.resizeCanvas).observe(viewer.getElement("canvas").parentElement);
  addEventListener("popstate", viewer.restoreState);
}
