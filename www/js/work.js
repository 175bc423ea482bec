// What the user has done on every page is kept for the tab while the page is away, so that a reload loses nothing.

const KEY = "cutoff-work";

/**
 * Takes up the tab's earlier work, and keeps it again whenever the page is left.
 * @param {import("./lab.js").Lab} lab
 * @returns {boolean} Whether that work was left at this very address, and so is at least as new as the address.
 */
export function resumeWork(lab) {
  // Closing or reloading then asks first if the work cannot be kept.
  addEventListener("beforeunload", (event) => keep(lab) === "too large" && event.preventDefault());
  addEventListener("visibilitychange", () => document.hidden && keep(lab));
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (!kept) return false;
    lab.hosted = kept.hosted;
    lab.app.resume(kept.work);
    return kept.address === location.hash;
  } catch {
    // The browser allows no storage, or the work is another release's. The address still has the open page.
    return false;
  }
}

/** @param {import("./lab.js").Lab} lab */
function keep(lab) {
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify({ address: location.hash, hosted: lab.hosted, work: lab.app.work() }));
    return "kept";
  } catch (thrown) {
    return thrown instanceof DOMException && thrown.name === "QuotaExceededError" ? "too large" : "not allowed";
  }
}
