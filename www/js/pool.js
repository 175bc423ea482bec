import { isRefusal, messageOf, refusal } from "./errors.js";
import { STAGE } from "./protocol.js";

/** @import {FromWorker, Order, ToWorker} from "./protocol.js" */

/** Keeping a second job at each worker hides the time that messages take. */
const JOBS_PER_WORKER = 2;
/** Jobs that can wait are mostly asked for as a verdict is drawn. They leave the cores free until that frame is shown. */
const FRAME_MS = 20;
/** A browser can end a worker without a word. If one takes longer than this to answer a cancellation, all are replaced. */
const ANSWER_MS = 2_000;

/**
 * @typedef {object} Job
 * @property {Order} order
 * @property {(reply: Uint8Array | import("./errors.js").Refusal) => void} hear
 * @property {Worker} [worker]
 * @property {boolean} [retried]
 */

/** No two pools give a job the same id, so a pool ignores the cancellation of another's job. */
let nextId = 1;

/**
 * Workers that run the engine. Urgent jobs go straight to the first, whose tables are already loaded.
 * The others wait for room at any worker. A worker that dies is replaced, and its jobs are tried once more.
 */
export class Pool {
  /** @type {Worker[]} */
  #workers = [];
  /** @type {Map<number, Job>} */
  #jobs = new Map();
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Map<Worker, ReturnType<typeof setTimeout>>} The workers that owe an answer to a cancellation. */
  #awaited = new Map();

  #size = Math.min(navigator.hardwareConcurrency || 2, 32);
  #module;
  #startWorker;
  #supplier;

  /**
   * @param {WebAssembly.Module} module The compiled engine, which every worker shares.
   * @param {() => Worker} startWorker
   * @param {import("./prepare.js").Supplier} supplier
   */
  constructor(module, startWorker, supplier) {
    this.#module = module;
    this.#startWorker = startWorker;
    this.#supplier = supplier;
  }

  /**
   * @param {string} scenario
   * @param {Uint8Array} task
   * @param {number} priority Above 0, the job is urgent.
   * @param {Job["hear"]} hear Called with each reply, or once with a refusal.
   * @returns {number} The id that cancels the job.
   */
  submit(scenario, task, priority, hear) {
    const job = { order: { id: nextId++, scenario, task, priority }, hear };
    this.#jobs.set(job.order.id, job);
    this.#place(job);
    return job.order.id;
  }

  /** @param {number} id */
  cancel(id) {
    const worker = this.#jobs.get(id)?.worker;
    this.#jobs.delete(id);
    if (!worker) return;
    tell(worker, { type: "cancel", id });
    if (!this.#awaited.has(worker)) {
      const replace = () => this.#awaited.delete(worker) && this.#workers.includes(worker) && this.forget();
      this.#awaited.set(worker, setTimeout(replace, ANSWER_MS));
    }
    // Jobs are often cancelled together, and those still waiting should not be started in between.
    queueMicrotask(() => this.#dispatch());
  }

  /** Starts the first worker, so that it is ready by the time that the first job is. */
  warm() {
    if (this.#workers.length === 0) this.#hire();
  }

  /** Lets the workers go, unless there is work for them. */
  rest() {
    if (this.#jobs.size === 0) this.dispose();
  }

  /** Starts afresh, because a file has changed under a name that the workers know, or because they may be gone. */
  forget() {
    const begun = [...this.#jobs.values()].filter((job) => job.worker);
    this.#workers.splice(0).forEach((worker) => worker.terminate());
    begun.forEach((job) => this.#place(Object.assign(job, { worker: undefined })));
    this.#dispatch();
  }

  dispose() {
    this.#workers.splice(0).forEach((worker) => worker.terminate());
    this.#jobs.clear();
  }

  /** @param {Job} job */
  #place(job) {
    if (job.order.priority >= STAGE) this.#workers.slice(1).forEach((other) => tell(other, { type: "stand back" }));
    if (job.order.priority > 0) return this.#assign(job, this.#workers[0] ?? this.#hire());
    this.#waiting.push(job);
    setTimeout(() => this.#dispatch(), FRAME_MS);
  }

  #dispatch() {
    for (let job = this.#waiting[0]; job; job = this.#waiting[0]) {
      if (this.#jobs.has(job.order.id)) {
        const worker = this.#withRoom();
        if (!worker) return;
        this.#assign(job, worker);
      }
      this.#waiting.shift();
    }
  }

  #withRoom() {
    const loads = this.#workers.map((worker) => this.#jobsAt(worker).length);
    const least = Math.min(...loads);
    if (least > 0 && this.#workers.length < this.#size) return this.#hire();
    return least < JOBS_PER_WORKER ? this.#workers[loads.lastIndexOf(least)] : undefined;
  }

  /** @param {Worker} worker */
  #jobsAt(worker) {
    return [...this.#jobs.values()].filter((job) => job.worker === worker);
  }

  /**
   * @param {Job} job
   * @param {Worker} worker
   */
  #assign(job, worker) {
    job.worker = worker;
    tell(worker, { type: "order", order: job.order });
  }

  #hire() {
    const worker = this.#startWorker();
    worker.onmessage = ({ data }) => this.#hear(worker, data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#replace(worker, event.message || "its script could not be loaded");
    };
    tell(worker, { type: "start", module: this.#module });
    this.#workers.push(worker);
    return worker;
  }

  /**
   * @param {Worker} worker
   * @param {FromWorker} message
   */
  #hear(worker, message) {
    if (message.type === "hello") return;
    if (message.type === "crashed") return this.#replace(worker, message.cause);
    if (message.type === "cancelled") {
      clearTimeout(this.#awaited.get(worker));
      return void this.#awaited.delete(worker);
    }
    if (message.type === "need") {
      const { need } = message;
      return void this.#supplier[need.what](need.key, []).then(
        (value) => tell(worker, { type: "supply", need, value }),
        (thrown) => tell(worker, { type: "supply", need, failure: isRefusal(thrown) ? thrown : messageOf(thrown) }),
      );
    }
    const job = this.#jobs.get(message.id);
    if (job?.worker !== worker) return;
    if (message.type === "refused" || message.last) this.#jobs.delete(message.id);
    this.#dispatch();
    job.hear(message.type === "reply" ? message.bytes : message.refusal);
  }

  /**
   * @param {Worker} worker
   * @param {string} cause
   */
  #replace(worker, cause) {
    worker.terminate();
    this.#workers = this.#workers.filter((other) => other !== worker);
    for (const job of this.#jobsAt(worker)) {
      job.worker = undefined;
      if (job.retried) {
        this.#jobs.delete(job.order.id);
        job.hear(refusal("internal", "", `The engine stopped: ${cause}. Your tables and settings are kept.`));
      } else {
        job.retried = true;
        this.#place(job);
      }
    }
    this.#dispatch();
  }
}

/**
 * @param {Worker} worker
 * @param {ToWorker} message
 */
function tell(worker, message) {
  worker.postMessage(message);
}
