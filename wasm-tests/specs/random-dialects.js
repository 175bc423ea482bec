// Pinot's and Flink's functions, each beside SQL that means the same to DuckDB.

/** A piece of SQL that has a spelling for each engine. */
export const either = (cutoff, duck) => `⟦${cutoff}¦${duck}⟧`;

/** The SQL for `cutoff` or for `duck`. Pieces may lie within each other, so the innermost go first. */
export function spellingFor(engine, sql) {
  const spelt = sql.replaceAll(/⟦([^⟦⟧¦]*)¦([^⟦⟧¦]*)⟧/g, engine === "cutoff" ? "$1" : "$2");
  return spelt === sql ? sql : spellingFor(engine, spelt);
}

const UNITS = ["year", "quarter", "month", "day", "hour", "minute"];
const PATTERNS = [
  ["yyyy-MM-dd HH:mm", "%Y-%m-%d %H:%M"],
  ["EEE d MMM yy h a", "%a %-d %b %y %-I %p"],
];
const truncated = (unit, time) => `CAST(DATE_TRUNC('${unit}', ${time}) AS TIMESTAMP)`;

/** For each kind of value, the makers of one. `of` makes an argument of a kind, and `pick` chooses from a list. */
export const DIALECTS = {
  int: [
    (of, pick, unit = pick([...UNITS, "week"]), times = `${of("time")}, ${of("time")}`) =>
      either(`TIMESTAMPDIFF(${unit}, ${times})`, `DATE_SUB('${unit}', ${times})`),
    (of, pick, time = `EPOCH_MS(${of("time")})`) => either(`ToEpochHours(${time})`, `(${time} // 3600000)`),
    (of, pick, time = of("time")) => either(`DAYOFWEEK(EPOCH_MS(${time}))`, `ISODOW(${time})`),
    (of, pick, unit = pick([...UNITS, "week"]), time = of("time")) =>
      either(
        `DATETRUNC('${unit}', EPOCH_MS(${time}) // 1000, 'SECONDS')`,
        `(EPOCH_MS(${truncated(unit, time)}) // 1000)`,
      ),
    (of, pick, time = `EPOCH_MS(${of("time")})`) =>
      either(
        `DATETIMECONVERT(${time}, '1:MILLISECONDS:EPOCH', '5:MINUTES:EPOCH', '2:HOURS')`,
        `(${time} // 7200000 * 24)`,
      ),
    (of, pick, text = `STRFTIME(${of("time")}, '%d.%m.%Y %H')`) =>
      either(
        `(FromDateTime(${text}, 'dd.MM.yyyy HH') // 1000)`,
        `(EPOCH_MS(STRPTIME(${text}, '%d.%m.%Y %H')) // 1000)`,
      ),
  ],
  text: [
    (of, pick, [joda, strftime] = pick(PATTERNS), time = of("time")) =>
      either(`${pick(["DATE_FORMAT", "ToDateTime"])}(${time}, '${joda}')`, `STRFTIME(${time}, '${strftime}')`),
  ],
  time: [
    (of, pick, unit = pick(UNITS), time = of("time")) => either(`FLOOR(${time} TO ${unit})`, truncated(unit, time)),
    (of, pick, unit = pick(UNITS.slice(3)), time = of("time")) =>
      either(`CEIL(${time} TO ${unit})`, truncated(unit, `${time} + INTERVAL 1 ${unit} - INTERVAL 1 second`)),
    (of, pick, unit = pick(UNITS), count = pick([-13, 1, 30]), time = of("time")) =>
      either(`TIMESTAMPADD(${unit}, ${count}, ${time})`, `(${time} + INTERVAL (${count}) ${unit})`),
  ],
};
