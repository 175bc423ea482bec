//! Numbers as the page writes them.

use cutoff_core::Value;
use cutoff_core::scenario::Setting;
pub use cutoff_core::text::{counted, grouped, plural};

pub fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "−" } else { "" }, grouped(number.unsigned_abs()))
}

/// A number of rows, or that it is not known.
pub fn count(rows: Option<u64>) -> String {
    rows.map_or("unknown".into(), grouped)
}

/// `5 to 319`, or one number if the two are the same.
pub fn from_to([least, most]: [u64; 2]) -> String {
    if least == most { grouped(least) } else { format!("{} to {}", grouped(least), grouped(most)) }
}

/// At least `digits` significant digits, with no trailing zeros.
pub fn significant(number: f64, digits: i32) -> String {
    if number == 0.0 || number.abs() >= 10f64.powi(digits - 1) {
        return signed(number.round() as i64);
    }
    let decimals = (digits - 1 - number.abs().log10().floor() as i32).max(0) as usize;
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').replace('-', "−")
}

/// Short enough for an axis: `12k`, `250k`, `1.5M`.
pub fn compact(number: f64) -> String {
    let units = [(1e12, 1e12, "T"), (1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e3, 1e3, "k")];
    match units.iter().find(|(from, ..)| number.abs() >= *from) {
        Some((_, size, unit)) => format!("{}{unit}", significant(number / size, 3)),
        None => significant(number, 3),
    }
}

/// The same if three digits will do, and else the number written out.
pub fn compact_to(number: f64, digits: i32) -> String {
    if digits <= 3 { compact(number) } else { significant(number, digits) }
}

/// `part / whole`, or 0 of nothing.
pub fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

pub fn percent(share: f64) -> String {
    percent_to(share, 3)
}

pub fn percent_to(share: f64, digits: i32) -> String {
    format!("{}%", significant(100.0 * share, digits))
}

/// A typed number without the marks that group its thousands. Marks that do not make groups of three stay, and fail to parse.
pub fn ungrouped(text: &str) -> String {
    let marks = [',', ' ', '_', '\u{a0}', '\u{202f}'];
    let whole = text.trim().split('.').next().unwrap_or_default();
    let is_grouped = !whole.starts_with('0') && whole.split(marks).skip(1).all(|group| group.len() == 3);
    if is_grouped { text.replace(marks, "") } else { text.trim().to_owned() }
}

pub fn read_number(text: &str) -> Option<f64> {
    ungrouped(text).parse().ok().filter(|number: &f64| number.is_finite())
}

/// An instant in a few letters, among others that are up to `spread` milliseconds away.
pub fn short_time(instant: i64, spread: u64) -> String {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let text = cutoff_core::table::time::format(instant);
    let number = |digits| text.get(digits).and_then(|digits: &str| digits.parse::<usize>().ok());
    let short = match spread {
        0..600_000 => text.get(11..19).map(str::to_owned),
        600_000..86_400_000 => text.get(11..16).map(str::to_owned),
        _ => number(5..7).zip(number(8..10)).and_then(|(month, day)| Some(format!("{} {day}", MONTHS.get(month - 1)?))),
    };
    short.unwrap_or(text)
}

/// `A`, `A and B`, `A, B and C`.
pub fn listed(words: &[&str]) -> String {
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// A figure of a report, as it stands in a sentence.
pub fn readable(number: f64) -> String {
    if number.fract() == 0.0 { signed(number as i64) } else { significant(number, 3) }
}

pub fn bytes(bytes: u64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB"];
    let power = (bytes.max(1).ilog2() / 10).min(4);
    format!("{}\u{a0}{}", significant(bytes as f64 / (1u64 << (10 * power)) as f64, 3), units[power as usize])
}

/// The same rounded up, so that a budget of what it says is enough.
pub fn bytes_needed(needed: u64) -> String {
    let unit = (1u64 << (10 * (needed.max(1).ilog2() / 10).min(4))) as f64;
    let amount = needed as f64 / unit;
    let step = if amount < 10.0 {
        0.01
    } else if amount < 100.0 {
        0.1
    } else {
        1.0
    };
    bytes(((amount / step).ceil() * step * unit).ceil() as u64)
}

/// A typed amount of memory, such as `80 MiB`. A number alone is in KiB.
pub fn read_bytes(text: &str) -> Option<f64> {
    let (number, unit) = text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let unit = unit.to_lowercase();
    let power = |prefix: &str| ["k", "m", "g", "t"].iter().position(|own| *own == prefix).map(|place| place as i32 + 1);
    let size = match unit.as_str() {
        "" => 1024.0,
        "b" | "byte" | "bytes" => 1.0,
        _ => match unit.strip_suffix("ib").unwrap_or(&unit) {
            decimal if let Some(prefix) = decimal.strip_suffix('b') => 1000f64.powi(power(prefix)?),
            binary => 1024f64.powi(power(binary)?),
        },
    };
    Some(read_number(number)? * size).filter(|bytes| *bytes >= 0.0)
}

/// An error for someone who has filled in a form, and has never seen the scenario's JSON that its path refers to. A path
/// into a table's rows stays, since only someone who wrote that JSON meets it.
pub fn objection(error: &cutoff_core::Error) -> String {
    let is_in_rows = error.field.starts_with("tables.") && error.field.contains('[');
    let cause = error.message.strip_prefix(&format!("{}: ", error.field)).filter(|_| !is_in_rows);
    match cause.zip(error.field.split('.').nth(1)) {
        Some((cause, table)) => format!("Table {table}: {cause}"),
        None => error.message.clone(),
    }
}

pub fn duration(milliseconds: u64) -> String {
    let units =
        [(172_800_000, 86_400_000, "days"), (7_200_000, 3_600_000, "h"), (120_000, 60_000, "min"), (1_000, 1_000, "s")];
    let (_, size, unit) = units.into_iter().find(|&(from, ..)| milliseconds >= from).unwrap_or((0, 1, "ms"));
    format!("{}\u{a0}{unit}", significant(milliseconds as f64 / size as f64, 3))
}

/// A setting's value, or an empty text if it has none.
pub fn as_written(setting: &Setting, value: Option<i64>) -> String {
    match value.map(|value| setting.written(value)) {
        Some(Value::Integer(number)) => signed(number),
        other => other.map(|value| value.to_string()).unwrap_or_default(),
    }
}

/// A join's ratio with all its decimals, since a rounded one may give another verdict.
pub fn ratio(millionths: u64) -> String {
    let decimals = format!(".{:06}", millionths % 1_000_000);
    grouped(millionths / 1_000_000) + decimals.trim_end_matches('0').trim_end_matches('.')
}

/// A setting's value as a control shows it: `perJoin` is "per join".
pub fn setting(setting: &Setting, value: Option<i64>) -> String {
    if let Some(label) = value.and_then(|value| setting.choice_labels.get(value as usize)) {
        return (*label).into();
    }
    let text = as_written(setting, value);
    let spaced = |c: char| c.is_ascii_uppercase().then_some(' ').into_iter().chain([c.to_ascii_lowercase()]);
    if text.starts_with(char::is_lowercase) { text.chars().flat_map(spaced).collect() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_memory_that_is_asked_for_is_enough_when_it_is_typed_back() {
        for needed in (0..30_000).map(|step| 1.001f64.powi(step) as u64) {
            let budget = read_bytes(&bytes_needed(needed)).unwrap();
            assert!((needed as f64..=needed as f64 * 1.011).contains(&budget), "{needed}: {budget}");
        }
        let read = ["80 MiB", "80mb", "2g", "1,000", "80 furlongs", "-1", "MiB"].map(read_bytes);
        assert_eq!(read, [Some(83_886_080.0), Some(8e7), Some(2_147_483_648.0), Some(1_024_000.0), None, None, None]);
    }

    #[test]
    fn rounding_keeps_the_digits_that_matter() {
        assert_eq!(
            [0.00123, 2.0, 99.96, 1234.5, -0.5].map(|number| significant(number, 3)),
            ["0.00123", "2", "100", "1,235", "−0.5"]
        );
        assert_eq!([12_000.0, 250_000.0, 1_500_000.0].map(compact), ["12k", "250k", "1.5M"]);
        assert_eq!([0, 1_023, 262_144].map(bytes), ["0\u{a0}B", "1,023\u{a0}B", "256\u{a0}KiB"]);
    }
}
