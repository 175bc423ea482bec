/** What `run` rejects with when its input is bad. */
export interface Refusal extends Error {
  /** The scenario's field that was refused, such as `options.maxRowsInJoin`. */
  field: string;
  position?: { line: number; column: number };
}

/**
 * Runs a scenario to its end in Node.js. A cancelled query resolves too, with that status.
 * @param scenario An object, or its JSON.
 * @param options.folder What the paths of files are relative to. The default is the working directory.
 */
export function run(scenario: Scenario | string, options?: { folder?: string }): Promise<Report>;

export {};
