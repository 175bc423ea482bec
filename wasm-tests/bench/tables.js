// The benchmark's tables, as CSV. Each is the same on every run.

/** Scatters whole numbers over 32 bits, and keeps them distinct. */
function scatter(number) {
  const mixed = Math.imul(number ^ (number >>> 16), 0x7feb352d);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return (again ^ (again >>> 16)) >>> 0;
}

const VALUES = 100_000;
const draw = (row) => scatter(row + 1) % VALUES;
const sparse = (value) => scatter(value + 7) * 4_099;

function csv(header, rows, line) {
  const part = (start) => Array.from({ length: VALUES }, (_, offset) => `${line(start + offset)}\n`).join("");
  return new Blob([`${header}\n`, ...Array.from({ length: rows / VALUES }, (_, index) => part(index * VALUES))]);
}

const narrow = (rows) => () => csv("a,b", rows, (row) => `${draw(row)},${row % 97}`);

export const TABLES = {
  facts: () => csv("id,part,name", 5_000_000, (row) => `${sparse(draw(row))},${draw(row) % 997},user-${draw(row)}`),
  sales: () =>
    csv("kind,customer,amount", 5_000_000, (row) => `${draw(row) % 10},${draw(row)},${scatter(row + 9) >>> 8}`),
  lookup: () => csv("id", VALUES, sparse),
  events: () => csv("t,k,v", 1_000_000, (row) => `${row},${draw(row)},${scatter(row + 9) % 1_000}`),
  integers: () => csv("a,b,c,d", 5_000_000, (row) => [1, 2, 3, 4].map((column) => scatter(4 * row + column) >>> 2)),
  narrow: narrow(500_000),
  narrowTenfold: narrow(5_000_000),
};
