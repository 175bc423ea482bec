//! Regular expressions. The library simulates an automaton and never backtracks, so one search is linear in its text.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::Takes::{Text, Whole};
use super::{Call, Family, Latest, check_length, function, shorthand};
use crate::batch::Vector;
use crate::expr::{Expr, wrong_value};
use crate::limits::{REGEX_BYTES, REGEX_GROUPS};
use crate::prelude::*;
use crate::table::Type::{self, Boolean, String as Varchar};
use crate::text::excerpt;

pub(super) static FAMILY: Family = Family {
    title: "Regular expressions",
    functions: &[
        function("REGEXP_MATCHES REGEXP_LIKE REGEXP", &[Text, Text, Text], Boolean, |call| matches(call, Reach::Part))
            .with_optional_last(),
        function("REGEXP_FULL_MATCH", &[Text, Text, Text], Boolean, |call| matches(call, Reach::Whole))
            .with_optional_last(),
        function("REGEXP_REPLACE", &[Text, Text, Text, Text], Varchar, replace).with_optional_last(),
        function("REGEXP_EXTRACT", &[Text, Text, Whole, Text], Varchar, extract).with_optional_last(),
    ],
    shorthands: &[shorthand("REGEXP_EXTRACT", (2, 4), |mut args| {
        // With no group named, it is the whole match.
        if args.get(2).is_none_or(|third| third.field.ty == Type::String) {
            args.insert(2, Expr::integer(0));
        }
        Expr::apply("REGEXP_EXTRACT", args)
    })],
};

/// The automaton's size, which bounds the work for each character of a text.
const AUTOMATON_BYTES: usize = 256 << 10;

/// How much of a text must match.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Part,
    Whole,
}

fn compile(pattern: &str, options: &str, reach: Reach) -> Result<Regex> {
    REGEX_BYTES.check(pattern.len() as u64, "query")?;
    let refusal =
        |cause: &str| wrong_value(format!("The regular expression '{}' is refused: {cause}.", excerpt(pattern)));
    if let Some(other) = options.chars().find(|option| !"cilsmnpg ".contains(*option)) {
        return Err(refusal(&format!("its option {other} is not one of c, i, l, s, m and g")));
    }
    let last_of = |letters: &str| options.chars().rfind(|option| letters.contains(*option));
    let ignores_case = last_of("ci") == Some('i');
    let has_case = |sign: char| !sign.is_ascii() && (sign.is_lowercase() || sign.is_uppercase());
    if (ignores_case || pattern.contains("(?i")) && pattern.chars().any(has_case) {
        return Err(refusal("it can ignore only the case of A to Z. Match LOWER of the text instead"));
    }
    let build = |pattern: &str| {
        RegexBuilder::new(pattern)
            .case_insensitive(ignores_case)
            .dot_matches_new_line(last_of("smnp") == Some('s'))
            .size_limit(AUTOMATON_BYTES)
            .build()
            .map_err(|error| refusal(&error.to_string()))
    };
    let pattern = if options.contains('l') { regex_lite::escape(pattern) } else { pattern.to_owned() };
    // It is checked by itself first, since the anchors' brackets would make `a)(b` valid.
    let regex = build(&pattern)?;
    REGEX_GROUPS.check(regex.captures_len() as u64 - 1, "query")?;
    if reach == Reach::Whole { build(&format!(r"\A(?:{pattern})\z")) } else { Ok(regex) }
}

/// The expression of each row of a call. Its pattern is the second argument.
struct Compiled<'a> {
    call: &'a Call<'a>,
    /// The place of the argument that has its options, if the call has so many.
    options: usize,
    reach: Reach,
    latest: Latest<Regex>,
}

impl<'a> Compiled<'a> {
    fn new(call: &'a Call<'a>, options: usize, reach: Reach) -> Self {
        Self { call, options, reach, latest: Latest::default() }
    }

    fn of(&mut self, row: usize) -> Result<&Regex> {
        let Self { call, options, reach, .. } = *self;
        self.latest.of(call, [1, options], row, || compile(call.text(1, row), call.text_or(options, row, ""), reach))
    }
}

fn matches(call: &Call, reach: Reach) -> Result<Vector> {
    let mut compiled = Compiled::new(call, 2, reach);
    call.cells(|row| Ok(Some(compiled.of(row)?.is_match(call.text(0, row)).into())))
}

/// It is the empty text where nothing matches.
fn extract(call: &Call) -> Result<Vector> {
    let mut compiled = Compiled::new(call, 3, Reach::Part);
    call.texts(|row, out| {
        let group = usize::try_from(call.word(2, row))
            .map_err(|_| wrong_value("REGEXP_EXTRACT counts groups from 1, and 0 is the whole match.".into()))?;
        let found = compiled.of(row)?.captures(call.text(0, row));
        out.extend(found.and_then(|found| found.get(group.min(found.len()))).map(|group| group.as_str()));
        Ok(())
    })
}

/// It replaces the first match or, with the option `g`, all of them.
fn replace(call: &Call) -> Result<Vector> {
    let mut compiled = Compiled::new(call, 3, Reach::Part);
    call.texts(|row, out| {
        let text = call.text(0, row);
        let most = if call.text_or(3, row, "").contains('g') { usize::MAX } else { 1 };
        let mut copied = 0;
        for found in compiled.of(row)?.captures_iter(text).take(most) {
            let whole = found.get(0).map_or(copied..copied, |whole| whole.range());
            out.push_str(&text[copied..whole.start]);
            write_replacement(call.text(2, row), &found, out)?;
            copied = whole.end;
        }
        out.push_str(&text[copied..]);
        Ok(())
    })
}

/// `\1` stands for the first group, and `\0` for the whole match.
fn write_replacement(replacement: &str, found: &Captures, out: &mut String) -> Result<()> {
    let mut signs = replacement.chars();
    while let Some(sign) = signs.next() {
        let escaped = if sign == '\\' { signs.next() } else { None };
        match escaped.and_then(|digit| digit.to_digit(10)).map(|group| group as usize) {
            Some(group) if group < found.len() => out.extend(found.get(group).map(|group| group.as_str())),
            _ if sign != '\\' || escaped == Some('\\') => out.push(sign),
            _ => {
                let advice = "After a backslash comes the number of one of the pattern's groups, or another backslash";
                return Err(wrong_value(format!("The replacement '{}' is refused. {advice}.", excerpt(replacement))));
            }
        }
        check_length(out.len() as u64)?;
    }
    Ok(())
}
