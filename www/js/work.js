// What the user has done on every page is kept for the tab while the page is away, so that a reload loses nothing.

const KEY = "cutoff-work";
const RESULTS_KEY = "cutoff-results";

/**
 * Takes up the tab's earlier work, and keeps it again whenever the page is left.
 * @param {import("./lab.js").Lab} lab
 * @returns {boolean} Whether that work is at least as new as the address.
 */
export function resumeWork(lab) {
  // Closing or reloading then asks first if the work cannot be kept.
  addEventListener("beforeunload", (event) => keep(lab) === "too large" && event.preventDefault());
  addEventListener("visibilitychange", () => document.hidden && keep(lab));
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (!kept) return false;
    lab.hosted = kept.hosted;
    lab.app.resume(kept.work, sessionStorage.getItem(RESULTS_KEY) ?? "");
    // The address trails the work, so a reload may bring back an address that the page went on to replace.
    return wasReloaded() || kept.address === location.hash;
  } catch {
    // The browser allows no storage, or the work is another release's. The address still has the open page.
    return false;
  }
}

export function hasKeptWork() {
  try {
    return sessionStorage.getItem(KEY) !== null;
  } catch {
    return false;
  }
}

function wasReloaded() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "reload";
}

/** @param {import("./lab.js").Lab} lab */
function keep(lab) {
  try {
    [KEY, RESULTS_KEY].forEach((key) => sessionStorage.removeItem(key));
    sessionStorage.setItem(KEY, JSON.stringify({ address: location.hash, hosted: lab.hosted, work: lab.app.work() }));
    // These come second, so that the work has the room.
    sessionStorage.setItem(RESULTS_KEY, lab.app.results());
    return "kept";
  } catch (thrown) {
    return thrown instanceof DOMException && thrown.name === "QuotaExceededError" ? "too large" : "not allowed";
  }
}
