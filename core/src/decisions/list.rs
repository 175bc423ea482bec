//! Writes out, from the one list, every type that has a variant or a field for each decision.

macro_rules! decisions {
    (
        decisions { $($(#[$doc:meta])* $name:ident($event:ty): $folder:ident::$decision:ident,)* }
        operators_with_events { $($(#[$operator_doc:meta])* $operator:ident: $file:ident,)* }
    ) => {
        /// Names a decision.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum DecisionId {
            $($(#[$doc])* $name,)*
        }

        impl DecisionId {
            /// In the order of the list.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn about(self) -> &'static About {
                match self {
                    $(Self::$name => &$folder::$decision::ABOUT,)*
                }
            }
        }

        /// Every decision's settings, by their own names.
        pub(crate) mod settings {
            $(pub use super::$folder::settings::*;)*
        }

        /// What an event of the trace tells.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Kind {
            /// The run has begun.
            Start,
            $($(#[$doc])* $name($event),)*
            $($(#[$operator_doc])* $operator(Box<crate::operators::$file::Step>),)*
            /// The run has ended.
            End,
        }

        impl Kind {
            /// The decision that recorded it.
            pub fn decision(&self) -> Option<DecisionId> {
                match self {
                    $(Self::$name(_) => Some(DecisionId::$name),)*
                    _ => None,
                }
            }
        }

        $(impl From<$folder::Step> for Kind {
            fn from(step: $folder::Step) -> Self {
                Self::$name(step.into())
            }
        })*

        $(impl From<crate::operators::$file::Step> for Kind {
            fn from(step: crate::operators::$file::Step) -> Self {
                Self::$operator(Box::new(step))
            }
        })*

        /// The outline of each decision that a plan has.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct Outlines {
            $($(#[$doc])* pub $folder: Option<$folder::Outline>,)*
        }

        impl Outlines {
            /// Whether the plan has a decision.
            pub fn has(&self, decision: DecisionId) -> bool {
                match decision {
                    $(DecisionId::$name => self.$folder.is_some(),)*
                }
            }
        }

        /// The summary of each decision that a run has made.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct Summaries {
            $($(#[$doc])* pub $folder: Option<$folder::Summary>,)*
        }

        pub(crate) struct Shared {
            $(#[allow(dead_code, reason = "a decision of the planner's has no operators")]
            pub $folder: <$folder::$decision as Decision>::Shared,)*
        }

        #[derive(Default)]
        pub(crate) struct Tallies {
            $(pub $folder: Vec<(NodeId, <$folder::$decision as Decision>::Tally)>,)*
        }

        pub(crate) struct Reports {
            $(pub $folder: <$folder::$decision as Decision>::Report,)*
        }

        pub(crate) fn before_planning(run: &Run, options: &mut PlanOptions) -> Result<()> {
            $($folder::$decision::before_planning(run, options)?;)*
            Ok(())
        }

        pub(crate) fn begin(run: &mut Run, plan: &Plan) -> Result<Shared> {
            $(
                let ($folder, outline) = $folder::$decision::begin(run, plan)?;
                run.outline.decisions.$folder = outline;
            )*
            Ok(Shared { $($folder),* })
        }

        pub(crate) fn end(run: &mut Run, operators: &Operators, mut tallies: Tallies) -> Result<()> {
            $(
                tallies.$folder.order_by_key(|(node, _)| *node);
                run.summary.decisions.$folder = $folder::$decision::end(run, operators, tallies.$folder)?;
            )*
            Ok(())
        }

        pub(crate) fn sequels(run: &Run) -> impl Iterator<Item = Box<dyn Sequel>> + use<> {
            [$($folder::$decision::sequel(run)),*].into_iter().flatten()
        }

        pub(crate) fn report(run: &Run) -> Reports {
            Reports { $($folder: $folder::$decision::report(run)),* }
        }
    };
}

pub(super) use decisions;
