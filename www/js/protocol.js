// The messages between the pool and a worker. Tasks and replies are encoded by Rust; see web/lab/src/job.rs.

/** @import {Refusal} from "./errors.js" */

/** @typedef {{id: number, scenario: string, task: Uint8Array, priority: number}} Order */

/** @typedef {{what: keyof import("./prepare.js").Supplier, key: string}} Need */

/**
 * @typedef {{type: "start", module: WebAssembly.Module}
 *   | {type: "hello"}
 *   | {type: "order", order: Order}
 *   | {type: "cancel", id: number}
 *   | {type: "stand back"}
 *   | {type: "supply", need: Need, value?: unknown, failure?: Refusal | string}} ToWorker
 */

/**
 * @typedef {{type: "reply", id: number, bytes: Uint8Array, last: boolean}
 *   | {type: "refused", id: number, refusal: Refusal}
 *   | {type: "hello"}
 *   | {type: "cancelled"}
 *   | {type: "need", need: Need}
 *   | {type: "crashed", cause: string}} FromWorker
 */

/** The priority of the run on the stage. Only the readout of the risk has a higher one. */
export const STAGE = 2;
