// Runs the engine off the main thread, in turns short enough that a cancellation is heard at once.
import { Engine, initSync } from "#wasm/cutoff-main.js";
import { asRefusal, isRefusal, messageOf } from "../../www/js/errors.js";
import { prepare } from "../../www/js/prepare.js";
import { STAGE } from "../../www/js/protocol.js";

/** @import {FromWorker, Need, Order, ToWorker} from "../../www/js/protocol.js" */

/** A job that the user is waiting for may come during another's turn, and must wait for its end. */
const TURN_MS = 2;
/**
 * Starting a job may generate a large table. So an idle worker first listens this long for a more urgent job from the
 * same change, or for word that a dragged slider has moved on.
 */
const LISTEN_MS = 4;
/** The run on the stage does not wait for that, unless the last job's start took longer than this. */
const SLOW_START_MS = 16;
/** A worker stands back this long for another's run on the stage, which leaves the cores to that and to its drawing. */
const STAND_BACK_MS = 40;
/** A job that lasts longer than this sends what it has so far, this often. */
const PROGRESS_MS = 150;

/** @type {Engine} */
let engine;

/**
 * @typedef {object} Job
 * @property {Order} order
 * @property {boolean} started
 * @property {boolean} ready Whether it has its tables.
 * @property {number} told When it started, or last replied.
 */

/** @type {Map<number, Job>} */
const jobs = new Map();
/** @type {Map<string, ((reply: {value?: unknown, failure?: unknown}) => void)[]>} */
const awaited = new Map();
/** @type {Map<string, unknown>} What the page has supplied before it was asked. */
const offered = new Map();

// A message to itself lets the worker hear the page between turns, without a timer's delay.
const turns = new MessageChannel();
let scheduled = false;
let wasStartSlow = false;
let standsBackUntil = 0;
turns.port1.onmessage = takeTurn;

/** @param {FromWorker} message */
const tell = (message) => self.postMessage(message);

/**
 * Asks the page, once however many jobs are waiting.
 * @param {Need["what"]} what
 * @returns {(key: string) => Promise<any>}
 */
const ask = (what) => (key) =>
  new Promise((resolve, reject) => {
    if (offered.has(what + key)) return resolve(offered.get(what + key));
    const others = awaited.get(what + key);
    if (!others) tell({ type: "need", need: { what, key } });
    awaited.set(what + key, [...(others ?? []), ({ value, failure }) => (failure ? reject(failure) : resolve(value))]);
  });

const supplier = { sample: ask("sample"), sql: ask("sql"), files: ask("files") };

self.onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  switch (data.type) {
    case "start":
      initSync({ module: data.module });
      engine = new Engine();
      break;
    case "hello":
      tell({ type: "hello" });
      break;
    case "order":
      begin(data.order).catch((thrown) => fail(data.order.id, thrown));
      break;
    case "cancel":
      close(data.id);
      tell({ type: "cancelled" });
      break;
    case "stand back":
      standsBackUntil = performance.now() + STAND_BACK_MS;
      break;
    case "supply":
      if (!awaited.has(data.need.what + data.need.key) && data.value)
        offered.set(data.need.what + data.need.key, data.value);
      awaited.get(data.need.what + data.need.key)?.forEach((deliver) => deliver(data));
      awaited.delete(data.need.what + data.need.key);
  }
};

/** @param {Order} order */
async function begin(order) {
  const { id, scenario, task, priority } = order;
  const job = { order, started: false, ready: false, told: 0 };
  jobs.set(id, job);
  await prepare(engine, id, scenario, supplier, task);
  job.ready = true;
  if (priority >= STAGE ? wasStartSlow : priority > 0) setTimeout(schedule, LISTEN_MS);
  else schedule();
}

function schedule() {
  if (!scheduled) turns.port2.postMessage(null);
  scheduled = true;
}

function takeTurn() {
  scheduled = false;
  const ready = [...jobs].filter(([, job]) => job.ready);
  const [id, job] = ready.sort(([, one], [, other]) => other.order.priority - one.order.priority)[0] ?? [];
  if (id === undefined || !job) return;
  const waitMs = standsBackUntil - performance.now();
  if (waitMs > 0 && job.order.priority === 0) return void setTimeout(schedule, waitMs);
  try {
    if (job.started) advance(id, job);
    else start(id, job);
  } catch (thrown) {
    if (!isRefusal(thrown) || !waitsForTimeZones(id, job)) fail(id, thrown);
  }
  schedule();
}

/**
 * @param {number} id
 * @param {Job} job
 */
function start(id, job) {
  const before = performance.now();
  engine.start(id, job.order.task);
  job.started = true;
  job.told = performance.now();
  wasStartSlow = job.told - before > SLOW_START_MS;
  waitsForTimeZones(id, job);
}

/**
 * Few queries name a time zone, so the zones are fetched when one first does. Its job then starts again.
 * @param {number} id
 * @param {Job} job
 */
function waitsForTimeZones(id, job) {
  if (!engine.missedTimeZones()) return false;
  job.ready = job.started = false;
  supplier
    .sample("time-zones")
    .then((zones) => {
      engine.supplyTimeZones(zones);
      job.ready = true;
      schedule();
    })
    .catch((thrown) => fail(id, asRefusal(thrown, "query", "The time zones could not be loaded")));
  return true;
}

/**
 * @param {number} id
 * @param {Job} job
 */
function advance(id, job) {
  const until = performance.now() + TURN_MS;
  let last = false;
  while (!last && performance.now() < until) last = engine.advance(id);
  if (waitsForTimeZones(id, job)) return;
  if (last || performance.now() - job.told > PROGRESS_MS) {
    const bytes = engine.reply(id);
    if (bytes) tell({ type: "reply", id, bytes, last });
    job.told = performance.now();
  }
  if (last) close(id);
}

/** @param {number} id */
function close(id) {
  jobs.delete(id);
  engine.close(id);
}

/**
 * Anything but a refusal may have left the engine's memory in any state, so the pool replaces the worker.
 * @param {number} id
 * @param {unknown} thrown
 */
function fail(id, thrown) {
  if (!isRefusal(thrown)) return tell({ type: "crashed", cause: messageOf(thrown) });
  tell({ type: "refused", id, refusal: thrown });
  close(id);
}
