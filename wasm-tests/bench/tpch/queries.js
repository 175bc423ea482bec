// Makes runnable queries of the templates that main.rs writes. Both engines are given the same text.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Each table, with the columns that the specification makes decimals. */
export const DECIMALS = {
  region: [],
  nation: [],
  supplier: ["s_acctbal"],
  part: ["p_retailprice"],
  partsupp: ["ps_supplycost"],
  customer: ["c_acctbal"],
  orders: ["o_totalprice"],
  lineitem: ["l_quantity", "l_extendedprice", "l_discount", "l_tax"],
};

/** The specification's values for validation, by query. That of query 11 is divided by the scale, as it says. */
const parametersAt = (scale) => [
  [90],
  [15, "BRASS", "EUROPE"],
  ["BUILDING", "1995-03-15"],
  ["1993-07-01"],
  ["ASIA", "1994-01-01"],
  ["1994-01-01", 0.06, 24],
  ["FRANCE", "GERMANY"],
  ["BRAZIL", "AMERICA", "ECONOMY ANODIZED STEEL"],
  ["green"],
  ["1993-10-01"],
  ["GERMANY", 0.0001 / scale],
  ["MAIL", "SHIP", "1994-01-01"],
  ["special", "requests"],
  ["1995-09-01"],
  ["1996-01-01"],
  ["Brand#45", "MEDIUM POLISHED", 49, 14, 23, 45, 19, 3, 36, 9],
  ["Brand#23", "MED BOX"],
  [300],
  ["Brand#12", "Brand#23", "Brand#34", 1, 10, 20],
  ["forest", "1994-01-01", "CANADA"],
  ["SAUDI ARABIA"],
  [13, 31, 23, 29, 30, 18, 17],
];

/** The specification gives these in its prose, and not in the queries. */
const LIMITS = { 2: 100, 3: 10, 10: 20, 18: 100, 21: 100 };

export const queriesIn = (folder, scale) =>
  parametersAt(scale).map((values, index) => {
    const sql = readFileSync(join(folder, `${index + 1}.sql`), "utf8")
      .replace(/:(\d+)/g, (_, place) => values[place - 1])
      // Neither engine takes an interval's precision, and the view of query 15 may also be written with WITH.
      .replace("day (3)", "day")
      .replace(/create view (.*?) as(.*?);(.*);\s*drop view.*/s, "with $1 as ($2) $3")
      .replaceAll(":s", "")
      .replace(/;\s*$/, "");
    return LIMITS[index + 1] ? `${sql} limit ${LIMITS[index + 1]}` : sql;
  });
