//! LIKE: `%` stands for any text, and `_` for any one character.

/// After a mismatch it goes back to the last `%`, and lets that take one more character. No earlier one needs to.
pub fn matches(text: &str, pattern: &str, escape: Option<char>, ignores_case: bool) -> bool {
    let is_same = |one: char, other: char| one == other || ignores_case && one.to_lowercase().eq(other.to_lowercase());
    let mut text = text.chars();
    let mut pattern = pattern.chars();
    let mut after_last_percent = None;
    loop {
        let is_match = match pattern.next() {
            None if text.as_str().is_empty() => return true,
            None => false,
            Some(sign) if Some(sign) == escape => {
                pattern.next().zip(text.next()).is_some_and(|(own, next)| is_same(own, next))
            }
            Some('%') if pattern.as_str().is_empty() => return true,
            Some('%') => {
                after_last_percent = Some((text.clone(), pattern.clone()));
                true
            }
            Some('_') => text.next().is_some(),
            Some(own) => text.next().is_some_and(|next| is_same(own, next)),
        };
        if !is_match {
            let Some((rest_of_text, rest_of_pattern)) = &mut after_last_percent else { return false };
            if rest_of_text.next().is_none() {
                return false;
            }
            // If a plain character follows the `%`, that takes at once everything before the next such character.
            let is_plain = |&sign: &char| !ignores_case && sign != '%' && sign != '_' && Some(sign) != escape;
            if let Some(wanted) = rest_of_pattern.clone().next().filter(is_plain) {
                let Some(offset) = rest_of_text.as_str().find(wanted) else { return false };
                *rest_of_text = rest_of_text.as_str()[offset..].chars();
            }
            text = rest_of_text.clone();
            pattern = rest_of_pattern.clone();
        }
    }
}
