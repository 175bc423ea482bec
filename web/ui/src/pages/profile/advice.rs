//! What people usually try for each kind of finding, in each system, and the figure that explains it.

use cutoff_core::profile::{Family, System};
use cutoff_lab::PageName;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Trimmed,
    Multiplied,
    Misestimate,
    Discarded,
    Spilled,
    Slow,
}

/// The words of a link, and the page and the sample that it opens.
pub type Figure = (&'static str, PageName, &'static str);

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Trimmed => "Groups thrown away",
            Self::Multiplied => "Rows multiplied",
            Self::Misestimate => "A wrong estimate",
            Self::Discarded => "Rows read for nothing",
            Self::Spilled => "Written to disk",
            Self::Slow => "Most of the time",
        }
    }

    pub fn usual_remedy(self, system: System, family: Family) -> &'static str {
        match (self, system) {
            (Self::Trimmed, _) => {
                "Raise minServerGroupTrimSize or numGroupsLimit for this query, or group by fewer keys."
            }
            (Self::Multiplied, _) => {
                "Check that the condition names the whole key of one side. If many matches are meant, aggregate that side first."
            }
            (Self::Misestimate, System::Postgres) => {
                "Run ANALYZE. If the conditions' columns go together, try CREATE STATISTICS on them."
            }
            (Self::Misestimate, System::Mysql) => {
                "Run ANALYZE TABLE, with UPDATE HISTOGRAM for the filtered columns that have no index."
            }
            (Self::Misestimate, System::Impala) => {
                "Run COMPUTE STATS. If the join order is still poor, write it out under STRAIGHT_JOIN."
            }
            (Self::Misestimate, _) => "Run ANALYZE, or store the filtered rows in a temporary table and join that.",
            (Self::Discarded, _) if family == Family::Join => {
                "The join tests pairs that it then rejects. Give it an equality that it can hash or look up."
            }
            (Self::Discarded, System::Postgres | System::Mysql) => {
                "Add an index on the filtered columns, and keep functions off them in the condition."
            }
            (Self::Discarded, System::Impala) => {
                "Partition or SORT BY the filtered column, so that files and pages are skipped."
            }
            (Self::Discarded, System::Pinot) => {
                "Move the condition onto the table's own columns, where an index can answer it."
            }
            (Self::Discarded, _) => {
                "Load the table in the order of the filtered column, so that zone maps skip row groups."
            }
            (Self::Spilled, System::Postgres) => {
                "Raise work_mem for this query, or carry fewer rows and columns into it."
            }
            (Self::Spilled, System::Impala) => {
                "Raise MEM_LIMIT, and check that statistics put the smaller side in the hash table."
            }
            (Self::Spilled, _) => "Raise memory_limit or lower threads, or carry fewer rows and columns.",
            (Self::Slow, _) => match family {
                Family::Scan if matches!(system, System::Postgres | System::Mysql) => {
                    "Read fewer rows, or add an index that has every column it needs."
                }
                Family::Scan => "Read fewer columns, or filter on one that the table is sorted or partitioned by.",
                Family::Join => "Filter or aggregate its inputs before they meet.",
                Family::Sort => "Add a LIMIT, or sort fewer rows and columns.",
                Family::Group | Family::Window => "Give it fewer rows, or keep a summary of them.",
                _ => "Give it fewer rows.",
            },
        }
    }

    pub fn figure(self, family: Family) -> Figure {
        match (self, family) {
            (Self::Trimmed, _) => ("See how trimming loses a winner", PageName::Groups, "january"),
            (Self::Multiplied, _) => ("See a wrong key multiply rows", PageName::Join, "weather-wrong"),
            (Self::Misestimate, _) => ("See an estimate mislead a planner", PageName::Orders, "correlated"),
            (_, Family::Join) => ("See what a hash join does", PageName::Query, "hash-join"),
            (Self::Discarded, _) | (_, Family::Scan | Family::Filter) => {
                ("See a scan skip rows", PageName::Query, "late-airlines")
            }
            (_, Family::Sort) => ("See a sort keep only ten rows", PageName::Query, "top"),
            (_, Family::Window) => ("See a window hold every row", PageName::Query, "limit-blocked"),
            (_, Family::Group) => ("See GROUP BY grow its table", PageName::Query, "groups"),
            _ => ("See rows go through a plan", PageName::Query, "plain"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::topics::{TOPICS, index};

    #[test]
    fn every_figure_is_a_sample() {
        for kind in [Kind::Trimmed, Kind::Multiplied, Kind::Misestimate, Kind::Discarded, Kind::Spilled, Kind::Slow] {
            for family in [Family::Scan, Family::Join, Family::Sort, Family::Window, Family::Group, Family::Other] {
                let (_, page, name) = kind.figure(family);
                assert!(TOPICS[index(page)].samples.iter().any(|sample| sample.name == name), "{name}");
            }
        }
    }
}
