/** A stage is not enlarged past the point where it would be narrower than this in its own pixels. */
const LEAST_WIDTH = 720;
const MARGIN = 12;

/**
 * Scales a stage to the room that is left beneath it in the window, for presenting.
 * @param {HTMLElement} stage
 * @returns {() => void} Undoes it.
 */
export function fitToWindow(stage) {
  /** The stage's height changes a little from step to step. Its greatest sets the scale, so that holds still. */
  let tallest = 1;
  let most = Infinity;
  let frame = 0;
  function fit() {
    const { top, width, height } = stage.getBoundingClientRect();
    const zoom = Number(stage.style.zoom || 1);
    tallest = Math.max(tallest, height / zoom);
    const fitting = Math.min((innerHeight - top - scrollY - MARGIN) / tallest, Math.max(1, width / LEAST_WIDTH), most);
    // An enlarged stage is narrower in its own pixels. Where that made it wrap into more rows, a little less is tried.
    const hasWrapped = zoom > 1 && fitting < 0.85 * zoom;
    if (hasWrapped) [most, tallest] = [Math.max(1, zoom - 0.06), 1];
    stage.style.zoom = String(Math.max(0.5, Math.floor((hasWrapped ? most : fitting) * 50) / 50));
  }
  const later = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(fit);
  };
  const afresh = () => {
    [most, tallest] = [Infinity, 1];
    later();
  };
  const observer = new ResizeObserver(later);
  [stage, stage.previousElementSibling].forEach((element) => element && observer.observe(element));
  addEventListener("resize", afresh);
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    removeEventListener("resize", afresh);
    stage.style.zoom = "";
  };
}
