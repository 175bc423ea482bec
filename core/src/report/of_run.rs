//! The fields that a scenario's report shares with that of each of its designs. Both have them at their top level.

/// Declares a report with its own fields and these, and `with_run`, which fills these in.
macro_rules! report_of_a_run {
    ($(#[$doc:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            /// Whether the rows are the query's answer.
            pub status: Status,
            /// Why an aborted query was cancelled.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub message: Option<String>,
            /// The names of the result's columns.
            pub columns: Vec<String>,
            /// All rows of the result, listed or not.
            pub row_count: u64,
            /// Whether the query read a described table, so that every count is modelled.
            #[serde(skip_serializing_if = "json::is_default")]
            pub modelled: bool,
            /// In the order in which their tables are written.
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub scans: Vec<ScanReport>,
            /// The root of the plan.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub plan: Option<PlanReport>,
            /// The outermost DISTINCT.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub distinct: Option<DistinctReport>,
            /// The join guard.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub join: Option<JoinReport>,
            /// The outermost window that streams.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub over: Option<OverReport>,
            /// A GROUP BY that is trimmed or flushed.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub group: Option<GroupReport>,
            /// Only if the scenario asks for them.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub join_orders: Option<JoinOrdersReport>,
            /// For each table, in the catalog or not.
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            pub statistics: BTreeMap<String, StatisticsReport>,
            /// What stands out in the scenario's profile, and what the guard makes of it.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub profile: Option<ProfileReport>,
            /// What was passed over, chosen or left open in the scenario and its files.
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub notes: Vec<String>,
            $($own)*
        }

        impl $name {
            fn with_run(mut self, run: &Run) -> Self {
                let summary = run.summary();
                self.profile = ProfileReport::of(run);
                // A profile's query has ended, whatever the guard would have done.
                self.status = if self.profile.is_some() { Status::Complete } else { summary.status };
                self.message = join::message(run);
                self.columns.clone_from(&run.outline().columns);
                self.row_count = summary.row_count;
                self.modelled = run.outline().is_modelled;
                self.scans = summary.scans.iter().map(Into::into).collect();
                self.plan = PlanReport::of(run, 0);
                Reports {
                    distinct: self.distinct,
                    join: self.join,
                    windows: self.over,
                    statistics: self.statistics,
                    groups: self.group,
                    orders: self.join_orders,
                } = decisions::report(run);
                self.notes.clone_from(&run.outline().notes);
                self
            }
        }
    };
}

pub(super) use report_of_a_run;
