//! Pinot's query options. Real queries carry them, so those that nothing here reads are accepted, with any value and a note.

use crate::decisions::DecisionId;
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::table::parse_boolean;
use crate::text::joined;

/// Without this option, Pinot runs no streaming DISTINCT and no join.
pub const MULTISTAGE: &str = "useMultistageEngine";

/// A name stays here when a decision comes to declare it.
const NAMES: &str = "accurateGroupByWithoutOrderBy groupTrimThreshold minBrokerGroupTrimSize minSegmentGroupTrimSize \
    minServerGroupTrimSize numGroupsLimit allowReverseOrder AndScanReordering applicationName \
    chunkSizeExtractFinalResult clientQueryId cursorNumRows dropResults enableNullHandling errorOnNumGroupsLimit \
    excludeVirtualColumns explainAskingServers explainPlanVerbose extraPassiveTimeoutMs \
    filteredAggregationsSkipEmptyGroups getCursor ignoreMissingSegments inferInvalidSegmentPartition \
    inferPartitionHint inferRealtimeSegmentPartition inPredicateLookupAlgorithm inPredicatePreSorted isSecondaryWorkload \
    joinOverflowMode liteModeServerStageLimit maxExecutionTimeMsInDistinct maxInitialResultHolderCapacity \
    maxQueryResponseSizeBytes maxRowsInDistinct maxRowsInJoin maxRowsInWindow maxRowsWithoutChangeInDistinct \
    maxServerResponseSizeBytes minInitialIndexedTableCapacity \
    mseMaxInitialResultHolderCapacity mseMinGroupTrimSize multiStageLeafLimit \
    numGroupsWarningLimit numReplicaGroupsToQuery numThreadsExtractFinalResult optimizeMaxInitialResultHolderCapacity \
    orderByAlgorithm orderedPreferredPools orderedPreferredReplicas routingOptions runInBroker scanStarTreeNodes \
    serverReturnFinalResult serverReturnFinalResultKeyUnpartitioned skipIndexes skipPlannerRules skipUnavailableServers \
    skipUpsert skipUpsertView sortAggregateLimitThreshold sortAggregateSingleThreadedNumSegmentsThreshold \
    stageParallelism timeoutMs trace traceRuleProductions upsertViewFreshnessMs useBrokerPruning useFixedReplica \
    useLeafServerForIntermediateStage useLiteMode useMSEToFillEmptyResponseSchema useMultistageEngine \
    usePhysicalOptimizer usePlannerRules useScanReorderOpt useSpools useStarTree windowOverflowMode workloadName";

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

/// The option's own spelling, if `name` is one of these in any case.
pub(crate) fn listed(name: &str) -> Option<&'static str> {
    names().find(|known| known.eq_ignore_ascii_case(name))
}

/// The same, unless a decision declares it.
pub fn unmodelled(name: &str) -> Option<&'static str> {
    listed(name).filter(|name| super::named(name).is_none())
}

/// Whether it is one of these, and no decision of the scenario reads it.
pub(super) fn is_unread(name: &str, scenario: &Scenario) -> bool {
    let is_read = |name| {
        let reads = |decision: &DecisionId| decision.options().any(|own| own.name == name) && decision.is_in(scenario);
        DecisionId::ALL.iter().any(reads)
    };
    listed(name).is_some_and(|name| !is_read(name))
}

/// Says which of a scenario's options have no effect.
pub fn notes(scenario: &Scenario) -> Vec<String> {
    let given = || scenario.options.iter().filter_map(|(name, value)| Some((unmodelled(name)?, value)));
    let mut notes = Vec::new();
    let names = joined(given().map(|(name, _)| name), ", ");
    if !names.is_empty() {
        notes.push(format!("These options of Pinot's change nothing here: {names}."));
    }
    if given().any(|(name, value)| name == MULTISTAGE && parse_boolean(&value.to_string()) == Some(false)) {
        notes.push(format!("With {MULTISTAGE} off, Pinot would run no streaming DISTINCT and no join."));
    }
    notes
}
