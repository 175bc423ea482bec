// Seeded random values, tables and expressions. random-sql.js makes statements of them.
import fc from "fast-check";
import { DIALECTS, either } from "./random-dialects.js";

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
export const KINDS = [...NUMBERS, "int", "text", "text", "time", "date", "flag"];
export const COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="];
const UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute"];
const REGEXES = ["'a'", "'^a.*'", "'(a|b)+'", "'[^a ]'", "'(.)(b)?'", String.raw`'\w\s*$'`, "'b*'", "'(.)%|''s'"];
const INTERVALS = ["INTERVAL 1 MONTH", "INTERVAL 30 DAY", "INTERVAL '36 hours'", "INTERVAL 2 WEEK"];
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

/** Cuts a number to quarters. The cuts lie where no short fraction does, so that its last digits cannot matter. */
const inQuarters = (number) => `(FLOOR(${number} * 4 + 0.3183099e0) / 4)`;

/**
 * Subqueries come from the subclass, which makes statements.
 *
 * A scope is `{own, outer, depth, named, id}`: the columns of this FROM and of those around it, each as `{sql, kind}`,
 * how much more nesting is allowed, the entries of WITH, and the `id` of its only table if it has just one. Only that
 * puts rows in one order, which ROWS, LAG and ARG_MIN need.
 */
export class Expressions {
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
    if (kind in DIALECTS && this.chance(8)) return this.pick(DIALECTS[kind])(of, this.pick);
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
      () => `DATE_SUB('${this.pick(UNITS)}', ${of("time")}, ${of("time")})`,
      () => `EXTRACT(DAY FROM ${of("time")} - ${of("time")})`,
      () => `ASCII(${of("text")})`,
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
      () => `(- (${of("int")} % 5) ${this.pick(["^", "**"])} 2 * 3)`,
      () => inQuarters(`${this.pick(["SIN", "COS", "ATAN", "CBRT", "RADIANS"])}(${of()})`),
      () => `EXTRACT(EPOCH FROM ${of("time")} - ${of("time")})`,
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
      () => `CONCAT_WS(${of()}, ${of()}, ${of(this.pick(["text", "int"]))})`,
      () => `REGEXP_EXTRACT(${of()}, ${this.pick(REGEXES)}${this.pick(["", ", 1", ", 2", ", 0, 'i'"])})`,
      () =>
        `REGEXP_REPLACE(${of()}, ${this.pick(REGEXES)}, ${this.pick(["''", "'<\\0>'"])}${this.pick(["", ", 'g'", ", 'gi'"])})`,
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
      () => `TIME_BUCKET(${this.pick(INTERVALS)}, ${of()})`,
      () => `DATE_ADD(${of()}, ${this.pick(INTERVALS)})`,
      () => `STRPTIME(STRFTIME(${of()}, '%j %Y %I%p'), '%j %Y %I%p')`,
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
    const second = this.pick(KINDS);
    const pair = () => `(${value()}, ${value(second)})`;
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
      () =>
        this.oneOf(
          () => `(${value("text")} ${this.pick(["~", "!~", "~*", `${not} SIMILAR TO`])} ${this.pick(REGEXES)})`,
          () => `REGEXP_FULL_MATCH(${value("text")}, ${this.pick(REGEXES)}, 'i')`,
          () => `${value("time")} - ${value("time")} ${this.pick(COMPARISONS)} ${this.pick(INTERVALS)}`,
          () => `${this.column(this.pick(NUMBERS), scope)} ${this.pick(COMPARISONS)} '${this.below(3)}'`,
        ),
      () =>
        this.oneOf(
          () => `${pair()} ${this.pick(COMPARISONS)} ${pair()}`,
          () => `${pair()} ${not} IN (${pair()}, ${pair()})`,
          // DuckDB refuses such a subquery if it reads outer columns.
          isDeep && (() => `${pair()} ${not} IN (${this.query([kind, second], { ...this.within(scope), outer: [] })})`),
        ),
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
    const distinct = this.chance(20) ? "DISTINCT " : "";
    const filter = this.chance(10) ? ` FILTER (WHERE ${this.condition(own, 0)})` : "";
    const call = (name, of) => `${name}(${distinct}${argument(of)})${filter}${over}`;
    if (this.chance(40)) return this.statistic(kind, own, distinct, filter, over);
    return this.oneOf(
      () => call(this.pick(["MIN", "MAX"])),
      // DuckDB's sums have 38 digits, and it drops decimals to mix one with another number.
      NUMBERS.includes(kind) && (() => `CAST(${call("SUM")} AS ${TYPE_NAMES[kind]})`),
      kind === "int" && (() => (this.chance(50) ? `COUNT(*)${filter}${over}` : call("COUNT", this.pick(KINDS)))),
      kind === "float" && (() => `(FLOOR(${call("AVG", this.pick(NUMBERS))} * 4) / 4)`),
    );
  }

  /** An aggregate beyond the basic five. */
  statistic(kind, scope, distinct, filter, over) {
    const value = this.expr(kind, scope, 1);
    const call = (name, list) => `${name}(${list})${filter}${over}`;
    const small = () => `(${this.expr(this.pick(NUMBERS), scope, 1)} % 16)::DOUBLE`;
    const share = this.pick([0, 0.25, 0.5, 0.9, 1]);
    const direction = this.pick(["", "DESC"]);
    // A constant cannot be a key of an order.
    const isColumn = /\bt\d+\./.test(value);
    const spread = () => this.pick(["STDDEV", "STDDEV_POP", "VARIANCE", "VAR_POP", "MEDIAN"]);
    const ofPairs = () => this.pick(["CORR", "COVAR_POP", "COVAR_SAMP", "REGR_SLOPE", "REGR_INTERCEPT"]);
    const counter = () => this.pick(["DISTINCTCOUNT", "APPROX_COUNT_DISTINCT", "DISTINCTCOUNTTHETASKETCH"]);
    const sorted = `LIST_SORT(LIST(${value}))[LEAST(COUNT(${value}), FLOOR(COUNT(${value}) * ${share})::INT + 1)]`;
    return this.oneOf(
      () => call("QUANTILE_DISC", `${distinct}${value}, ${share}`),
      scope.id && (() => call(this.pick(["ARG_MIN", "ARG_MAX"]), `${value}, ${scope.id}`)),
      scope.id && (() => `${this.pick(["FIRST", "LAST"])}(${value} ORDER BY ${scope.id} ${direction})${over}`),
      isColumn && (() => call("ANY_VALUE", `${value} ORDER BY ${value} ${direction}`)),
      isColumn && !over && (() => `MODE() WITHIN GROUP (ORDER BY ${value} ${direction})`),
      isColumn && !over && (() => `PERCENTILE_DISC(${share}) WITHIN GROUP (ORDER BY ${value} ${direction})`),
      // Beyond 18 digits, DuckDB rounds a negative median the other way.
      ["text", "decimal"].includes(kind) && (() => call("MEDIAN", `CAST(${value} AS ${TYPE_NAMES[kind]})`)),
      kind === "text" &&
        isColumn &&
        (() => call("STRING_AGG", `${distinct}${value}, '+' ORDER BY ${value} ${direction}`)),
      kind === "flag" && (() => call(this.pick(["BOOL_AND", "BOOL_OR"]), value)),
      kind === "int" && (() => `CAST(${call("COUNT_IF", this.expr("flag", scope, 1))} AS BIGINT)`),
      kind === "int" && (() => call("COUNT", `DISTINCT (${value}, ${this.expr(this.pick(KINDS), scope, 0)})`)),
      kind === "int" && !over && (() => either(call(counter(), value), call("COUNT", `DISTINCT ${value}`))),
      kind === "float" && !over && (() => either(`PERCENTILE(${value}, ${100 * share})`, sorted)),
      kind === "float" && (() => inQuarters(call(spread(), distinct + small()))),
      kind === "float" && (() => inQuarters(call("QUANTILE_CONT", `${small()}, ${share}`))),
      // Where a variable has one value, DuckDB gives NaN, which is null here.
      kind === "float" && (() => inQuarters(`NULLIF(${call(ofPairs(), `${small()}, ${small()}`)}, 'NaN'::DOUBLE)`)),
    );
  }

  /** A window whose frame goes by the distance between ordering values. */
  rangeWindow(partition, scope) {
    const kind = this.pick([...NUMBERS, "time", "date"]);
    const distance = () => this.pick(NUMBERS.includes(kind) ? ["0", "1", "2"] : INTERVALS);
    const start = this.pick([`${distance()} PRECEDING`, "CURRENT ROW", "UNBOUNDED PRECEDING"]);
    const end = this.pick([`${distance()} FOLLOWING`, "CURRENT ROW", "UNBOUNDED FOLLOWING"]);
    const order = `${this.column(kind, scope)} ${this.pick(["", "DESC", "NULLS FIRST"])}`;
    return ` OVER (${partition} ORDER BY ${order} RANGE BETWEEN ${start} AND ${end})`;
  }

  windowCall(kind, scope) {
    const { id } = scope;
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
      "ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING",
    ];
    const strict = (frame = "") => ` OVER (${partition} ORDER BY ${id} ${this.pick(["", "", "DESC"])} ${frame})`;
    const value = () => this.expr(kind, own, 1);
    const nulls = this.pick(["", " IGNORE NULLS"]);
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
      () => this.aggregate(kind, own, this.rangeWindow(partition, own)),
      kind === "float" && (() => inQuarters(`${this.pick(["PERCENT_RANK", "CUME_DIST"])}()${tied} * 5`)),
      id && kind === "int" && (() => `${this.pick(["ROW_NUMBER()", "NTILE(3)", "NTILE(7)"])}${strict()}`),
      id && (() => `NTH_VALUE(${value()}, ${1 + this.below(3)}${nulls})${strict(this.pick(frames))}`),
      id &&
        (() => `${this.pick(["LAG", "LEAD"])}(${value()}${this.pick(["", ", 2", ", 1, NULL"])}${nulls})${strict()}`),
      id && (() => `${this.pick(["FIRST_VALUE", "LAST_VALUE"])}(${value()}${nulls})${strict(this.pick(frames))}`),
      id && (() => this.aggregate(kind, own, strict(this.pick(frames)))),
    );
  }
}
