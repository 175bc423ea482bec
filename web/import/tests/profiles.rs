//! Profiles as people copy them: framed by a client, packed, cut off, or not profiles at all.

use std::io::Write;

use cutoff_base::ErrorKind;
use cutoff_base::profile::{Operator, Profile, System};
use cutoff_import::profiles;
use serde_json::{Value, json};

const POSTGRES: &str = "\
Hash Join  (cost=1.00..9.00 rows=5 width=4) (actual time=0.1..9.0 rows=450 loops=2)
  Hash Cond: (o.day = secret.day)
  InitPlan 1 (returns $0)
    ->  Seq Scan on settings  (cost=0.00..1.00 rows=1 width=4) (actual time=0.0..0.0 rows=1 loops=1)
  ->  Seq Scan on \"Open orders\" o  (cost=0.00..2.00 rows=9 width=4) (actual time=0.0..0.1 rows=30 loops=2)
        Filter: (owner = 'secret'::text)
  ->  Hash  (cost=1.00..1.00 rows=9 width=4) (actual time=0.1..0.1 rows=40 loops=1)
        ->  Index Scan using by_day on visits secret  (cost=0.00..1.00 rows=9 width=4) (actual time=0.0..0.1 rows=40 loops=1)
        ->  Seq Scan on spare  (cost=0.00..1.00 rows=9 width=4) (never executed)
Execution Time: 9.1 ms";

const SUMMARY: &str = "\
Operator              #Hosts  #Inst  Avg Time  Max Time   #Rows  Est. #Rows  Peak Mem  Est. Peak Mem  Detail
-------------------------------------------------------------------------------------------------------------
F02:ROOT                   1      1  10.000us  10.000us                        4.00 MB        4.00 MB
04:EXCHANGE                1      1   1.000ms   1.000ms   2.50M      1.00K  16.00 KB       16.00 KB  UNPARTITIONED
F00:EXCHANGE SENDER        3      3   2.000ms   3.000ms                        1.00 KB              0
02:HASH JOIN               3      3   1s200ms   2s100ms   2.50M      1.00K   2.00 MB        2.00 MB  INNER JOIN, BROADCAST
|--03:EXCHANGE             3      3  20.000us  30.000us     500        500  16.00 KB       16.00 KB  BROADCAST
|  F01:EXCHANGE SENDER     1      1  40.000us  40.000us                        1.00 KB              0
|  01:SCAN HDFS            1      1   5.000ms   5.000ms     500        500   1.00 MB       16.00 MB  shop.visits v
00:SCAN HDFS               3      3   7.000ms   9.000ms  12.25K      1.00K   1.00 MB       16.00 MB  shop.orders o";

fn outline(operator: &Operator) -> String {
    let name = operator.table.as_ref().unwrap_or(&operator.kind);
    match Vec::from_iter(operator.children.iter().map(outline)).join(", ").as_str() {
        "" => format!("{name} {}", operator.rows),
        inputs => format!("{name} {} ({inputs})", operator.rows),
    }
}

fn read(text: &str) -> Profile {
    profiles::read("plan", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    Vec::from_iter(text.lines().map(change)).join("\n")
}

#[test]
fn postgres_rows_count_every_loop_and_a_subquery_goes_after_the_inputs() {
    assert_eq!(
        outline(&read(POSTGRES).plan),
        "Hash Join 900 (Open orders 60, Hash 40 (visits 40, spare 0), settings 1)"
    );
}

#[test]
fn a_plan_of_postgres_reads_the_same_however_it_was_copied() {
    let indented = each_line(POSTGRES, |line| format!(" {line}"));
    for copied in [
        format!("shop=# EXPLAIN ANALYZE SELECT 1;\n   QUERY PLAN\n--------------\n{indented}\n(10 rows)\n\nshop=#"),
        format!(
            "+----+\n| QUERY PLAN |\n+----+\n{}\n+----+\n(10 rows)",
            each_line(POSTGRES, |line| format!("| {line} |"))
        ),
        format!("\"QUERY PLAN\"\n{}", each_line(POSTGRES, |line| format!("\"{}\"", line.replace('"', "\"\"")))),
        format!("\u{feff}{}\r\n", POSTGRES.replace('\n', "\r\n")),
        format!("```text\n{POSTGRES}\n```"),
        indented.clone(),
    ] {
        assert_eq!(read(&copied), read(POSTGRES), "{copied}");
    }
}

#[test]
fn json_that_psql_has_framed_reads_as_the_bare_json() {
    let plan =
        json!([{"Plan": {"Node Type": "Seq Scan", "Relation Name": "orders", "Actual Rows": 2.5, "Actual Loops": 4}}]);
    let framed = each_line(&serde_json::to_string_pretty(&plan).unwrap(), |line| format!(" {line:60}+"));
    let profile = read(&format!("  QUERY PLAN\n-------\n{}\n(1 row)", framed.trim_end_matches('+')));
    assert_eq!((profile.system, outline(&profile.plan).as_str()), (System::Postgres, "orders 10"));
}

#[test]
fn a_summary_of_impalas_reads_the_same_alone_in_a_profile_and_in_the_shells_frame() {
    let profile = read(SUMMARY);
    assert!(profile.rounded);
    assert_eq!(
        outline(&profile.plan),
        "EXCHANGE 2500000 (HASH JOIN 2500000 (shop.orders 12250, EXCHANGE 500 (shop.visits 500)))"
    );
    let rows = each_line(SUMMARY, |line| format!("| {line} |"));
    for copied in [
        format!(
            "Query (id=1:2):\n  User: secret\n    ExecSummary: \n{SUMMARY}\n    Errors: \n    Query Compilation: 3ms"
        ),
        format!("+------+\n{rows}\n+------+\n[secret:21050] default> "),
    ] {
        assert_eq!(read(&copied), profile, "{copied}");
    }
}

fn impala_node(name: &str, table: &str, rows: u64, children: &[Value]) -> Value {
    json!({
        "profile_name": name, "child_profiles": children,
        "info_strings": [{"key": "Table Name", "value": table}],
        "counters": [{"counter_name": "RowsReturned", "value": rows}],
    })
}

fn impala_json() -> String {
    let part = |name: &str, children: &[Value]| json!({"profile_name": name, "child_profiles": children});
    let joining = |rows: u64| {
        let inputs = [
            impala_node("EXCHANGE_NODE (id=3)", "", 7, &[]),
            impala_node("HDFS_SCAN_NODE (id=0)", "shop.orders", rows, &[]),
        ];
        part("Instance 1:2 (host=secret:27000)", &[impala_node("HASH_JOIN_NODE (id=2)", "", rows * 7, &inputs)])
    };
    let sending =
        [part("KrpcDataStreamSender (dst_id=3)", &[]), impala_node("HDFS_SCAN_NODE (id=1)", "shop.visits", 7, &[])];
    let fragments = [
        part("Averaged Fragment F00", &[joining(15)]),
        part("Fragment F00", &[joining(10), joining(20)]),
        part("Fragment F01", &[part("Instance 1:3 (host=secret:27000)", &sending)]),
    ];
    json!({"contents": part("Query (id=1:2)", &[part("Execution Profile 1:2", &fragments)])}).to_string()
}

#[test]
fn impalas_json_sums_instances_and_leaves_out_the_average() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(impala_json().as_bytes()).unwrap();
    let profile = profiles::read_file("plan.json.gz", &packed.finish().unwrap()).unwrap();
    assert_eq!(outline(&profile.plan), "HASH_JOIN_NODE 210 (shop.orders 30, EXCHANGE_NODE 14 (shop.visits 7))");
    assert!(!profile.rounded);
}

#[test]
fn no_user_or_host_is_kept_and_a_fingerprint_has_no_condition() {
    assert!(!json!(read(&impala_json())).to_string().contains("secret"));
    let plan = read(POSTGRES).plan;
    assert_eq!(plan.conditions, ["Hash Cond: (o.day = secret.day)"]);
    assert!(!json!(plan.skeleton()).to_string().contains("secret"));
}

#[test]
fn what_has_no_actual_rows_is_told_how_to_get_them() {
    for (text, advice) in [
        ("Seq Scan on orders  (cost=0.00..2.00 rows=9 width=4)", "EXPLAIN ANALYZE"),
        (
            "Limit  (cost=0.00..1.00 rows=2 width=4)\n  ->  Seq Scan on a  (cost=0.00..2.00 rows=9 width=4)",
            "EXPLAIN ANALYZE",
        ),
        (r#"[{"Plan": {"Node Type": "Seq Scan"}}]"#, "EXPLAIN ANALYZE"),
        ("PLAN-ROOT SINK\n|\n00:SCAN HDFS [shop.orders]", "PROFILE or SUMMARY"),
        (r#"{"resultTable": {}, "numDocsScanned": 3}"#, "useMultistageEngine"),
        (r#"[{"name": "SEQ_SCAN", "children": [], "extra_info": {}}]"#, "EXPLAIN ANALYZE"),
        ("a,b\n1,2", "From Impala"),
        (&format!("{POSTGRES}\n{POSTGRES}"), "more than one plan"),
        (&format!("QUERY PLAN\n---\n{POSTGRES}\n(10 rows)\n").repeat(2), "more than one plan"),
        (POSTGRES.lines().next().unwrap(), "cut off"),
        (&Vec::from_iter(POSTGRES.lines().take(7)).join("\n"), "cut off"),
        (&each_line(POSTGRES, |line| line.trim().into()), "indentation"),
        (&POSTGRES.replace("rows=30 loops=2", "rows=many loops=2"), "Line 5"),
        (&Vec::from_iter(SUMMARY.lines().take(9)).join("\n"), "cut off"),
        ("- Plan: \n    Node Type: \"Seq Scan\"", "YAML"),
        ("<explain><Query><Plan><Node-Type>Seq Scan</Node-Type>", "XML"),
        (r#"{"OFFLINE": {"tableName": "t", "segmentsConfig": {}}}"#, "config of a Pinot table"),
        (r#"{"query_block": {"select_id": 1}}"#, "MySQL"),
        ("-> Table scan on t  (cost=0.35 rows=1)", "MySQL's has no actual rows"),
        (r#"{"exceptions": [{"errorCode": 150}]}"#, "failed"),
    ] {
        let message = profiles::read("plan", text).unwrap_err().message;
        assert!(message.starts_with("plan: ") && message.contains(advice), "{message}");
    }
}

#[test]
fn a_profile_past_a_limit_is_refused() {
    let line = |indent: usize| format!("{:indent$}->  Append (actual rows=1 loops=1)\n", "");
    let deep = |depth: usize| String::from_iter((1..=depth).map(line));
    let wide = |operators: usize| line(1) + &line(2).repeat(operators - 1);
    for within in [deep(200), wide(2_000)] {
        read(&within);
    }
    for past in [deep(201), wide(2_001), "Append (actual rows=1e9 loops=1e9)".into(), " ".repeat((64 << 20) + 1)] {
        assert_eq!(profiles::read("plan", &past).unwrap_err().kind, ErrorKind::Limit);
    }
}

#[test]
fn a_plan_reads_the_same_at_any_width_of_a_terminal() {
    for width in 40..110 {
        for is_trimmed in [false, true] {
            let wrapped = each_line(POSTGRES, |line| {
                let pieces = line.as_bytes().chunks(width).map(|piece| std::str::from_utf8(piece).unwrap());
                Vec::from_iter(pieces.map(|piece| if is_trimmed { piece.trim_end() } else { piece })).join("\n")
            });
            assert_eq!(read(&wrapped).plan.skeleton(), read(POSTGRES).plan.skeleton(), "{wrapped}");
        }
    }
}

/// `psql.txt` has what psql 15 printed for one stored plan, as text and as JSON, under each of many settings.
#[test]
fn every_frame_of_psqls_gives_the_same_plan() {
    let copies = Vec::from_iter(include_str!("plans/psql.txt").split("\n#### ").skip(1));
    assert!(copies.len() > 20);
    for copy in copies {
        let (settings, text) = copy.split_once('\n').unwrap();
        let profile = profiles::read("plan", text).unwrap_or_else(|error| panic!("{settings}: {error}"));
        assert_eq!(outline(&profile.plan), "Hash Join 1000 (shops 100, Hash 100 (shops 100))", "{settings}");
        assert_eq!(profile.notes, [""; 0], "{settings}");
    }
}

#[test]
fn a_stray_line_is_named() {
    let profile = read(&POSTGRES.replace("  ->  Hash  (", "Sent from my phone\n  ->  Hash  ("));
    assert_eq!((profile.plan, &profile.notes[0][..7]), (read(POSTGRES).plan, "Line 7 "));
}

const MYSQL: &str = "\
-> Inner hash join (secret.day = d.day)  (cost=9 rows=5) (actual time=0.1..9 rows=1.2e+6 loops=1)
    -> Filter: (secret.owner = 'secret on secret')  (cost=2 rows=9) (actual time=0..0.1 rows=30 loops=1)
        -> Index range scan on orders using by_day over (3 < secret)  (cost=2 rows=9) (actual time=0..0.1 rows=60 loops=1)
    -> Hash
        -> Table scan on secret  (cost=1 rows=9) (actual time=0..0.1 rows=4 loops=1)
            -> Materialize CTE secret if needed  (cost=1 rows=9) (actual time=0..0.1 rows=4 loops=1)
                -> Single-row index lookup on days using PRIMARY (id='secret')  (cost=1 rows=1) (actual time=0..0.1 rows=2 loops=2)";

#[test]
fn mysqls_plan_has_names_only_in_its_conditions_however_it_was_copied() {
    for copied in [
        MYSQL.to_owned(),
        format!(
            "mysql> EXPLAIN ANALYZE\n    -> SELECT 1;\n+---+\n| EXPLAIN |\n+---+\n| {MYSQL}\n |\n+---+\n1 row in set (0.1 sec)"
        ),
        format!("****** 1. row ******\nEXPLAIN: {MYSQL}\n\n1 row in set"),
        format!("EXPLAIN\n{}\\n", MYSQL.replace('\n', "\\n")),
    ] {
        let profile = read(&copied);
        let plan =
            "Inner hash join 1200000 (Filter 30 (orders 60), Hash 4 (Temporary table 4 (Materialize 4 (days 4))))";
        assert_eq!((profile.system, outline(&profile.plan).as_str()), (System::Mysql, plan), "{copied}");
        assert!(!json!(profile.plan.skeleton()).to_string().contains("secret"));
    }
}

#[test]
fn a_query_of_impalas_that_did_not_finish_is_incomplete() {
    let is_incomplete = |ending| read(&format!("Query (id=1:2):\n  {ending}\n  ExecSummary: \n{SUMMARY}")).incomplete;
    let endings = ["Query State: FINISHED\nQuery Status: OK", "Query State: RUNNING", "Query Status: Cancelled"];
    assert_eq!(endings.map(is_incomplete), [false, true, true]);
}

fn own_ms(profile: &Profile, kind: &str) -> Vec<f64> {
    profile.operators().iter().filter(|operator| operator.kind == kind).filter_map(|operator| operator.ms).collect()
}

#[test]
fn loops_workers_and_shared_plans_count_their_time_once() {
    let shared = read(include_str!("plans/postgres-cte.txt"));
    // The first scan took 100 ms, of which its CTE took 62.924 and its InitPlan 36.763.
    assert_eq!((shared.operators_ms() * 1e3).round(), 101_829.0);
    assert_eq!(own_ms(&shared, "CTE Scan"), [0.313, 0.111]);
    assert_eq!(own_ms(&shared, "Parallel Seq Scan"), [11.606, 17.246]);
    let looped = read(include_str!("plans/postgres-subplan.txt"));
    assert_eq!((looped.operators_ms() * 1e3).round(), 102_512.0);
    assert_eq!(own_ms(&looped, "Bitmap Index Scan"), [14.56]);
}

#[test]
fn a_hash_join_in_batches_has_what_its_buffers_wrote() {
    let text = include_str!("plans/postgres-batches.txt");
    let blocks: u64 = text.split("written=").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
    let spilled = read(text).operators().iter().filter_map(|operator| operator.spilled_bytes).sum::<u64>();
    assert_eq!(spilled, blocks * 8192);
}

#[test]
fn a_condition_that_looks_like_a_size_is_only_a_condition() {
    let profile = read(&POSTGRES.replace("'secret'::text", "'Sort Method: x  Disk: 9kB'::text"));
    assert!(profile.findings().spilled.is_none());
}

#[test]
fn duckdbs_text_has_the_rows_of_its_json() {
    fn rows(operator: &Operator) -> String {
        format!("{}({})", operator.rows, Vec::from_iter(operator.children.iter().map(rows)).join(","))
    }
    for copy in include_str!("plans/duckdb.txt").split("\n#### ").skip(1) {
        let (heading, text) = copy.split_once('\n').unwrap();
        // A wide character takes two columns.
        for copied in [text.to_owned(), text.replace('\n', "\r\n"), text.replace("flights", "航班hts")] {
            assert_eq!(Some(rows(&read(&copied).plan).as_str()), heading.split(' ').nth(1), "{heading}");
        }
        let lines = Vec::from_iter(text.trim_end().lines());
        for kept in lines.len() / 2..lines.len() {
            assert!(profiles::read("plan", &lines[..kept].join("\n")).is_err(), "{heading}: {kept} lines");
        }
    }
}

#[test]
fn impalas_text_gives_estimates_times_conditions_and_counters() {
    let plan = "    Plan: \n02:HASH JOIN [INNER JOIN]\n|  hash predicates: o.day = v.day\n00:SCAN HDFS [shop.orders o]\n   predicates: o.paid";
    let nodes = "HASH_JOIN_NODE (id=2):\n - WriteIoBytes: 2.00 KB (2048)\nHDFS_SCAN_NODE (id=0):\n - RowsRead: 500.00K (500000)";
    let instances = format!("Averaged Fragment F00:\n{nodes}\nInstance 1:\n{nodes}\nInstance 2:\n{nodes}");
    let profile = read(&format!("Query (id=1:2):\n{plan}\n    ExecSummary: \n{SUMMARY}\n    Errors: \n{instances}"));
    let found = profile.findings();
    let join = found.misestimate.unwrap();
    assert_eq!((join.estimated_rows, join.ms, join.memory_bytes), (Some(1_000), Some(2_100.0), Some(2 << 20)));
    assert_eq!((join.spilled_bytes, &join.conditions[0][..]), (Some(4_096), "hash predicates: o.day = v.day"));
    assert_eq!(found.discarded.unwrap().discarded_rows, Some(1_000_000 - 12_250));
}

#[test]
fn a_single_stage_reply_is_read_if_it_was_trimmed() {
    let reply = json!({"resultTable": {"rows": [[1]]}, "numDocsScanned": 900, "groupsTrimmed": true});
    let profile = read(&reply.to_string());
    assert!(profile.overall.groups_trimmed);
    assert_eq!(outline(&profile.plan), "AGGREGATE OR SORT IN THE LEAF 1 (LEAF 900)");
}
