// Queries whose plain algorithm is quadratic. Each runs at its size and at ten times that, where `t` has the numbers
// from 0 up to the size, and must give its answer.

const overFrame = (call, frame) => () =>
  `SELECT MAX(w) FROM (SELECT ${call} OVER (ORDER BY v ROWS BETWEEN ${frame}) AS w FROM t)`;

export const GROWTH = {
  "SUM over a frame to the end": {
    rows: 100_000,
    sql: overFrame("SUM(v)", "CURRENT ROW AND UNBOUNDED FOLLOWING"),
    answer: (rows) => (rows * (rows - 1)) / 2,
  },
  "MIN over a frame of a tenth of the rows": {
    rows: 100_000,
    sql: (rows) => overFrame("MIN(v)", `${rows / 10} PRECEDING AND CURRENT ROW`)(),
    answer: (rows) => rows - 1 - rows / 10,
  },
  "MEDIAN over the same": {
    rows: 100_000,
    sql: (rows) => overFrame("MEDIAN(v)", `${rows / 10} PRECEDING AND CURRENT ROW`)(),
    answer: (rows) => rows - 1 - rows / 20,
  },
  ">= ALL of a subquery": {
    rows: 100_000,
    sql: () => "SELECT v FROM t WHERE v >= ALL (SELECT v FROM t)",
    answer: (rows) => rows - 1,
  },
  "a join on BETWEEN two values of the probe side": {
    rows: 100_000,
    sql: () => "SELECT COUNT(*) FROM t a JOIN t b ON b.v BETWEEN a.v AND a.v + 2",
    answer: (rows) => 3 * rows - 3,
  },
  "a join on BETWEEN two values of the build side": {
    rows: 100_000,
    sql: () => "SELECT COUNT(*) FROM t a JOIN t b ON a.v BETWEEN b.v AND b.v + 2",
    answer: (rows) => 3 * rows - 3,
  },
  "NOT EXISTS with an inequality": {
    rows: 100_000,
    sql: () => "SELECT v FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.v > a.v)",
    answer: (rows) => rows - 1,
  },
  "LIKE, with a pattern half as long as its text": {
    rows: 100_000,
    sql: (rows) => `SELECT REPEAT('a', ${rows}) LIKE '%' || REPEAT('a', ${rows / 2}) || 'b%'`,
    answer: () => false,
  },
  "a WITH query that is named four times": {
    rows: 100_000,
    sql: () => `WITH w AS (SELECT DISTINCT v // 2 AS k FROM t)
      SELECT COUNT(*) FROM w a JOIN w b USING (k) JOIN w c USING (k) JOIN w d USING (k)`,
    answer: (rows) => rows / 2,
  },
  VALUES: {
    rows: 500,
    sql: (rows) => `SELECT COUNT(*) FROM (VALUES ${Array.from({ length: rows }, (_, row) => `(${row})`)})`,
    answer: (rows) => rows,
  },
};
