// Seeded random queries over random tables, with DuckDB as the oracle.
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { run } from "../../dist/index.js";

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const NUMBERS = ["-2", "0", "1", "1.5", "2", "2.25", "3"];
const TEXTS = ["", "a", "B", "ab", "it's", "é"];

/** Each column's type in Cutoff and in DuckDB, its values, and the group of columns that it compares with. */
const COLUMNS = {
  i: { type: "INT", duck: "INTEGER", values: [-2, 0, 1, 2, 3], group: "number" },
  l: { type: "LONG", duck: "BIGINT", values: [0, 1, 2, 5_000_000_000], group: "number" },
  d: { type: "DOUBLE", duck: "DOUBLE", values: [-2, 0, 1, 1.5, 2.25], group: "number" },
  m: { type: "BIG_DECIMAL", duck: "DECIMAL(18, 2)", values: [-2, -0.5, 1, 1.5, 10], group: "number" },
  s: { type: "STRING", duck: "VARCHAR", values: TEXTS, group: "text" },
  u: { type: "STRING", duck: "VARCHAR", values: TEXTS.slice(1, 4), group: "text" },
};
const NAMES = Object.keys(COLUMNS);
const named = (group) => NAMES.filter((name) => COLUMNS[name].group === group);

const row = fc.tuple(...NAMES.map((name) => fc.constantFrom(null, ...COLUMNS[name].values)));
const table = fc.array(fc.array(row, { maxLength: 7 }), { maxLength: 4 });

const column = (tables, names = NAMES) =>
  fc.tuple(fc.constantFrom(...tables), fc.constantFrom(...names)).map((parts) => parts.join("."));

function predicate(tables) {
  const simple = fc.constantFrom("number", "text").chain((group) => {
    const own = column(tables, named(group));
    const literal = fc.constantFrom(...(group === "number" ? NUMBERS : TEXTS.map(quoted)), "NULL");
    const [operand, not] = [fc.oneof(literal, literal, own), fc.constantFrom("", "NOT")];
    const operator = fc.constantFrom("=", "<>", "<", "<=", ">", ">=");
    return fc.oneof(
      fc.tuple(own, operator, operand).map((parts) => parts.join(" ")),
      fc.tuple(literal, operator, own).map((parts) => parts.join(" ")),
      fc.tuple(own, not, operand, operand).map(([v, n, low, high]) => `${v} ${n} BETWEEN ${low} AND ${high}`),
      fc
        .tuple(own, not, fc.array(operand, { minLength: 1, maxLength: 3 }))
        .map(([v, n, list]) => `${v} ${n} IN (${list})`),
      fc.tuple(own, not).map(([v, n]) => `${v} IS ${n} NULL`),
    );
  });
  return fc.letrec((tie) => ({
    any: fc.oneof({ maxDepth: 3 }, simple, tie("pair"), tie("not")),
    pair: fc.tuple(tie("any"), fc.constantFrom("AND", "OR"), tie("any")).map((parts) => `(${parts.join(" ")})`),
    not: tie("any").map((inner) => `NOT (${inner})`),
  })).any;
}

/** A SELECT that is ordered by all its columns, so that it has one right answer. */
function select(from, tables) {
  const columns = fc.array(fc.tuple(column(tables), fc.constantFrom("ASC", "DESC")), { minLength: 1, maxLength: 4 });
  const tail = fc.constantFrom("", "", "LIMIT 3", "LIMIT 5 OFFSET 2", "OFFSET 1");
  return fc
    .tuple(fc.constantFrom("", "DISTINCT", "COUNT"), columns, fc.option(predicate(tables), { freq: 4 }), tail)
    .map(([kind, columns, where, tail]) => {
      const body = `FROM ${from} ${where ? `WHERE ${where}` : ""}`;
      if (kind === "COUNT") return `SELECT COUNT(*) ${body}`;
      const order = columns.map(([, direction], place) => `${place + 1} ${direction} NULLS LAST`);
      return `SELECT ${kind} ${columns.map(([name]) => name)} ${body} ORDER BY ${order} ${tail}`;
    });
}

async function expectAgreement(names, query, numRuns) {
  const duck = await (await DuckDBInstance.create()).connect();
  const spec = NAMES.map((name) => ({ name, type: COLUMNS[name].type }));
  const isText = (cell) => cell === null || TEXTS.includes(cell);
  const plain = (rows) => rows.map((cells) => cells.map((cell) => (isText(cell) ? cell : Number(cell))));
  let withRows = 0;
  const agrees = async (contents, sql, servers) => {
    const tables = Object.fromEntries(names.map((name, index) => [name, { columns: spec, segments: contents[index] }]));
    for (const [name, { segments }] of Object.entries(tables)) {
      await duck.run(`CREATE OR REPLACE TABLE ${name} (${NAMES.map((name) => `${name} ${COLUMNS[name].duck}`)})`);
      const values = segments
        .flat()
        .map((cells) => `(${cells.map((cell) => (typeof cell === "string" ? quoted(cell) : String(cell)))})`);
      if (values.length > 0) await duck.run(`INSERT INTO ${name} VALUES ${values}`);
    }
    const report = await run({ version: 1, tables, sql, servers });
    const expected = plain((await duck.runAndReadAll(sql.replace(/^.*;/, ""))).getRowsJson());
    expect(plain(report.rows), sql).toEqual(expected);
    withRows += Number(expected.length > 1);
  };
  const property = fc.asyncProperty(fc.tuple(...names.map(() => table)), query, fc.integer({ min: 1, max: 3 }), agrees);
  await fc.assert(property, { seed: 2013, numRuns, includeErrorInReport: true });
  expect(withRows, "too few queries returned rows to prove much").toBeGreaterThan(numRuns / 8);
}

test("filters, DISTINCT, order and limits agree with DuckDB", () => expectAgreement(["a"], select("a", ["a"]), 400));

function joinTo(table, earlier) {
  const equal = fc
    .constantFrom("number", "text")
    .chain((group) =>
      fc
        .shuffledSubarray([0, 1], { minLength: 2 })
        .chain((sides) => fc.tuple(...sides.map((side) => column(side ? [table] : earlier, named(group))))),
    )
    .map((sides) => sides.join(" = "));
  const on = fc.array(equal, { minLength: 1, maxLength: 2 }).map((pairs) => `ON ${pairs.join(" AND ")}`);
  const keyed = fc.tuple(fc.constantFrom("JOIN", "LEFT JOIN"), on).map(([kind, on]) => `${kind} ${table} ${on}`);
  return fc.oneof(keyed, keyed, fc.constant(`CROSS JOIN ${table}`));
}

test("joins agree with DuckDB", () => {
  const first = fc.oneof(joinTo("b", ["a"]), fc.constantFrom("JOIN b USING (s)", "LEFT JOIN b USING (i, u)"));
  const query = fc
    .tuple(first, joinTo("c", ["a", "b"]))
    .chain((joins) => select(`a ${joins.join(" ")}`, ["a", "b", "c"]));
  return expectAgreement(["a", "b", "c"], query, 500);
});

test("windows, also over a join and under DISTINCT, agree with DuckDB", () => {
  const keys = fc.constantFrom("", "PARTITION BY a.u", "PARTITION BY a.s, a.m");
  const from = fc.oneof(
    fc.constant("a"),
    joinTo("b", ["a"]).map((join) => `a ${join}`),
  );
  // RANGE has no order among ties, and AVG is kept to floats, so each query has one right answer.
  const calls = fc.subarray(["MIN(a.s)", "MAX(a.m)", "SUM(a.l)", "SUM(a.m)", "AVG(a.d)", "COUNT(a.u)", "COUNT(*)"], {
    minLength: 1,
  });
  const query = fc
    .tuple(fc.constantFrom("", "DISTINCT"), calls, from, fc.option(predicate(["a"]), { freq: 2 }), keys)
    .map(([kind, calls, from, where, keys]) => {
      const columns = ["a.i", ...calls.map((call) => `${call} OVER w`)];
      const order = columns.map((_, place) => `${place + 1} NULLS LAST`);
      return `SELECT ${kind} ${columns} FROM ${from} WHERE a.i IS NOT NULL AND (${where ?? "1 = 1"}) WINDOW w AS (${keys} ORDER BY a.i) ORDER BY ${order}`;
    });
  return expectAgreement(["a", "b"], query, 300);
});

test("the options that only change how a query runs leave its rows as DuckDB's", () => {
  const options = fc.subarray([
    "SET useJoinReorder = true;",
    "SET streamingDistinctFlushThreshold = 2;",
    "SET maxExecutionThreads = 3;",
    "SET 'table.exec.unbounded-over.version' = 1;",
  ]);
  const inner = (table, earlier) => joinTo(table, earlier).filter((join) => !join.startsWith("LEFT"));
  const query = fc
    .tuple(options, inner("b", ["a"]), inner("c", ["a", "b"]))
    .chain(([options, ...joins]) =>
      fc
        .oneof(
          select(`a ${joins.join(" ")}`, ["a", "b", "c"]),
          fc.constant(
            `SELECT DISTINCT b.s, MAX(c.i) OVER (PARTITION BY b.s ORDER BY a.i) FROM a ${joins.join(" ")} WHERE a.i IS NOT NULL ORDER BY 1 NULLS LAST, 2 NULLS LAST`,
          ),
        )
        .map((sql) => options.join(" ") + sql),
    );
  return expectAgreement(["a", "b", "c"], query, 400);
});
