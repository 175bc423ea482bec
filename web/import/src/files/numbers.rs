//! Numbers as people write them.

use std::borrow::Cow;

use cutoff_base::file::DecimalMark;
use cutoff_base::table::Type;

/// A double tells apart no more digits than this.
const DOUBLE_DIGITS: usize = 17;
/// No double has more digits than this, even when it is written out exactly.
const PRINTED_DIGITS: usize = 767;
const DOUBLE_INTEGERS: u64 = 1 << 53;
/// After a plus sign, this many digits are a telephone number.
const TELEPHONE_DIGITS: usize = 7;

pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The spelling with a decimal point and no grouping, if `text` is a number with this decimal mark.
pub fn plain(text: &str, mark: DecimalMark) -> Option<Cow<'_, str>> {
    if !text.is_empty() && is_digits(text) {
        return Some(Cow::Borrowed(text));
    }
    let (point, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
    if whole.len() + fraction.len() == 0 || !is_digits(fraction) || exponent.is_empty() || !is_digits(exponent) {
        return None;
    }
    let groupings = [grouping, '\'', '’', '\u{a0}', '\u{202f}'];
    if !is_digits(whole) {
        let (first, rest) = whole.split_once(groupings)?;
        let groups_of_three = rest.split(groupings).all(|group| group.len() == 3 && is_digits(group));
        if !(groups_of_three && (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')) {
            return None;
        }
    } else if text.is_ascii() && !text.contains(',') {
        return Some(Cow::Borrowed(text));
    }
    Some(Cow::Owned(text.replace(groupings, "").replace(point, ".").replace('−', "-")))
}

pub fn looks_numeric(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| plain(text.trim(), mark).is_some())
}

/// Digits that name something, and that a number would not give back: 01234 or +4712345678.
pub fn is_code(text: &str) -> bool {
    let is_telephone = |digits: &str| digits.len() >= TELEPHONE_DIGITS && is_digits(digits);
    matches!(text.trim_start_matches(['-', '+']).as_bytes(), [b'0', b'0'..=b'9', ..])
        || text.strip_prefix('+').is_some_and(is_telephone)
}

/// Digits on either side of a letter E, such as 12E3. That may be a power of ten, or a room or a part.
pub fn may_be_code(text: &str) -> bool {
    text.split_once(['e', 'E']).is_some_and(|(before, after)| is_digits(before) && is_digits(after))
}

/// A number with a currency, a percent sign or a unit, as that number's spelling and the unit.
/// An accountant's brackets are a minus sign.
pub fn amount(text: &str) -> Option<(String, String)> {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = bracketed.unwrap_or(text);
    let first = text.find(|sign: char| sign.is_ascii_digit() || sign == '.')?;
    let last = text.rfind(|sign: char| sign.is_ascii_digit())?;
    let (before, number, after) = (&text[..first], text.get(first..=last)?, &text[last + 1..]);
    let is_negative = bracketed.is_some() || before.contains(['-', '−']);
    let before = before.trim_matches(['-', '−', '+']);
    // A word counts only if a space sets it apart, since N14 and 12A are names.
    let is_unit = |part: &str| {
        let unit = part.trim();
        let is_word = unit.len() < part.len() && unit.len() <= 4 && unit.chars().all(char::is_alphabetic);
        is_word || unit.chars().count() <= 3 && unit.contains(['%', '‰', '$', '€', '£', '¥', '₹', '₽', '₩', '°'])
    };
    let is_amount = match (before, after) {
        ("", "") => bracketed.is_some(),
        (unit, "") | ("", unit) => is_unit(unit),
        _ => false,
    };
    let sign = if is_negative { "-" } else { "" };
    (is_amount && looks_numeric(number))
        .then(|| (format!("{sign}{number}"), format!("{}{}", before.trim(), after.trim())))
}

pub fn is_infinity(text: &str) -> bool {
    ["inf", "infinity"].iter().any(|word| text.trim_start_matches(['-', '+']).eq_ignore_ascii_case(word))
}

/// Whether a number is a double printed with more digits than it needs, as NumPy writes 0.3: 2.999999999999999889e-01.
/// `digits` are the number's from the first that is not 0. A large amount with a few decimals is one only by chance.
fn is_printed_double(text: &str, digits: &str) -> bool {
    let has_long_fraction = text.split_once('.').is_some_and(|(_, fraction)| fraction.len() >= DOUBLE_DIGITS);
    let prints_the_same = |double: f64| {
        let printed = format!("{:.*e}", digits.len().saturating_sub(1), double.abs());
        printed.replace('.', "").split('e').next() == Some(digits)
    };
    (text.contains(['e', 'E']) || has_long_fraction)
        && digits.len() <= PRINTED_DIGITS
        && text.parse().is_ok_and(prints_the_same)
}

/// The first of LONG, DOUBLE and BIG_DECIMAL that holds all these plain spellings as they are.
pub fn narrowest<'a>(mut spellings: impl Iterator<Item = Cow<'a, str>> + Clone) -> Type {
    let fits_double = |text: Cow<str>| {
        if is_digits(text.trim_start_matches(['-', '+'])) {
            return text.parse::<i64>().is_ok_and(|number| number.unsigned_abs() <= DOUBLE_INTEGERS);
        }
        if text.len() <= DOUBLE_DIGITS && !text.contains(['e', 'E']) {
            return true;
        }
        let digits = text.split(['e', 'E']).next().unwrap_or_default().replace(['-', '+', '.'], "");
        let significant = digits.trim_matches('0').len();
        let is_short = significant == 0 || significant <= DOUBLE_DIGITS && text.parse().is_ok_and(f64::is_normal);
        is_short || is_infinity(&text) || is_printed_double(&text, digits.trim_start_matches('0'))
    };
    if spellings.clone().all(|text| text.parse::<i64>().is_ok()) {
        Type::Long
    } else if spellings.all(fits_double) {
        Type::Double
    } else {
        Type::BigDecimal
    }
}
