//! LIKE: `%` stands for any text, and `_` for any one character.
//!
//! The pattern is cut at each `%`. Its first piece must start the text, and its last must end it. Each piece between
//! them takes its earliest place, which leaves the most room for the others. So no choice is ever taken back, and the
//! text is read once.

use hashbrown::HashMap;
use memchr::memmem::Finder;

use crate::limits::LIKE_PIECE;
use crate::prelude::*;

/// Characters, with `None` for each `_`.
type Piece = Vec<Option<char>>;

pub struct Pattern {
    first: Piece,
    middle: Vec<Search>,
    /// Only a pattern with a `%` has one.
    last: Option<Piece>,
}

impl Pattern {
    /// `None` if it ends with its escape, and so matches nothing. `fold` is applied to each plain character.
    pub fn new(pattern: &str, escape: Option<char>, fold: fn(char) -> char) -> Result<Option<Self>> {
        let (mut pieces, mut piece) = (Vec::new(), Piece::new());
        let mut signs = pattern.chars();
        while let Some(sign) = signs.next() {
            match sign {
                _ if Some(sign) == escape => match signs.next() {
                    Some(escaped) => piece.push(Some(fold(escaped))),
                    None => return Ok(None),
                },
                '%' => pieces.push(core::mem::take(&mut piece)),
                '_' => piece.push(None),
                plain => piece.push(Some(fold(plain))),
            }
        }
        let mut pieces = pieces.into_iter();
        Ok(Some(match pieces.next() {
            None => Self { first: piece, middle: Vec::new(), last: None },
            Some(first) => Self { first, middle: pieces.map(Search::new).collect::<Result<_>>()?, last: Some(piece) },
        }))
    }

    pub fn matches(&self, text: &str) -> bool {
        let mut signs = text.chars();
        if !fits(self.first.iter(), &mut signs) {
            return false;
        }
        let Some(last) = &self.last else { return signs.next().is_none() };
        fits(last.iter().rev(), &mut signs.by_ref().rev())
            && self.middle.iter().try_fold(signs.as_str(), |rest, piece| piece.rest_after(rest)).is_some()
    }
}

/// Takes a character for each of a piece's, and says whether they agree.
fn fits<'a>(mut piece: impl Iterator<Item = &'a Option<char>>, signs: &mut impl Iterator<Item = char>) -> bool {
    piece.all(|wanted| signs.next().is_some_and(|sign| wanted.is_none_or(|wanted| wanted == sign)))
}

/// Finds a piece that has a `%` on each side.
enum Search {
    /// It has no `_` but so many at its start and at its end.
    Plain(usize, Box<Finder<'static>>, usize),
    Gapped(ShiftAnd),
}

impl Search {
    fn new(piece: Piece) -> Result<Self> {
        let before = piece.iter().take_while(|sign| sign.is_none()).count();
        let after = piece[before..].iter().rev().take_while(|sign| sign.is_none()).count();
        match piece[before..piece.len() - after].iter().copied().collect::<Option<String>>() {
            Some(text) => Ok(Self::Plain(before, Box::new(Finder::new(&text).into_owned()), after)),
            None => LIKE_PIECE.check(piece.len() as u64, "query").map(|()| Self::Gapped(ShiftAnd::new(&piece))),
        }
    }

    /// What follows its earliest place in a text.
    fn rest_after<'t>(&self, text: &'t str) -> Option<&'t str> {
        match self {
            Self::Plain(before, plain, after) => {
                let text = skip(text, *before)?;
                skip(text.get(plain.find(text.as_bytes())? + plain.needle().len()..)?, *after)
            }
            Self::Gapped(automaton) => automaton.rest_after(text),
        }
    }
}

/// What follows so many characters.
#[inline(always)]
fn skip(text: &str, count: usize) -> Option<&str> {
    let mut signs = text.chars();
    (0..count).all(|_| signs.next().is_some()).then_some(signs.as_str())
}

/// The shift-and algorithm. Bit `n` of its state says whether the piece's first `n + 1` characters end at this place
/// of the text, so one operation on a word tries 64 starts.
struct ShiftAnd {
    /// For each character of the piece, the places that accept it.
    places: HashMap<char, Vec<u64>>,
    /// The places of `_`, which accept any other.
    gaps: Vec<u64>,
    len: usize,
}

impl ShiftAnd {
    fn new(piece: &[Option<char>]) -> Self {
        let set = |bits: &mut Vec<u64>, place: usize| bits[place / 64] |= 1 << (place % 64);
        let mut gaps = vec![0; piece.len().div_ceil(64)];
        (0..piece.len()).filter(|&place| piece[place].is_none()).for_each(|place| set(&mut gaps, place));
        let mut places = HashMap::new();
        for (place, sign) in piece.iter().enumerate().filter_map(|(place, sign)| Some((place, (*sign)?))) {
            set(places.entry(sign).or_insert_with(|| gaps.clone()), place);
        }
        Self { places, gaps, len: piece.len() }
    }

    fn rest_after<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut state = vec![0; self.gaps.len()];
        let last = self.len - 1;
        let mut signs = text.chars();
        while state[last / 64] >> (last % 64) & 1 == 0 {
            let accepting = self.places.get(&signs.next()?).unwrap_or(&self.gaps);
            let mut carry = 1;
            for (word, accepting) in state.iter_mut().zip(accepting) {
                (*word, carry) = ((*word << 1 | carry) & accepting, *word >> 63);
            }
        }
        Some(signs.as_str())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The definition, which tries every length for each `%`.
    fn is_like(text: &[char], pattern: &[char]) -> bool {
        match pattern {
            [] => text.is_empty(),
            ['%', rest @ ..] => (0..=text.len()).any(|taken| is_like(&text[taken..], rest)),
            [sign, rest @ ..] => {
                text.first().is_some_and(|own| (own == sign || *sign == '_') && is_like(&text[1..], rest))
            }
        }
    }

    fn matches(text: &str, pattern: &str) -> bool {
        Pattern::new(pattern, None, |sign| sign).unwrap().unwrap().matches(text)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5_000, rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_agrees_with_the_definition(text in "[aé]{0,9}", pattern in "%?[aé_%]{0,6}%?") {
            let expected = is_like(&Vec::from_iter(text.chars()), &Vec::from_iter(pattern.chars()));
            prop_assert_eq!(matches(&text, &pattern), expected);
        }
    }

    #[test]
    fn a_piece_may_be_longer_than_a_word_has_bits() {
        let pattern = format!("%{}b%", "a_".repeat(100));
        assert!(matches(&format!("{}bc", "a".repeat(200)), &pattern));
        assert!(!matches(&format!("c{}bc", "a".repeat(199)), &pattern));
    }
}
