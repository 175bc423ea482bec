// The messages between the pool and a worker. Tasks and replies are encoded by Rust; see core/src/job.rs.

/** @typedef {{id: number, scenario: string, task: Uint8Array, priority: number}} Order */

/**
 * @typedef {{type: "start", module: WebAssembly.Module, base: string}
 *   | {type: "order", order: Order}
 *   | {type: "cancel", id: number}
 *   | {type: "sample", name: string, bytes?: Uint8Array, failure?: string}} ToWorker
 */

/**
 * @typedef {{type: "reply", id: number, bytes: Uint8Array, last: boolean}
 *   | {type: "refused", id: number, refusal: import("./errors.js").Refusal}
 *   | {type: "need", name: string}
 *   | {type: "crashed", cause: string}} FromWorker
 */

export {};
