// A browser's state in the session history, so that Reload and Back restore it, and in the URL, so that it can be
// shared. `id` is the browser's element id, since a report of two cohorts has two.

export const isInUrl = (id) => location.hash.startsWith(`#${id}?`);

// The state in the current history entry as an object of strings, or null.
export function readState(id) {
  if (history.state?.[id]) return history.state[id];
  return isInUrl(id) ? Object.fromEntries(new URLSearchParams(location.hash.split("?")[1])) : null;
}

// `mode` is "push" for a new entry, "replace" for the current one, or "attach" to leave its URL unchanged.
export function writeState(id, state, mode) {
  const parameters = new URLSearchParams(state);
  const states = { ...history.state, [id]: Object.fromEntries(parameters) };
  const url = mode === "attach" ? undefined : `${location.href.split("#")[0]}#${id}?${parameters}`;
  try {
    history[mode === "push" ? "pushState" : "replaceState"](states, "", url);
  } catch (error) {
    // A sandboxed frame may have no history of its own; the view works without it.
    if (error.name !== "SecurityError") throw error;
  }
}
