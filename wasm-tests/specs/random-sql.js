// Seeded random tables, and queries over them that cover the whole language. Each query has one right answer.
import { COLUMNS, COMPARISONS, Expressions, KINDS, TABLES } from "./random-expressions.js";

export class Generator extends Expressions {
  table(scope) {
    const alias = this.name("t");
    const columnsOf = (kinds) => kinds.map((kind, place) => ({ sql: `${alias}.c${place}`, kind }));
    if (scope.named.length > 0 && this.chance(40)) {
      const { name, kinds } = this.pick(scope.named);
      return { sql: `${name} AS ${alias}`, columns: columnsOf(kinds) };
    }
    if (scope.depth > 0 && this.chance(18)) {
      const kinds = ["int", ...this.some(1, 3, () => this.pick(KINDS))];
      const inner = { ...scope, own: [], depth: scope.depth - 1 };
      const query = this.chance(20) ? this.naturalJoin(kinds, inner) : this.query(kinds, inner);
      return { sql: `(${query}) AS ${alias} (${kinds.map((_, place) => `c${place}`)})`, columns: columnsOf(kinds) };
    }
    if (this.chance(4)) {
      const kinds = ["int", this.pick(KINDS)];
      const rows = this.some(
        1,
        6,
        () => `(${kinds.map((kind) => this.expr(kind, { ...scope, own: [], outer: [] }, 0))})`,
      );
      return { sql: `(VALUES ${rows}) AS ${alias} (c0, c1)`, columns: columnsOf(kinds) };
    }
    const spelt = this.chance(5) ? (name) => `"${name.toUpperCase()}"` : (name) => name;
    const columns = Object.entries(COLUMNS).map(([name, { kind }]) => ({ sql: `${alias}.${spelt(name)}`, kind }));
    return { sql: `${this.pick(TABLES)} AS ${alias}`, columns, id: `${alias}.id` };
  }

  /** A query of two others that have their first column's name in common. */
  naturalJoin(kinds, scope) {
    const left = `(${this.query([...kinds.slice(0, -1), "text"], scope)}) AS ${this.name("n")}`;
    const right = `(${this.query([kinds[0], kinds.at(-1)], scope)}) AS ${this.name("n")}`;
    const names = kinds.slice(0, -1).map((_, place) => `k${place}`);
    const join = this.pick(["JOIN", "LEFT JOIN"]);
    return `SELECT * EXCLUDE (spare) FROM ${left} (${names}, spare) NATURAL ${join} ${right} (k0, other)`;
  }

  comparison(one, operator, other, scope) {
    const [kind, otherKind] = this.alike();
    const side = (of, own) => this.expr(of, { ...scope, own, outer: [], depth: 0 }, this.chance(25) ? 1 : 0);
    return `${side(kind, one)} ${operator} ${side(otherKind, other)}`;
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
      const earlier = kind === "," ? own : chain;
      const equal = this.comparison(earlier, "=", table.columns, outer);
      const unequal = () => this.comparison(earlier, this.pick(COMPARISONS.slice(3)), table.columns, outer);
      chain = kind === "," ? table.columns : [...chain, ...table.columns];
      own = [...own, ...table.columns];
      const other = () => this.condition({ ...outer, own: chain, outer: [], depth: 0 }, 1);
      const on = this.oneOf(
        () => equal,
        () => equal,
        other,
        () => [...this.some(0, 1, () => equal), ...this.some(1, 3, unequal)].join(" AND "),
        () => `${equal} AND ${other()}`,
        () => `((${equal} AND ${other()}) OR (${equal} AND ${other()}))`,
      );
      if (kind === ",") conditions.push(on);
      sql += kind === "," || kind === "CROSS JOIN" ? ` ${kind} ${table.sql}` : ` ${kind} ${table.sql} ON ${on}`;
    }
    const scope = { ...outer, own, id: others.length === 0 && first.id };
    if (isCorrelated && this.chance(65))
      conditions.push(this.comparison(own, this.pick(["=", "=", "=", "<", ">="]), outer.outer, scope));
    if (this.chance(50)) conditions.push(this.condition(scope));
    return { sql: sql + (conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : ""), scope };
  }

  select(kinds, outer) {
    if (this.chance(2)) return `SELECT ${kinds.map((kind) => this.expr(kind, outer))}`;
    const { sql, scope } = this.source(outer);
    const list = (make) =>
      `SELECT ${this.chance(15) ? "DISTINCT " : ""}${kinds.map((kind, place) => `${make(kind)} AS c${place}`).join(", ")}`;
    if (this.chance(14))
      return `${list((kind) => (this.chance(60) ? this.windowCall(kind, scope) : this.column(kind, scope)))} ${sql}`;
    if (this.chance(4))
      return `${list((kind) => this.column(kind, scope))} ${sql} QUALIFY ${this.windowCall("int", scope)} <= 2`;
    if (this.chance(4)) {
      const entries = kinds.map((kind, place) => `${this.expr(kind, scope, 1)} AS c${place}`);
      return `SELECT * FROM (SELECT DISTINCT ON (c0) ${entries} ${sql} ${this.order(kinds)}) AS ${this.name("d")}`;
    }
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
    const listed = keys.map(({ sql }) => sql);
    const sets = [`ROLLUP (${listed})`, `CUBE (${listed})`, `GROUPING SETS ((${listed}), (${listed[0]}), ())`];
    const hasSets = keys.length > 0 && this.chance(30);
    // In a correlated subquery over no rows, DuckDB's GROUPING is wrongly null.
    if (hasSets) aggregates.push({ sql: scope.outer.length > 0 ? "COUNT(*)" : `GROUPING(${listed})`, kind: "int" });
    const grouped = { ...scope, own: [...keys, ...keys, ...aggregates], depth: 0 };
    const groupBy = keys.length > 0 ? ` GROUP BY ${hasSets ? this.pick(sets) : listed}` : "";
    const having =
      this.chance(30) || keys.length === 0
        ? ` HAVING COUNT(*) >= ${this.below(2)} OR ${this.condition(grouped, 0)}`
        : "";
    return `${list((kind) => this.expr(kind, grouped, 1))} ${sql}${groupBy}${having}`;
  }

  /** An order by all columns, so that a LIMIT has one right answer. */
  order = (kinds) =>
    `ORDER BY ${kinds.map((_, place) => `${place + 1} ${this.pick(["", "DESC", "NULLS FIRST", "DESC NULLS FIRST"])}`)}`;
  limit = () => this.pick(["LIMIT 1", "LIMIT 3", "LIMIT 5 OFFSET 2", "OFFSET 1", "LIMIT 0", "FETCH FIRST 2 ROWS ONLY"]);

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
