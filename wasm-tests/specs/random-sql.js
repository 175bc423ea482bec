// Seeded random tables, and queries over them that cover the whole language. Each query has one right answer.
import fc from "fast-check";

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const TEXTS = ["", "a", "B", "ab", "it's", "é", "a%", "b a ", "\u00a0ß\u2003"];
const DATES = ["2023-12-31", "2024-01-31", "2024-02-29", "2024-03-04"];
const TIME_TEXTS = ["2024-2-3", "2024/02/29 9:05", "2024-01-31 23:30:00-05:00", "2024-03-04T10:00Z", "20240203", "x"];
const TIMES = ["2023-12-31 23:59:59", "2024-01-31 00:00:00", "2024-02-29 10:30:00", "2024-03-04 00:00:00"];

/** Fractions are quarters, so that sums are exact in any order. `id` numbers the rows. */
export const COLUMNS = {
  id: { type: "INT", duck: "INTEGER", kind: "int" },
  i: { type: "INT", duck: "INTEGER", kind: "int", values: [-2, 0, 1, 2, 3] },
  l: { type: "LONG", duck: "BIGINT", kind: "int", values: [0, 1, 2, 5_000_000_000] },
  d: { type: "DOUBLE", duck: "DOUBLE", kind: "float", values: [-2, 0, 1, 1.5, 2.25] },
  m: { type: "BIG_DECIMAL", duck: "DECIMAL(18, 2)", kind: "decimal", values: [-2, -0.5, 1, 1.5, 10] },
  s: { type: "STRING", duck: "VARCHAR", kind: "text", values: TEXTS },
  u: { type: "STRING", duck: "VARCHAR", kind: "text", values: TEXTS.slice(1, 4) },
  t: { type: "TIMESTAMP", duck: "TIMESTAMP", kind: "time", values: TIMES },
  user: { type: "DATE", duck: "DATE", kind: "date", values: DATES },
  top: { type: "INT", duck: "INTEGER", kind: "int", values: [1, 30, 400] },
  b: { type: "BOOLEAN", duck: "BOOLEAN", kind: "flag", values: [true, false] },
};
export const TABLES = ["a", "b", "c"];
const NUMBERS = ["int", "float", "decimal"];
const KINDS = [...NUMBERS, "int", "text", "text", "time", "date", "flag"];
const COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="];
const UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute"];
const LITERALS = {
  int: ["-2", "0", "1", "2", "3", "1_0"],
  float: ["1.5e0", "0e0", "2.25e0"],
  decimal: ["1.5", "-0.5", "2.25", "1.0"],
  text: TEXTS.map(quoted),
  time: TIMES.map((time) => `TIMESTAMP '${time}'`),
  date: [...DATES, "2024-2-29 10:00:00"].map((date) => `DATE '${date}'`),
  flag: ["TRUE", "FALSE"],
};
const TYPE_NAMES = {
  int: "BIGINT",
  float: "DOUBLE",
  decimal: "DECIMAL(18, 2)",
  text: "VARCHAR",
  time: "TIMESTAMP",
  date: "DATE",
  flag: "BOOLEAN",
};

export const literalOf = (cell) => (typeof cell === "string" ? quoted(cell) : String(cell));

/**
 * A scope is `{own, outer, depth, named}`: the columns of this FROM and of those around it, each as `{sql, kind}`, how
 * much more nesting is allowed, and the entries of WITH.
 */
export class Generator {
  #numbers;
  #names = 0;

  constructor(seed) {
    [this.#numbers] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: 1 });
  }

  below = (count) => this.#numbers.next().value % count;
  chance = (percent) => this.below(100) < percent;
  pick = (choices) => choices[this.below(choices.length)];
  oneOf = (...makers) => this.pick(makers.filter(Boolean))();
  some = (least, most, make) => Array.from({ length: least + this.below(most - least + 1) }, (_, place) => make(place));
  name = (prefix) => `${prefix}${this.#names++}`;

  /** A table's segments. It may have none, and they may be empty. */
  segments() {
    let id = 0;
    const cell = ({ values }) => (values ? (this.chance(18) ? null : this.pick(values)) : id++);
    return this.some(this.chance(10) ? 0 : 1, 4, () => this.some(0, 5, () => Object.values(COLUMNS).map(cell)));
  }

  column(kind, scope) {
    const columns = (this.chance(30) && scope.outer.length > 0 ? scope.outer : scope.own).filter(
      (column) => column.kind === kind,
    );
    return columns.length > 0 ? this.pick(columns).sql : this.pick(LITERALS[kind]);
  }

  expr(kind, scope, size = 2) {
    if (size <= 0 || this.chance(35)) {
      if (this.chance(80)) return this.column(kind, scope);
      return this.chance(12) ? `CAST(NULL AS ${TYPE_NAMES[kind]})` : this.pick(LITERALS[kind]);
    }
    const of = (other = kind) => this.expr(other, scope, size - 1);
    const test = () => this.condition(scope, size - 1);
    if (this.chance(65)) return kind === "flag" ? `(${test()})` : this[kind](of);
    return this.oneOf(
      () => `CASE WHEN ${test()} THEN ${of()} ${this.chance(70) ? `ELSE ${of()}` : ""} END`,
      () => `CASE ${of("int")} WHEN 1 THEN ${of()} WHEN ${of("int")} THEN ${of()} END`,
      () => `${this.pick(["COALESCE", "NULLIF", "GREATEST", "LEAST"])}(${of()}, ${of()})`,
      scope.depth > 0 && (() => this.scalar(kind, scope)),
    );
  }

  int = (of) =>
    this.oneOf(
      () => `(${of()} ${this.pick(["+", "-"])} ${of()})`,
      () => `(${of()} * ${this.pick(LITERALS.int)})`,
      () => `(${of()} ${this.pick(["//", "%"])} NULLIF(${of()}, 0))`,
      () => `${this.pick(["ABS", "-"])}(${of()})`,
      () => `CAST(${of(this.pick(["float", "decimal", "flag"]))} AS BIGINT)`,
      () => `TRY_CAST(${of()} AS ${this.pick(["TINYINT", "SMALLINT"])})::INTEGER`,
      () => `(${of("date")} - ${of("date")})`,
      () => `LENGTH(${of("text")})`,
      () => `STRPOS(${of("text")}, ${of("text")})`,
      () => `EXTRACT(${this.pick([...UNITS, "dow", "doy"])} FROM ${of("time")})`,
      () => `DATE_DIFF('${this.pick(UNITS.slice(0, 5))}', ${of("time")}, ${of("time")})`,
    );

  /** A quotient is cut to quarters. */
  float = (of) =>
    this.oneOf(
      () => `(${of()} ${this.pick(["+", "-"])} ${of(this.pick(NUMBERS))})`,
      () => `(${of()} * 2)`,
      () => `(FLOOR(${of(this.pick(NUMBERS))} / NULLIF(${of(this.pick(NUMBERS))}, 0) * 4) / 4)`,
      () => `${this.pick(["ABS", "ROUND", "FLOOR", "CEIL"])}(${of()})`,
      () => `(${this.pick(["FLOOR", "CEIL"])}(${of("int")}) // 2)`,
      () => `FLOOR(SQRT(ABS(${of()})))`,
      () => `CAST(${of(this.pick(NUMBERS))} AS DOUBLE)`,
    );

  /** DuckDB's types would widen to 38 digits, where it drops decimals. */
  decimal = (of) => {
    const value = this.oneOf(
      () => `${of()} ${this.pick(["+", "-"])} ${of(this.pick(["decimal", "int"]))}`,
      () => `${of()} * ${this.pick(["2", "-3", "2.0"])}`,
      () => `${of()} % 1.5`,
      () => `${this.pick(["ABS", "ROUND", "FLOOR", "CEIL", "TRUNC"])}(${of()})`,
      () => of(this.pick(NUMBERS)),
    );
    return `CAST(${value} AS DECIMAL(24, ${this.pick([0, 2, 2, 2])}))`;
  };

  text = (of) =>
    this.oneOf(
      () => `(${of()} || ${of(this.pick(["text", "int"]))})`,
      () => `CONCAT(${of()}, ${of()})`,
      () => `${this.pick(["UPPER", "LOWER", "TRIM", "LTRIM", "RTRIM", "REVERSE"])}(${of()})`,
      () => `SUBSTRING(${of()}, ${this.pick(LITERALS.int)}, ${this.pick(["0", "1", "3"])})`,
      () => `${this.pick(["LEFT", "RIGHT", "REPEAT"])}(${of()}, ${this.pick(LITERALS.int)})`,
      () => `REPLACE(${of()}, ${of()}, ${of()})`,
      () => `${this.pick(["LPAD", "RPAD"])}(${of()}, 3, 'xy')`,
      () => `SPLIT_PART(${of()}, 'a', ${this.pick(LITERALS.int)})`,
      () => `CAST(${of(this.pick(["int", "flag", "time", "date"]))} AS VARCHAR)`,
      () => `(${of()} || ${of("int")} + 1 || ${of("date")})`,
      () => `(${this.pick(["", "ROUND", "FLOOR", "ABS"])}(CAST(${of("decimal")} AS DECIMAL(24, 2)) * 1.50) || '')`,
      () => `STRFTIME(${of("time")}, '%Y/%m/%d %a %H')`,
    );

  time = (of) =>
    this.oneOf(
      () => `(${of()} ${this.pick(["+", "-"])} INTERVAL '${this.below(14)}' ${this.pick(UNITS)})`,
      () => `CAST(DATE_TRUNC('${this.pick(UNITS)}', ${of()}) AS TIMESTAMP)`,
      () => `CAST(${of("date")} AS TIMESTAMP)`,
      () => `(${of("date")} ${this.pick(["+", "-"])} INTERVAL '${this.below(3)} days 1 year ${this.below(3)} months')`,
      () => `COALESCE(${of("date")}, ${of()})`,
      () => `TRY_CAST('${this.pick(TIME_TEXTS)}' AS TIMESTAMP)`,
    );

  date = (of) =>
    this.oneOf(
      () => `(${of()} ${this.pick(["+", "-"])} ${this.pick(LITERALS.int)})`,
      () => `${this.pick(["LAST_DAY", "DATE"])}(${of(this.pick(["date", "time"]))})`,
      () => `${of("time")}::DATE`,
      () => `TRY_CAST('${this.pick(TIME_TEXTS)}' AS DATE)`,
    );

  /** Two kinds that can be compared. */
  alike() {
    const kind = this.pick(KINDS);
    const family = [NUMBERS, ["time", "date"]].find((kinds) => kinds.includes(kind));
    return [kind, family && this.chance(30) ? this.pick(family) : kind];
  }

  condition(scope, size = 2) {
    const [kind, otherKind] = this.alike();
    const value = (of = kind) => this.expr(of, scope, size - 1);
    const not = this.pick(["", "", "NOT"]);
    const inner = () => this.condition(scope, size - 1);
    const compare = () => `${value()} ${this.pick(COMPARISONS)} ${value(otherKind)}`;
    const isDeep = size > 0 && scope.depth > 0;
    return this.oneOf(
      compare,
      compare,
      () => `${this.column(kind, scope)} ${this.pick(COMPARISONS)} ${this.pick(LITERALS[otherKind])}`,
      () => `${value()} ${not} BETWEEN ${value(otherKind)} AND ${value()}`,
      () => `${value()} ${not} IN (${this.some(1, 3, () => this.pick([...LITERALS[otherKind], "NULL", value()]))})`,
      () => `${value()} ${this.pick([`IS ${not} NULL`, "ISNULL", "NOTNULL"])}`,
      () => `(${this.column("flag", scope)} = ${value("text")} ${not} ${this.pick(["LIKE 'a%'", "IN ('a')"])})`,
      () => `(${value()} IS ${not} DISTINCT FROM ${value(otherKind)})`,
      () =>
        `${value("text")} ${not} ${this.pick(["LIKE", "ILIKE"])} ${this.pick(["'a%'", "'%b%'", "'_'", "'%a_'", value("text")])}`,
      size > 0 && (() => `(${inner()} ${this.pick(["AND", "OR", "OR"])} ${inner()})`),
      size > 0 && (() => `NOT (${inner()})`),
      isDeep && (() => `${not} EXISTS (${this.query([kind], this.within(scope))})`),
      isDeep && (() => `${value()} ${not} IN (${this.query([otherKind], this.within(scope))})`),
      isDeep &&
        (() =>
          `${value()} ${this.pick(COMPARISONS)} ${this.pick(["ANY", "ALL"])} (${this.query([otherKind], this.within(scope))})`),
    );
  }

  within = (scope) => ({ ...scope, own: [], outer: [...scope.own, ...scope.outer], depth: scope.depth - 1 });

  scalar(kind, outer) {
    const { sql, scope } = this.source(this.within(outer));
    const value = this.expr(kind, scope, 1);
    return this.chance(70)
      ? `(SELECT ${this.aggregate(kind, scope)} ${sql})`
      : `(SELECT ${value} AS v ${sql} ORDER BY 1 LIMIT 1)`;
  }

  aggregate(kind, scope, over = "") {
    // An aggregate that read only outer columns would belong to the outer query.
    const own = { ...scope, outer: [], depth: 0 };
    const argument = (of = kind) => this.expr(of, own, 1);
    const distinct = !over && this.chance(20) ? "DISTINCT " : "";
    const filter = this.chance(10) ? ` FILTER (WHERE ${this.condition(own, 0)})` : "";
    const call = (name, of) => `${name}(${distinct}${argument(of)})${filter}${over}`;
    return this.oneOf(
      () => call(this.pick(["MIN", "MAX"])),
      // DuckDB's sums have 38 digits, and it drops decimals to mix one with another number.
      NUMBERS.includes(kind) && (() => `CAST(${call("SUM")} AS ${TYPE_NAMES[kind]})`),
      kind === "int" && (() => (this.chance(50) ? `COUNT(*)${filter}${over}` : call("COUNT", this.pick(KINDS)))),
      kind === "float" && (() => `(FLOOR(${call("AVG", this.pick(NUMBERS))} * 4) / 4)`),
    );
  }

  /** `id` is that of the only table, if there is just one. Only it puts rows in one order, which ROWS and LAG need. */
  windowCall(kind, scope, id) {
    const own = { ...scope, outer: [], depth: 0 };
    const partition = this.chance(60) ? `PARTITION BY ${this.column(this.pick(KINDS), own)}` : "";
    const direction = () => this.pick(["DESC", "NULLS FIRST", "DESC NULLS FIRST"]);
    const tied = ` OVER (${partition} ORDER BY ${this.expr(this.pick(KINDS), own, 1)} ${direction()})`;
    const frames = [
      "",
      "ROWS UNBOUNDED PRECEDING",
      "ROWS 2 PRECEDING",
      "ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
      "ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING",
    ];
    const strict = (frame = "") => ` OVER (${partition} ORDER BY ${id} ${this.pick(["", "", "DESC"])} ${frame})`;
    const value = () => this.expr(kind, own, 1);
    return this.oneOf(
      () => this.aggregate(kind, own, ` OVER (${partition})`),
      () => this.aggregate(kind, own, tied),
      () =>
        this.aggregate(
          kind,
          own,
          ` OVER (${partition} ORDER BY ${this.column(this.pick(["int", "time", "date"]), own)})`,
        ),
      kind === "int" && (() => `${this.pick(["RANK", "DENSE_RANK"])}()${tied}`),
      id && kind === "int" && (() => `ROW_NUMBER()${strict()}`),
      id && (() => `${this.pick(["LAG", "LEAD"])}(${value()}${this.pick(["", ", 2", ", 1, NULL"])})${strict()}`),
      id && (() => `${this.pick(["FIRST_VALUE", "LAST_VALUE"])}(${value()})${strict(this.pick(frames))}`),
      id && (() => this.aggregate(kind, own, strict(this.pick(frames)))),
    );
  }

  table(scope) {
    const alias = this.name("t");
    const columnsOf = (kinds) => kinds.map((kind, place) => ({ sql: `${alias}.c${place}`, kind }));
    if (scope.named.length > 0 && this.chance(40)) {
      const { name, kinds } = this.pick(scope.named);
      return { sql: `${name} AS ${alias}`, columns: columnsOf(kinds) };
    }
    if (scope.depth > 0 && this.chance(18)) {
      const kinds = ["int", ...this.some(1, 3, () => this.pick(KINDS))];
      const query = this.query(kinds, { ...scope, own: [], depth: scope.depth - 1 });
      return { sql: `(${query}) AS ${alias} (${kinds.map((_, place) => `c${place}`)})`, columns: columnsOf(kinds) };
    }
    const columns = Object.entries(COLUMNS).map(([name, { kind }]) => ({ sql: `${alias}.${name}`, kind }));
    return { sql: `${this.pick(TABLES)} AS ${alias}`, columns, id: `${alias}.id` };
  }

  equality(one, other, scope) {
    const [kind, otherKind] = this.alike();
    const side = (of, own) => this.expr(of, { ...scope, own, outer: [], depth: 0 }, this.chance(25) ? 1 : 0);
    return `${side(kind, one)} = ${side(otherKind, other)}`;
  }

  /** FROM and WHERE, and the scope that they make. */
  source(outer) {
    const isCorrelated = outer.outer.length > 0;
    const tables = this.some(1, this.chance(isCorrelated ? 25 : 55) ? 3 : 1, () => this.table(outer));
    const [first, ...others] = tables;
    const conditions = [];
    let sql = `FROM ${first.sql}`;
    let own = first.columns;
    let chain = first.columns;
    for (const table of others) {
      const kind = this.pick([
        ",",
        ",",
        "JOIN",
        "JOIN",
        "LEFT JOIN",
        "CROSS JOIN",
        ...(isCorrelated ? [] : ["RIGHT JOIN", "FULL JOIN"]),
      ]);
      const equal = this.equality(kind === "," ? own : chain, table.columns, outer);
      chain = kind === "," ? table.columns : [...chain, ...table.columns];
      own = [...own, ...table.columns];
      const other = () => this.condition({ ...outer, own: chain, outer: [], depth: 0 }, 1);
      const on = this.oneOf(
        () => equal,
        () => equal,
        other,
        () => `${equal} AND ${other()}`,
        () => `((${equal} AND ${other()}) OR (${equal} AND ${other()}))`,
      );
      if (kind === ",") conditions.push(on);
      sql += kind === "," || kind === "CROSS JOIN" ? ` ${kind} ${table.sql}` : ` ${kind} ${table.sql} ON ${on}`;
    }
    const scope = { ...outer, own };
    if (isCorrelated && this.chance(65)) conditions.push(this.equality(own, outer.outer, scope));
    if (this.chance(50)) conditions.push(this.condition(scope));
    return {
      sql: sql + (conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : ""),
      scope,
      id: others.length === 0 && first.id,
    };
  }

  select(kinds, outer) {
    if (this.chance(2)) return `SELECT ${kinds.map((kind) => this.expr(kind, outer))}`;
    const { sql, scope, id } = this.source(outer);
    const list = (make) =>
      `SELECT ${this.chance(15) ? "DISTINCT " : ""}${kinds.map((kind, place) => `${make(kind)} AS c${place}`).join(", ")}`;
    if (this.chance(14))
      return `${list((kind) => (this.chance(60) ? this.windowCall(kind, scope, id) : this.column(kind, scope)))} ${sql}`;
    if (this.chance(68)) return `${list((kind) => this.expr(kind, scope))} ${sql}`;

    if (this.chance(10)) {
      const entry = (kind) =>
        this.chance(50) ? this.aggregate(kind, scope) : this.expr(kind, { ...scope, outer: [], depth: 0 }, 0);
      return `${list(entry)} ${sql} GROUP BY ALL`;
    }
    const key = (kind) => ({ sql: this.expr(kind, { ...scope, outer: [], depth: 0 }, 1), kind });
    // A bare number in GROUP BY would be a place in the select list.
    const keys = this.some(0, 2, () => key(this.pick(kinds))).filter(({ sql }) => /\bt\d+\./.test(sql));
    const aggregates = [...kinds, "int"].map((kind) => ({ sql: this.aggregate(kind, scope), kind }));
    const grouped = { ...scope, own: [...keys, ...keys, ...aggregates], depth: 0 };
    const groupBy = keys.length > 0 ? ` GROUP BY ${keys.map(({ sql }) => sql)}` : "";
    const having =
      this.chance(30) || keys.length === 0
        ? ` HAVING COUNT(*) >= ${this.below(2)} OR ${this.condition(grouped, 0)}`
        : "";
    return `${list((kind) => this.expr(kind, grouped, 1))} ${sql}${groupBy}${having}`;
  }

  /** An order by all columns, so that a LIMIT has one right answer. */
  order = (kinds) =>
    `ORDER BY ${kinds.map((_, place) => `${place + 1} ${this.pick(["", "DESC", "NULLS FIRST", "DESC NULLS FIRST"])}`)}`;
  limit = () => this.pick(["LIMIT 1", "LIMIT 3", "LIMIT 5 OFFSET 2", "OFFSET 1", "LIMIT 0"]);

  combined(kinds, scope) {
    const operation = () => this.pick(["UNION", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"]);
    const more = this.chance(15) ? this.some(1, 2, () => ` ${operation()} ${this.select(kinds, scope)}`) : [];
    return this.select(kinds, scope) + more.join("");
  }

  query = (kinds, scope) =>
    this.combined(kinds, scope) + (this.chance(12) ? ` ${this.order(kinds)} ${this.limit()}` : "");

  /**
   * A whole statement, and how its rows are to be compared: `ordered`, as a `bag`, or as `any` so many of the rows of
   * `whole`. The last is a DISTINCT with a LIMIT and no order, which is the only kind that streams and stops early.
   */
  statement() {
    const kinds = this.some(1, 3, () => this.pick(KINDS));
    const scope = { own: [], outer: [], depth: this.pick([0, 1, 1, 2]), named: [] };
    let sql = "";
    if (this.chance(12)) {
      const named = { name: this.name("w"), kinds: ["int", ...kinds] };
      sql = `WITH ${named.name} (${named.kinds.map((_, place) => `c${place}`)}) AS (${this.query(named.kinds, { ...scope, depth: 0 })}) `;
      scope.named = [named];
    }
    if (this.chance(15)) {
      const from = this.source(scope);
      const whole = `${sql}SELECT DISTINCT ${kinds.map((kind) => this.expr(kind, from.scope, 1))} ${from.sql}`;
      const limit = 3 + this.below(4);
      return { sql: `${whole} LIMIT ${limit}`, compare: "any", whole, limit, kinds };
    }
    sql += this.combined(kinds, scope);
    if (this.chance(60)) return { sql, compare: "bag", kinds };
    return { sql: `${sql} ${this.order(kinds)} ${this.chance(50) ? this.limit() : ""}`, compare: "ordered", kinds };
  }

  /** Settings that change how a query runs, and never its rows. */
  settings() {
    const options = { streamingDistinctFlushThreshold: this.pick([0, 1, 2, 2]), useJoinReorder: this.chance(30) };
    Object.assign(options, {
      maxExecutionThreads: this.pick([1, 3]),
      "table.exec.unbounded-over.version": this.pick([1, 2]),
    });
    return { options, servers: 1 + this.below(3) };
  }
}
