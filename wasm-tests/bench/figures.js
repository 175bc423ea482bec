export const quantile = (values, share) =>
  values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1];

export const median = (values) => quantile(values, 0.5);

export const rounded = (number) => Number(number.toPrecision(3));

/** A row of a table of Cutoff against DuckDB-Wasm. */
export const compared = ([ours, theirs], target) => ({
  "Cutoff, ms": rounded(ours),
  "DuckDB-Wasm, ms": rounded(theirs),
  "times as fast": rounded(theirs / ours),
  ...(target && { target, met: theirs / ours >= target }),
});
