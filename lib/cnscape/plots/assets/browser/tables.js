// Sortable, searchable tables. The page holds each table's first rows as markup, and all its rows as data.

import { decodeJson } from "./decode.js";
import { createElement, formatCount, formatInteger, sortIndices } from "./text.js";

// `layout` has the limits with which report.html.j2 rendered the first rows.
function createCell(text, column, terms, layout) {
  if (column.link) {
    const link = createElement("a", { href: column.link }, text);
    link.dataset.region = text;
    return createElement("td", {}, link);
  }
  const split = text.indexOf(" ", layout.maxOpenLength) + 1;
  if (split > 0) {
    const [head, tail] = [text.slice(0, split), text.slice(split)];
    const open = terms.some((term) => tail.toLowerCase().includes(term));
    const details = createElement("details", { open }, createElement("summary", {}, head), tail);
    return createElement("td", { className: "long" }, details);
  }
  const className = ["gain", "loss"].includes(text) ? text : text.length > layout.wrapLength ? "long" : "";
  return createElement("td", { className: column.numeric ? "number" : className }, text);
}

// Numbers sort by value, whatever their "<", "%" or commas; text sorts naturally, so chr2 precedes chr10.
function getSortKeys({ cells, numeric }) {
  if (numeric) return cells.map((cell) => Number.parseFloat(cell.replaceAll(/[<,\s]/g, "").replace("inf", "Infinity")));
  return cells.map((cell) => cell.replaceAll(",", "") || null);
}

// Fill `container` with a search box and a table. Each of `columns` has `name`, `cells`, `numeric`, and `link`
// if its cells name regions of a browser.
export function renderTable(container, title, columns) {
  const layout = JSON.parse(document.body.dataset.tableLayout);
  let order = [...columns[0].cells.keys()];
  let [rowLimit, searchTexts] = [layout.pageSize, null];
  const search = createElement("input", { type: "search", placeholder: "Search", ariaLabel: `Search ${title}` });
  const status = createElement("span", { className: "aside", role: "status" });
  const more = createElement("button", {}, "Show more");
  const body = createElement("tbody");

  function updateRows() {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (terms.length > 0) {
      searchTexts ??= columns[0].cells.map((_, row) => columns.map(({ cells }) => cells[row].toLowerCase()).join("\t"));
    }
    const matches = order.filter((row) => terms.every((term) => searchTexts[row].includes(term)));
    const rows = matches.slice(0, rowLimit);
    const createRow = (row) =>
      createElement("tr", {}, ...columns.map((column) => createCell(column.cells[row], column, terms, layout)));
    body.replaceChildren(...rows.map(createRow));
    const total = formatCount(order.length, "row");
    const count = terms.length > 0 ? `${formatInteger(matches.length)} of ${total}` : total;
    more.hidden = rows.length === matches.length;
    status.textContent = more.hidden ? count : `${count}; the first ${formatInteger(rows.length)} are shown`;
  }

  const headers = columns.map((column) => {
    const button = createElement("button", {}, column.name);
    const header = createElement("th", { scope: "col", className: column.numeric ? "number" : "" }, button);
    button.addEventListener("click", () => {
      const descending = header.ariaSort === "ascending";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? "descending" : "ascending";
      order = sortIndices([getSortKeys(column)], { descending });
      updateRows();
    });
    return header;
  });
  search.addEventListener("input", updateRows);
  more.addEventListener("click", () => {
    rowLimit *= 4;
    updateRows();
  });
  const table = createElement("table", {}, createElement("thead", {}, createElement("tr", {}, ...headers)), body);
  container.replaceChildren(
    createElement("div", { className: "controls" }, search, status, more),
    createElement("div", { className: "table", tabIndex: 0, role: "region", ariaLabel: title }, table),
  );
  updateRows();
}

export async function initialiseTables() {
  for (const container of document.querySelectorAll("[data-columns]")) {
    renderTable(container, container.dataset.title, await decodeJson(container.dataset.columns));
  }
  // Paper has no way to expand a cell.
  addEventListener("beforeprint", () => {
    for (const details of document.querySelectorAll("td details")) details.open = true;
  });
}
