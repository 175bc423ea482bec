//! Which of a profile's findings are worth a person's time, in which order, and what to say of each.
//!
//! Every profile has a slowest operator, and many have a wrong estimate that does no harm. So a finding leads only if a
//! fair part of the query's time hangs on it.

use cutoff_core::profile::{Family, Operator, Profile};
use cutoff_core::sort::SharedSort;
use yew::prelude::*;

use super::advice::Kind;
use super::words::{capitalised, named, time, whole_percent};
use crate::format::{bytes, counted, grouped, share, significant};
use crate::state::Action;
use crate::view::{Cx, Sentence};
use crate::widgets::{Tone, button, fold, note};

const MOST_CARDS: usize = 3;
/// A finding matters if at least this share of the time, and this much of it, hangs on it.
const LEAST_SHARE: f64 = 0.1;
const LEAST_MS: f64 = 10.0;
/// An operator that is only slow must take this share. Unless something else is wrong, it must also take this long.
const SLOW_SHARE: f64 = 0.5;
const SLOW_MS: f64 = 2_000.0;
/// Where no time is reported, a finding matters if it is about this many rows.
const LEAST_ROWS: u64 = 100_000;

pub struct Finding<'a> {
    pub kind: Kind,
    /// `None` if it is of the whole query.
    pub operator: Option<&'a Operator>,
    headline: String,
    detail: String,
    /// The share of the time that hangs on it.
    weight: f64,
}

pub struct Review<'a> {
    /// The worst first.
    pub leading: Vec<Finding<'a>>,
    lesser: Vec<Finding<'a>>,
}

/// The times of a profile's operators.
struct Clock<'a> {
    profile: &'a Profile,
    total: f64,
}

impl<'a> Clock<'a> {
    fn share(&self, operators: impl IntoIterator<Item = &'a Operator>) -> f64 {
        if self.total > 0.0 { operators.into_iter().filter_map(|own| own.ms).sum::<f64>() / self.total } else { 0.0 }
    }

    /// An operator, and all that its rows go through on their way to the root.
    fn upwards(&self, operator: &'a Operator) -> Vec<&'a Operator> {
        fn find<'a>(from: &'a Operator, wanted: &Operator) -> Option<Vec<&'a Operator>> {
            let mut path = match std::ptr::eq(from, wanted) {
                true => Vec::new(),
                false => from.children.iter().find_map(|child| find(child, wanted))?,
            };
            path.push(from);
            Some(path)
        }
        find(&self.profile.plan, operator).unwrap_or_default()
    }

    /// The end of a sentence about an operator.
    fn and_took(&self, operator: &'a Operator) -> String {
        let own = self.share([operator]);
        if own < LEAST_SHARE { ".".into() } else { format!(", and took {} of the time.", whole_percent(own)) }
    }

    fn matters(&self, finding: &Finding) -> bool {
        let Some(operator) = finding.operator else { return true };
        let elapsed = self.profile.overall.ms.unwrap_or(self.total);
        if self.total > 0.0 {
            return finding.weight >= LEAST_SHARE && finding.weight * elapsed >= LEAST_MS;
        }
        let rows = operator.rows.max(operator.discarded_rows.unwrap_or(0)).max(operator.estimated_rows.unwrap_or(0));
        (rows >= LEAST_ROWS || finding.kind == Kind::Spilled) && self.profile.overall.ms.is_none_or(|ms| ms >= LEAST_MS)
    }

    fn multiplied(&self, join: &'a Operator, larger_input: u64) -> Finding<'a> {
        let made = format!("{} from {}", counted(join.rows, "row"), grouped(larger_input));
        let each = significant(share(join.rows_without_copies(), larger_input), 3);
        // The operators above it often pay more for those rows than it does.
        let weight = self.share(self.upwards(join));
        let ending = match self.share([join]) < SLOW_SHARE && weight >= SLOW_SHARE {
            true => format!(", and {} of the time went on them.", whole_percent(weight)),
            false => self.and_took(join),
        };
        Finding {
            kind: Kind::Multiplied,
            operator: Some(join),
            headline: format!("One join made {made}{ending}"),
            detail: format!("{} returned {each} rows for each row of its larger input.", capitalised(&named(join))),
            weight,
        }
    }

    fn misestimate(&self, operator: &'a Operator) -> Finding<'a> {
        let (error, expected) = (operator.error().unwrap_or(1.0), counted(operator.estimated_rows.unwrap_or(0), "row"));
        let (times, way) = if error > 1.0 { (error, "many") } else { (1.0 / error, "few") };
        // An estimate does its harm through what was chosen by it: the joins above, or the way to read a table.
        let family = |own: &Operator| self.profile.system.family_of(&own.kind);
        let top_join = self.upwards(operator).into_iter().skip(1).rfind(|own| family(own) == Family::Join);
        let chosen = top_join.map(Operator::all).unwrap_or_default();
        let is_access_path = matches!(family(operator), Family::Scan | Family::Join);
        let weight = match chosen.is_empty() {
            true => self.share(is_access_path.then_some(operator)),
            // What it costs to read the table at all is not the estimate's doing, so that counts for half.
            false => self.share(chosen) - self.share(operator.all()) / 2.0,
        };
        Finding {
            kind: Kind::Misestimate,
            operator: Some(operator),
            headline: format!(
                "The planner expected {expected} of {}, and got {}.",
                named(operator),
                grouped(operator.rows)
            ),
            detail: format!(
                "That is {} times as {way} as expected, which no error beneath it explains by itself.",
                significant(times, 3)
            ),
            weight,
        }
    }

    fn discarded(&self, operator: &'a Operator) -> Finding<'a> {
        let discarded = operator.discarded_rows.unwrap_or(0);
        let read = discarded.saturating_add(operator.rows);
        // A filter that is an operator of its own wastes the time of the scan beneath it too.
        let scan = operator.inputs().filter(|_| self.profile.system.family_of(&operator.kind) == Family::Filter);
        let weight = self.share(scan.chain([operator]));
        let took = if weight < LEAST_SHARE {
            String::new()
        } else {
            format!(" That took {} of the time.", whole_percent(weight))
        };
        Finding {
            kind: Kind::Discarded,
            operator: Some(operator),
            headline: format!(
                "{} threw away {} to keep {}.",
                capitalised(&named(operator)),
                counted(discarded, "row"),
                grouped(operator.rows)
            ),
            detail: format!("It tested {} one by one.{took}", counted(read, "row")),
            weight,
        }
    }

    fn spilled(&self, operator: &'a Operator) -> Finding<'a> {
        let size = bytes(operator.spilled_bytes.unwrap_or(0));
        Finding {
            kind: Kind::Spilled,
            operator: Some(operator),
            headline: format!("{} wrote {size} to disk{}", capitalised(&named(operator)), self.and_took(operator)),
            detail: "Its rows did not fit in the memory that it was allowed.".into(),
            weight: self.share([operator]),
        }
    }

    fn slow(&self, operator: &'a Operator, weight: f64) -> Finding<'a> {
        let taken = operator.inputs().map(|input| input.rows).sum::<u64>();
        let work = if operator.kind.starts_with("Gather") {
            "start its workers and wait for the slowest".into()
        } else if taken > 0 {
            format!("take in {}", counted(taken, "row"))
        } else {
            format!("return {}", counted(operator.rows, "row"))
        };
        Finding {
            kind: Kind::Slow,
            operator: Some(operator),
            headline: format!("{} took {} of the time.", capitalised(&named(operator)), whole_percent(weight)),
            detail: format!("It spent {} of {} to {work}.", time(operator.ms.unwrap_or(0.0)), time(self.total)),
            weight,
        }
    }
}

/// What is reported of the whole query.
fn overall<'a>(profile: &Profile) -> impl Iterator<Item = Finding<'a>> {
    let flags = [
        (profile.overall.groups_trimmed, "groupsTrimmed"),
        (profile.overall.num_groups_limit_reached, "numGroupsLimitReached"),
    ];
    let flags = Vec::from_iter(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name));
    let trimmed = (!flags.is_empty()).then(|| Finding {
        kind: Kind::Trimmed,
        operator: None,
        headline: "Pinot threw groups away, so this answer may be wrong.".into(),
        detail: format!("Its reply sets {}. A key may be missing, or have too small a value.", flags.join(" and ")),
        weight: f64::INFINITY,
    });
    let spilled = profile.overall.spilled_bytes.map(|size| Finding {
        kind: Kind::Spilled,
        operator: None,
        headline: format!("The query wrote {} to disk.", bytes(size)),
        detail: format!("{} does not say which operator did.", profile.system.name()),
        weight: SLOW_SHARE,
    });
    trimmed.into_iter().chain(spilled)
}

impl<'a> Review<'a> {
    pub fn of(profile: &'a Profile) -> Self {
        let (clock, found) = (Clock { profile, total: profile.operators_ms() }, profile.findings());
        let of_operators = [
            found.multiplied.map(|found| clock.multiplied(found.join, found.larger_input)),
            found.discarded.map(|operator| clock.discarded(operator)),
            found.spilled.map(|operator| clock.spilled(operator)),
            found.misestimate.map(|operator| clock.misestimate(operator)),
        ];
        let all = overall(profile).chain(of_operators.into_iter().flatten());
        let (mut leading, mut lesser): (Vec<_>, Vec<_>) = all.partition(|finding| clock.matters(finding));
        // Rows that have multiplied are slow whatever was estimated of them.
        let rank = |finding: &Finding| finding.weight + if finding.kind == Kind::Multiplied { SLOW_SHARE } else { 0.0 };
        leading.order_by(|one, other| rank(other).total_cmp(&rank(one)));
        if let Some((operator, share)) = found.slow.filter(|(_, share)| *share >= SLOW_SHARE) {
            let is_told = leading.iter().any(|own| own.kind != Kind::Misestimate && own.is_about(operator));
            let least_ms = if leading.is_empty() { SLOW_MS } else { LEAST_MS };
            if !is_told && share * profile.overall.ms.unwrap_or(clock.total) >= least_ms {
                leading.push(clock.slow(operator, share));
            }
        }
        lesser.splice(..0, leading.drain(MOST_CARDS.min(leading.len())..));
        Self { leading, lesser }
    }

    pub fn view(&self, cx: &Cx, profile: &Profile) -> Html {
        let card = |(place, finding): (usize, &Finding)| {
            let family = finding.operator.map_or(Family::Other, |own| profile.system.family_of(&own.kind));
            let (label, page, sample) = finding.kind.figure(family);
            let condition = finding.operator.and_then(|own| own.conditions.last());
            html! {
                <li class={Self::tone(place).class()}>
                    <h3>{finding.kind.title()}</h3>
                    // The first headline is the page's own sentence.
                    <p>{(place > 0).then(|| format!("{} ", finding.headline))}{&finding.detail}</p>
                    {condition.map(|condition| html! { <code title={condition.clone()}>{condition}</code> })}
                    <p class="note"><strong>{"What people try: "}</strong>{finding.kind.usual_remedy(profile.system, family)}</p>
                    if cx.state.embed.is_none() { {button("link", label, cx.on(Action::Explain(page, sample)))} }
                </li>
            }
        };
        let lesser = Vec::from_iter(self.lesser.iter().map(|finding| note(&finding.headline)));
        html! {
            <section class="findings" aria-label="Findings" hidden={self.leading.is_empty() && lesser.is_empty()}>
                <ol>{self.leading.iter().enumerate().map(card).collect::<Html>()}</ol>
                if !lesser.is_empty() { {fold("Also seen, and of less weight", lesser)} }
            </section>
        }
    }

    pub fn tone(place: usize) -> Tone {
        if place == 0 { Tone::Bad } else { Tone::Warn }
    }
}

impl Finding<'_> {
    pub fn is_about(&self, operator: &Operator) -> bool {
        self.operator.is_some_and(|own| std::ptr::eq(own, operator))
    }
}

/// The page's sentence. It says what could not be checked, so that silence is never taken for health.
pub fn tell(profile: &Profile) -> Sentence {
    let (review, system, operators) = (Review::of(profile), profile.system.name(), profile.operators());
    let elapsed = profile.overall.ms.or(Some(profile.operators_ms()).filter(|&ms| ms > 0.0));
    let ran = match (profile.incomplete, elapsed) {
        (true, _) => format!("This {system} query did not finish, so its counts are only what it had reached."),
        (false, Some(ms)) => format!("{system} ran it in {}.", time(ms)),
        (false, None) => String::new(),
    };
    if let Some(worst) = review.leading.first() {
        return Sentence::new(worst.headline.clone(), ran, String::new())
            .or_discreetly(format!("The profile's worst finding: {}.", worst.kind.title().to_lowercase()));
    }
    let slowest = profile
        .findings()
        .slow
        .map(|(operator, share)| format!("The largest part, {}, went to {}.", whole_percent(share), named(operator)));
    let unknown = match (slowest.is_some(), operators.iter().any(|own| own.estimated_rows.is_some())) {
        (true, true) => "",
        (true, false) => "It has no estimates to check.",
        (false, true) => "Its operators' times are missing, or too coarse to use.",
        (false, false) => "It has no estimates and no exact times for its operators, so only its rows were checked.",
    };
    let lead = if profile.incomplete { "Nothing stands out so far." } else { "Nothing stands out." };
    let rest = [ran, slowest.unwrap_or_default(), unknown.into()].into_iter().filter(|part| !part.is_empty());
    Sentence::new(lead.into(), Vec::from_iter(rest).join(" "), String::new()).or_discreetly(lead.into())
}

#[cfg(test)]
mod tests {
    use cutoff_lab::PageName;

    use super::*;
    use crate::state::topics::{TOPICS, index};

    #[test]
    fn each_sample_leads_with_what_its_query_was_written_to_show() {
        let leads = TOPICS[index(PageName::Profile)].samples.iter().map(|sample| {
            let profile = sample.scenario().profile.unwrap().read().unwrap();
            (sample.name, Review::of(&profile).leading.first().map(|finding| finding.kind))
        });
        assert_eq!(
            Vec::from_iter(leads),
            [
                ("wrong-key", Some(Kind::Multiplied)),
                ("correlated", Some(Kind::Misestimate)),
                ("needle", Some(Kind::Discarded)),
                ("sort", Some(Kind::Spilled)),
                ("duckdb", Some(Kind::Multiplied)),
                ("healthy", None),
            ]
        );
    }
}
