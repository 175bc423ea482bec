//! Whether a segment can be skipped: only if its least and greatest values prove that no row of it passes.

use super::Origin;
use crate::batch::Slot;
use crate::expr::{Expr, Op};
use crate::prelude::*;
use crate::query::Comparison;
use crate::table::{Field, Table, Zone, compare_across};
use crate::text::excerpt;

/// One column of the table, as the segments know it.
pub(super) struct Zoned {
    pub column: usize,
    pub field: Field,
    pub zones: Rc<[Zone]>,
}

/// A part of the filter that the zones can rule out.
pub(super) enum Test {
    /// A comparison with a constant, or an IN list.
    Column(Zoned, Expr),
    All(Vec<Test>),
    Any(Vec<Test>),
}

pub struct SkipRule(Test);

impl SkipRule {
    pub fn new(filter: &Expr, table: &Table, columns: &[(Slot, Origin)]) -> Option<Self> {
        let zoned = |tested: &Expr| {
            let column = super::operator::column_of(tested, columns)?;
            Some(Zoned { column, field: table.columns()[column].field.clone(), zones: table.zones(column).clone() })
        };
        Test::of(filter, &zoned).map(Self)
    }

    pub(super) fn skips(&self, segment: usize) -> bool {
        self.0.rules_out(segment)
    }

    /// The comparisons of single columns that it is made of.
    pub(super) fn comparisons(&self) -> Vec<(&Zoned, &Expr)> {
        self.0.comparisons()
    }

    /// What the segment's values show, such as `greatest day 21 < 22`.
    pub(super) fn reason(&self, segment: usize) -> String {
        self.0.reason(segment)
    }
}

impl Test {
    fn of(condition: &Expr, zoned: &dyn Fn(&Expr) -> Option<Zoned>) -> Option<Self> {
        let parts = || condition.args.iter().map(|part| Self::of(part, zoned));
        match (&condition.op, condition.args.as_slice()) {
            (Op::And, _) => Some(Vec::from_iter(parts().flatten())).filter(|tests| !tests.is_empty()).map(Self::All),
            (Op::Or, _) => parts().collect::<Option<_>>().map(Self::Any),
            (Op::Compare(_), [tested, constant]) if constant.as_constant().flatten().is_some() => {
                Some(Self::Column(zoned(tested)?, condition.clone()))
            }
            (Op::InList(_), [tested]) => Some(Self::Column(zoned(tested)?, condition.clone())),
            _ => None,
        }
    }

    fn rules_out(&self, segment: usize) -> bool {
        match self {
            Self::All(tests) => tests.iter().any(|test| test.rules_out(segment)),
            Self::Any(tests) => tests.iter().all(|test| test.rules_out(segment)),
            Self::Column(zoned, condition) => zoned.rules_out(condition, segment),
        }
    }

    fn comparisons(&self) -> Vec<(&Zoned, &Expr)> {
        match self {
            Self::All(tests) | Self::Any(tests) => tests.iter().flat_map(Self::comparisons).collect(),
            Self::Column(zoned, condition) => vec![(zoned, condition)],
        }
    }

    fn reason(&self, segment: usize) -> String {
        match self {
            Self::All(tests) => tests.iter().find(|test| test.rules_out(segment)).unwrap_or(&tests[0]).reason(segment),
            Self::Any(tests) => match tests.iter().find(|test| !test.rules_out(segment)) {
                Some(test) => test.reason(segment),
                None => crate::text::joined(tests.iter().take(3).map(|test| test.reason(segment)), " and "),
            },
            Self::Column(zoned, condition) => zoned.reason(condition, segment),
        }
    }
}

impl Zoned {
    /// How one of its values compares with the constant of a comparison.
    fn against(&self, word: i64, constant: &Expr) -> core::cmp::Ordering {
        compare_across(&self.field, word, &constant.field, constant.as_constant().flatten().unwrap_or_default())
    }

    pub fn rules_out(&self, condition: &Expr, segment: usize) -> bool {
        // Null passes no comparison.
        let Some((least, greatest)) = self.zones[segment] else { return true };
        let [least_is, greatest_is] = match &condition.op {
            Op::InList(list) => return !list.has_between(&self.field, least, greatest),
            _ => [least, greatest].map(|word| self.against(word, &condition.args[1])),
        };
        match condition.op {
            Op::Compare(Comparison::Equal) => least_is.is_gt() || greatest_is.is_lt(),
            Op::Compare(comparison) => !comparison.holds(least_is) && !comparison.holds(greatest_is),
            _ => false,
        }
    }

    fn reason(&self, condition: &Expr, segment: usize) -> String {
        let name = &self.field.name;
        let Some((least, greatest)) = self.zones[segment] else { return format!("every {name} is null") };
        let text = |word| excerpt(&self.field.text(Some(word)));
        let range = format!("{name} from {} to {}", text(least), text(greatest));
        let (Op::Compare(comparison), true) = (&condition.op, self.rules_out(condition, segment)) else { return range };
        let constant = &condition.args[1];
        let bound = excerpt(&constant.field.text(constant.as_constant().flatten()));
        match comparison {
            Comparison::Less => format!("least {name} {} ≥ {bound}", text(least)),
            Comparison::Greater => format!("greatest {name} {} ≤ {bound}", text(greatest)),
            Comparison::NotEqual => format!("every {name} = {bound}"),
            _ if self.against(least, constant).is_gt() => format!("least {name} {} > {bound}", text(least)),
            _ => format!("greatest {name} {} < {bound}", text(greatest)),
        }
    }
}
