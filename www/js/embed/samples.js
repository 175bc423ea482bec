// Which sample tables a copy for figures holds.

/** It leaves these out unless they are asked for, since they are larger than all the others together. */
export const LARGE_SAMPLES = ["flights"];

/**
 * The command that copies what a figure needs.
 * @param {string} folder
 * @param {string} scenario The figure's, as JSON.
 */
export function copyCommand(folder, scenario) {
  const used = LARGE_SAMPLES.filter((name) => scenario.includes(`"sample":${JSON.stringify(name)}`));
  return [`cutoff copy ${folder} --figures`, ...used.map((name) => `--sample ${name}`)].join(" ");
}
