//! Functions of text. Places and lengths count characters, and the first is at 1.

use super::Takes::{Text, Texts, Whole};
use super::{Call, Family, Latest, check_length, function, like};
use crate::batch::Vector;
use crate::expr::wrong_value;
use crate::prelude::*;
use crate::table::Type::{Boolean, Long, String as Varchar};

pub(super) static FAMILY: Family = Family {
    title: "Text",
    functions: &[
        function("LENGTH LEN CHAR_LENGTH CHARACTER_LENGTH", &[Text], Long, |call| {
            call.words(|row| length(call.text(0, row)))
        }),
        function("UPPER UCASE", &[Text], Varchar, |call| in_case(call, upper, str::make_ascii_uppercase)),
        function("LOWER LCASE", &[Text], Varchar, |call| in_case(call, lower, str::make_ascii_lowercase)),
        function("SUBSTRING SUBSTR", &[Text, Whole, Whole], Varchar, substring).with_optional_last(),
        function("LEFT", &[Text, Whole], Varchar, |call| {
            call.slices(|text, row| between(text, 0, kept(text, call.word(1, row))))
        }),
        function("RIGHT", &[Text, Whole], Varchar, |call| {
            call.slices(|text, row| between(text, length(text) - kept(text, call.word(1, row)), i64::MAX))
        }),
        function("TRIM", &[Text, Text], Varchar, |call| call.slices(|text, row| text.trim_matches(trimmed(call, row))))
            .with_optional_last(),
        function("LTRIM", &[Text, Text], Varchar, |call| {
            call.slices(|text, row| text.trim_start_matches(trimmed(call, row)))
        })
        .with_optional_last(),
        function("RTRIM", &[Text, Text], Varchar, |call| {
            call.slices(|text, row| text.trim_end_matches(trimmed(call, row)))
        })
        .with_optional_last(),
        function("SPLIT_PART", &[Text, Text, Whole], Varchar, split_part),
        function("REPLACE", &[Text, Text, Text], Varchar, replace),
        function("REVERSE", &[Text], Varchar, |call| {
            call.texts(|row, out| {
                out.extend(call.text(0, row).chars().rev());
                Ok(())
            })
        }),
        function("REPEAT", &[Text, Whole], Varchar, repeat),
        function("LPAD", &[Text, Whole, Text], Varchar, |call| pad(call, true)),
        function("RPAD", &[Text, Whole, Text], Varchar, |call| pad(call, false)),
        function("CONCAT", &[Texts], Varchar, |call| concatenate(call, vec![false; call.len])),
        function("CONCAT_WS", &[Texts], Varchar, concatenate_with_separator),
        function("||", &[Texts], Varchar, |call| concatenate(call, call.nulls())).unlisted(),
        function("ASCII", &[Text], Long, |call| {
            call.words(|row| call.text(0, row).chars().next().map_or(0, u32::from))
        }),
        function("CHR", &[Whole], Varchar, |call| {
            call.texts(|row, out| {
                let sign = u32::try_from(call.word(0, row)).ok().and_then(char::from_u32);
                out.push(
                    sign.ok_or_else(|| wrong_value(format!("No character has the number {}.", call.word(0, row))))?,
                );
                Ok(())
            })
        }),
        function("STRPOS INSTR POSITION", &[Text, Text], Long, |call| {
            call.words(|row| {
                call.text(0, row).split_once(call.text(1, row)).map_or(0, |(before, _)| length(before) + 1)
            })
        }),
        function("CONTAINS", &[Text, Text], Boolean, |call| {
            call.words(|row| call.text(0, row).contains(call.text(1, row)))
        }),
        function("STARTS_WITH STARTSWITH PREFIX", &[Text, Text], Boolean, |call| {
            call.words(|row| call.text(0, row).starts_with(call.text(1, row)))
        }),
        function("ENDS_WITH ENDSWITH SUFFIX", &[Text, Text], Boolean, |call| {
            call.words(|row| call.text(0, row).ends_with(call.text(1, row)))
        }),
        function("LIKE LIKE_ESCAPE", &[Text, Text, Text], Boolean, |call| is_like(call, false))
            .with_optional_last()
            .unlisted(),
        function("ILIKE ILIKE_ESCAPE", &[Text, Text, Text], Boolean, |call| is_like(call, true))
            .with_optional_last()
            .unlisted(),
    ],
    shorthands: &[],
};

fn length(text: &str) -> i64 {
    text.chars().count() as i64
}

/// The characters from one place to another, counted from 0. Either may lie outside the text.
fn between(text: &str, from: i64, to: i64) -> &str {
    let byte = |place: i64| {
        let place = usize::try_from(place.max(0)).unwrap_or(usize::MAX);
        let start = &text.as_bytes()[..place.min(text.len())];
        if start.is_ascii() {
            return start.len();
        }
        (0..text.len()).filter(|&byte| text.is_char_boundary(byte)).nth(place).unwrap_or(text.len())
    };
    &text[byte(from)..byte(to.max(from))]
}

/// How many characters LEFT and RIGHT keep. A negative count is how many they drop.
fn kept(text: &str, count: i64) -> i64 {
    if count < 0 { (length(text) + count).max(0) } else { count }
}

/// Unicode's simple mapping, which makes one character of one, and DuckDB's capital ß.
fn upper(sign: char) -> char {
    let moved = |places| char::from_u32(sign as u32 + places).unwrap_or(sign);
    match sign {
        'ß' => 'ẞ',
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => moved(8),
        'ᾳ' | 'ῃ' | 'ῳ' => moved(9),
        _ if sign.to_uppercase().len() > 1 => sign,
        _ => sign.to_uppercase().next().unwrap_or(sign),
    }
}

/// Only İ has a lower case of two characters, and the first is its simple mapping.
fn lower(sign: char) -> char {
    sign.to_lowercase().next().unwrap_or(sign)
}

fn in_case(call: &Call, changed: fn(char) -> char, change_ascii: fn(&mut str)) -> Result<Vector> {
    call.texts(|row, out| {
        let text = call.text(0, row);
        if text.is_ascii() {
            out.push_str(text);
            change_ascii(out);
        } else {
            out.extend(text.chars().map(changed));
        }
        Ok(())
    })
}

/// A negative start counts from the end, and a negative length reaches backwards.
fn substring(call: &Call) -> Result<Vector> {
    call.slices(|text, row| {
        let start = match call.word(1, row) {
            from_end @ ..0 => length(text) + from_end,
            place => place - 1,
        };
        let end = if call.has(2) { start.saturating_add(call.word(2, row)) } else { i64::MAX };
        between(text, start.min(end), start.max(end))
    })
}

fn trimmed(call: &Call, row: usize) -> impl Fn(char) -> bool {
    let signs = call.has(1).then(|| call.text(1, row));
    move |sign| signs.map_or(is_space(sign), |signs| signs.contains(sign))
}

/// Unicode's space separators. A tab or a line break is not one.
fn is_space(sign: char) -> bool {
    sign.is_whitespace() && !sign.is_control() && !matches!(sign, '\u{2028}' | '\u{2029}')
}

fn split_part(call: &Call) -> Result<Vector> {
    call.slices(|text, row| {
        let separator = call.text(1, row);
        let parts = if separator.is_empty() { length(text) } else { text.split(separator).count() as i64 };
        let number = call.word(2, row);
        let place = if number < 0 { parts + number } else { number - 1 };
        match usize::try_from(place) {
            Ok(_) if separator.is_empty() => between(text, place, place + 1),
            Ok(place) => text.split(separator).nth(place).unwrap_or_default(),
            Err(_) => "",
        }
    })
}

fn replace(call: &Call) -> Result<Vector> {
    call.texts(|row, out| {
        let (text, old, new) = (call.text(0, row), call.text(1, row), call.text(2, row));
        let pieces = if old.is_empty() { 1 } else { usize::MAX };
        for (place, piece) in text.splitn(pieces, old).enumerate() {
            out.push_str(if place > 0 { new } else { "" });
            out.push_str(piece);
            check_length(out.len() as u64)?;
        }
        Ok(())
    })
}

fn repeat(call: &Call) -> Result<Vector> {
    call.texts(|row, out| {
        let text = call.text(0, row);
        let times = if text.is_empty() { 0 } else { call.word(1, row).max(0) as u64 };
        check_length(times.saturating_mul(text.len() as u64))?;
        out.extend((0..times).map(|_| text));
        Ok(())
    })
}

fn pad(call: &Call, is_in_front: bool) -> Result<Vector> {
    call.texts(|row, out| {
        let (width, padding) = (call.word(1, row).max(0), call.text(2, row));
        check_length(width as u64)?;
        let text = between(call.text(0, row), 0, width);
        let missing = (width - length(text)) as usize;
        if missing > 0 && padding.is_empty() {
            return Err(wrong_value("LPAD and RPAD cannot pad with an empty text.".into()));
        }
        out.extend(padding.chars().cycle().take(missing));
        out.insert_str(if is_in_front { out.len() } else { 0 }, text);
        Ok(())
    })
}

/// Null arguments are left out.
fn concatenate(call: &Call, nulls: Vec<bool>) -> Result<Vector> {
    call.texts_except(nulls, |row, out| {
        for argument in (0..call.values.len()).filter(|&argument| !call.values[argument].nulls[row]) {
            out.push_str(call.text(argument, row));
            check_length(out.len() as u64)?;
        }
        Ok(())
    })
}

/// The first argument goes between the others that are not null.
fn concatenate_with_separator(call: &Call) -> Result<Vector> {
    call.texts_except(call.values[0].nulls.clone(), |row, out| {
        let present = (1..call.values.len()).filter(|&argument| !call.values[argument].nulls[row]);
        for (place, argument) in present.enumerate() {
            out.push_str(if place > 0 { call.text(0, row) } else { "" });
            out.push_str(call.text(argument, row));
            check_length(out.len() as u64)?;
        }
        Ok(())
    })
}

fn is_like(call: &Call, ignores_case: bool) -> Result<Vector> {
    let fold: fn(char) -> char = if ignores_case { lower } else { |sign| sign };
    let mut latest = Latest::default();
    let mut folded = String::new();
    call.cells(|row| {
        let pattern = latest.of(call, [1, 2], row, || match call.text_or(2, row, "") {
            escape if length(escape) > 1 => Err(wrong_value("The ESCAPE of LIKE is one character.".into())),
            escape => like::Pattern::new(call.text(1, row), escape.chars().next(), fold),
        })?;
        let mut text = call.text(0, row);
        if ignores_case {
            folded.clear();
            folded.extend(text.chars().map(lower));
            text = &folded;
        }
        Ok(Some(pattern.as_ref().is_some_and(|pattern| pattern.matches(text)).into()))
    })
}
