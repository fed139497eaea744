// Formatting and ordering of values. Text reaches the page only as text nodes, never as markup.

const collator = new Intl.Collator("en", { numeric: true });

export const formatInteger = (count) => count.toLocaleString("en");
export const formatCount = (count, noun) => `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
export const formatValue = (value) => (Number.isFinite(value) ? value.toFixed(3) : "no data");

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Indices sorted by each array of keys in turn. Null and NaN come last in either direction; the sort is stable.
export function sortIndices(keyArrays, { descending = false } = {}) {
  const isMissing = (key) => key === null || Number.isNaN(key);
  const sign = descending ? -1 : 1;
  return [...keyArrays[0].keys()].sort((i, j) => {
    for (const keys of keyArrays) {
      const [a, b] = [keys[i], keys[j]];
      const order =
        isMissing(a) || isMissing(b)
          ? isMissing(a) - isMissing(b)
          : sign * (typeof a === "number" ? a - b : collator.compare(a, b));
      if (order) return order;
    }
    return 0;
  });
}
