//! Takes away what a client draws around a plan: headings, borders, quotes, and the marks of lines that it has cut.

const BARS: [char; 3] = ['|', '│', '║'];
/// What psql puts at the end of a cell's line when another follows.
const LINE_BREAKS: [char; 2] = ['+', '↵'];
/// What psql puts on both sides of a cut when it wraps a line.
const CUTS: [char; 2] = ['.', '…'];
/// What PostgreSQL and MySQL call the one column of a plan.
const HEADINGS: [&str; 2] = ["QUERY PLAN", "EXPLAIN"];

pub struct Line {
    /// In the text as it was given, from 1.
    pub number: usize,
    pub text: String,
}

/// The plan's own lines, with their indentation.
pub fn unframed(text: &str) -> Vec<Line> {
    let is_quoted = text.lines().any(starts_quoted_cell);
    let line_of = |(line, number): (&str, usize)| {
        let line = if is_quoted { unquoted(line) } else { line.to_owned() };
        (!is_decoration(&line)).then(|| Line { number, text: cell_of(&line).to_owned() })
    };
    without_cuts(text.lines().zip(1..).filter_map(line_of).collect())
}

/// What lies on each side of a cut of psql's, if there is one between these lines.
fn around_cut<'a>(earlier: &'a Line, later: &'a Line) -> Option<(&'a str, &'a str)> {
    earlier.text.strip_suffix(CUTS).zip(later.text.strip_prefix(CUTS))
}

fn without_cuts(lines: Vec<Line>) -> Vec<Line> {
    // A terminal that wraps a line within `0.00..2.00` leaves what looks like a cut.
    let is_digit = |sign: char| sign.is_ascii_digit();
    let mut cuts = lines.array_windows().filter_map(|[earlier, later]| around_cut(earlier, later));
    if cuts.all(|(before, after)| before.ends_with(is_digit) && after.starts_with(is_digit)) {
        return lines;
    }
    let mut whole: Vec<Line> = Vec::new();
    for line in lines {
        match whole.last_mut().filter(|earlier| around_cut(earlier, &line).is_some()) {
            Some(earlier) => {
                earlier.text.pop();
                earlier.text.extend(line.text.chars().skip(1));
            }
            None => whole.push(line),
        }
    }
    whole
}

/// As psql's CSV and pgAdmin write a line of a plan, or a plan in JSON.
fn starts_quoted_cell(line: &str) -> bool {
    line.strip_prefix('"')
        .is_some_and(|cell| cell.starts_with(['[', '{']) || cell.contains("(actual ") || cell.contains("(cost="))
}

/// A cell of JSON has many lines, so either of its quotes may be on another.
fn unquoted(line: &str) -> String {
    let line = line.strip_prefix('"').unwrap_or(line).trim_end();
    let last_quotes = line.len() - line.trim_end_matches('"').len();
    line[..line.len() - last_quotes % 2].replace("\"\"", "\"")
}

fn is_decoration(line: &str) -> bool {
    let is_drawn = |sign: char| "-+|=* \t".contains(sign) || ('─'..='╿').contains(&sign);
    let words = line.trim_matches(is_drawn);
    let numbered = |before: &str, after: &str| {
        let number = words.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    // A line of spaces may be the indentation of one that a terminal has wrapped.
    let is_border = words.is_empty() && !line.trim().is_empty();
    is_border
        || HEADINGS.contains(&words)
        || [("[ RECORD ", " ]"), ("Record ", ""), ("", ". row"), ("(", " rows)"), ("(", " row)")]
            .into_iter()
            .any(|(before, after)| numbered(before, after))
}

/// What lies between the borders, and after the column's name where each line has that.
fn cell_of(line: &str) -> &str {
    fn after_bar(text: &str) -> Option<&str> {
        text.trim_start().strip_prefix(BARS)
    }
    let cell = after_bar(line).unwrap_or(line);
    let named = cell.trim_start().strip_prefix("QUERY PLAN").or(cell.trim_start().strip_prefix("EXPLAIN:"));
    let cell = named.unwrap_or(cell);
    let cell = after_bar(cell).unwrap_or(cell);
    let cell = cell.trim_end().strip_suffix(BARS).unwrap_or(cell);
    cell.trim_end().strip_suffix(LINE_BREAKS).unwrap_or(cell)
}
