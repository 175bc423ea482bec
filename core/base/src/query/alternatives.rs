//! The nearest way to write what Cutoff does not run. The parser and the planner both end their refusals with it.

/// The words that such SQL starts with, with commas between the choices, and what to write in its place.
const ALTERNATIVES: &[(&str, &str)] = &[
    ("TOP", "Use LIMIT."),
    ("WITH TIES", "Use QUALIFY with RANK."),
    ("WITH RECURSIVE,CONNECT BY", "For a fixed number of levels, join the table to itself once for each."),
    (
        "LATERAL,CROSS APPLY,OUTER APPLY",
        "Write the subquery in the select list, or join it and keep the rows that QUALIFY ranks first.",
    ),
    (
        "TUMBLE,TUMBLE_START,TUMBLE_END,TUMBLE_ROWTIME",
        "Group by TIME_BUCKET(INTERVAL '10' MINUTE, t) or FLOOR(t TO HOUR), which is the window's start.",
    ),
    (
        "HOP,HOP_START,HOP_END,CUMULATE",
        "Group by TIME_BUCKET of the step, and add up those groups over a window with RANGE and an INTERVAL.",
    ),
    (
        "SESSION,SESSION_START,SESSION_END",
        "Find each gap with LAG, number the sessions with a running SUM of the gaps, and group by that.",
    ),
    ("MATCH_RECOGNIZE", "Compare each row with its neighbours by LAG and LEAD."),
    ("PIVOT", "Write an aggregate with FILTER for each column."),
    ("UNPIVOT", "Write a SELECT for each column, with UNION ALL between them."),
    (
        "UNNEST,EXPLODE,STRING_SPLIT,STR_SPLIT,STRING_TO_ARRAY,SPLIT,REGEXP_EXTRACT_ALL",
        "There are no lists. Write rows with VALUES, and take a text apart with SPLIT_PART.",
    ),
    (
        "LIST,ARRAY,ARRAY_AGG,COLLECT,COLLECT_LIST",
        "There are no lists. STRING_AGG joins a group's values into one text.",
    ),
    ("GENERATE_SERIES,RANGE", "Write the rows with VALUES, or number a table's rows with ROW_NUMBER."),
    (
        "ASOF,FOR SYSTEM_TIME",
        "Join on the inequality, and keep the nearest match with QUALIFY ROW_NUMBER() OVER (…) = 1.",
    ),
    ("POSITIONAL", "Number the rows of each side with ROW_NUMBER, and join on that."),
    ("SEMI,LEFT SEMI", "Use WHERE EXISTS."),
    ("ANTI,LEFT ANTI", "Use WHERE NOT EXISTS."),
    ("UNION BY NAME,UNION ALL BY NAME", "Select the columns in the same order on both sides."),
    ("GROUPS", "Use ROWS or RANGE."),
    (
        "NOW,AGO,TODAY,GETDATE,CURDATE,PROCTIME,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,LOCALTIME,LOCALTIMESTAMP",
        "A run has no clock, so write the date.",
    ),
    (
        "RANDOM,RAND,UUID,TABLESAMPLE,USING SAMPLE",
        "A run always gives the same rows. For a sample, filter by id % 10 = 0.",
    ),
    (
        "AT TIME ZONE,TIMEZONE",
        "Times are in UTC. CONVERT_TZ, and HOUR with a zone as its second argument, give a zone's.",
    ),
    ("AGE", "DATE_SUB('year', a, b) counts the whole years from a to b."),
    ("TO_CHAR,FORMAT,PRINTF", "Use STRFTIME for a time, and a cast to DECIMAL(18, 2) for a number's digits."),
    ("MINMAXRANGE", "Subtract MIN from MAX."),
    ("PERCENTILEEST,PERCENTILEKLL", "PERCENTILETDIGEST estimates a percentile, and PERCENTILE is exact."),
    ("DISTINCTCOUNTHLLPLUS,DISTINCTCOUNTSMARTHLL", "DISTINCTCOUNTHLL estimates the same count."),
    ("WIDTH_BUCKET,HISTOGRAM", "Group by FLOOR(x / width)."),
    ("GROUPING_ID", "GROUPING takes several keys, and gives the same number."),
    ("ISNULL", "Use COALESCE, or IS NULL."),
    ("CHARINDEX,LOCATE", "Use STRPOS, which takes the whole text first."),
    ("TYPEOF", "Put DESCRIBE before the query."),
    ("SINH,COSH,TANH,ASINH,ACOSH,ATANH", "Write it with EXP or LN."),
    ("SUMMARIZE,SHOW", "DESCRIBE lists a table's columns."),
];

/// What to write in place of some SQL, or nothing.
pub fn alternative_to(sql: &str) -> &'static str {
    let starts_it = |words: &str| {
        sql.split_at_checked(words.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(words) && !rest.starts_with(|sign: char| sign.is_alphanumeric() || sign == '_')
        })
    };
    ALTERNATIVES.iter().find(|(choices, _)| choices.split(',').any(starts_it)).map_or("", |(_, advice)| advice)
}
