/** A stage is not enlarged past the point where it would be narrower than this in its own pixels. */
const LEAST_WIDTH = 720;
const LEAST_ZOOM = 0.5;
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
    // A stage that has wrapped into more rows is wider in its own pixels at a smaller scale, and may then need fewer.
    // So a little less is tried, and measured afresh.
    const hasWrapped = zoom > LEAST_ZOOM && fitting < 0.85 * zoom;
    if (hasWrapped) [most, tallest] = [zoom - 0.06, 1];
    stage.style.zoom = String(Math.max(LEAST_ZOOM, Math.floor((hasWrapped ? most : fitting) * 50) / 50));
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
