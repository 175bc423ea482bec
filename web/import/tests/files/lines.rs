//! Which lines are the header and the rows, and which are passed over.

use crate::{assert_tables, read, read_with, try_read};

#[test]
fn a_tie_between_separators_goes_to_the_comma_unless_another_cuts_cleanly() {
    let ties = [
        ("1,5;2,5", ';'),
        ("Smith, John;7", ';'),
        ("Smith, John\ta|b", '\t'),
        ("7,Action|Drama", ','),
        ("a|b,x;y", ','),
        ("7,\tx", ','),
    ];
    for (line, separator) in ties {
        assert_eq!(super::read(&format!("{line}\n").repeat(4)).preview.found.separator, Some(separator), "{line}");
    }
}

#[test]
fn a_single_column_keeps_cells_that_hold_a_separator() {
    assert_tables(&[
        ("genres\nDrama\nAction|Drama\nHorror\nWar|Epic\n", "genres / Drama / Action|Drama / Horror / War|Epic"),
        ("genres\nAction|Drama\nWar|Epic\n", "genres / Action|Drama / War|Epic"),
        ("film genres\nAction|Drama\nWar|Epic\nDrama\n", "film genres / Action|Drama / War|Epic / Drama"),
        ("genres\nDrama\n\nA|B\nC|D\n", "genres / Drama / A|B / C|D"),
        ("tags\nred;blue\nx;y;z\na|b\n", "tags / red;blue / x;y;z / a|b"),
        ("full name\nSmith, John\nDoe, Jane\n", "full name / Smith, John / Doe, Jane"),
        ("name\n\"Smith, John\"\nDoe\n", "name / Smith, John / Doe"),
        ("note\nfine\na\tb\nc\td\n", "note / fine / a\tb / c\td"),
        ("price\n1,5\n2,25\n3\n", "price / 1.5 / 2.25 / 3"),
    ]);
}

#[test]
fn a_comma_far_down_a_single_column_is_text() {
    let file = read(&format!("word\n{}one, two\n", "plain\n".repeat(20_000)));
    assert_eq!(file.rows()[20_000], [Some("one, two".into())]);
}

#[test]
fn a_title_or_a_single_column_can_be_chosen() {
    let text = "People\nname;city\nAl;Oslo\n";
    read(text).assert_noted("read.separator");
    assert_eq!(read_with(text, r#"{"separator": ";"}"#).shown(), "name city / Al Oslo");
    assert_eq!(read_with(text, r#"{"headerLine": 2}"#).shown(), "name city / Al Oslo");

    let text = "film genres\nA|B\nC|D\n";
    read(text).assert_noted("read.headerLine");
    assert_eq!(read_with(text, r#"{"headerLine": 1}"#).shown(), "film genres / A|B / C|D");
}

#[test]
fn titles_are_passed_over() {
    assert_tables(&[
        ("Sales\nid;n\n1;2\n", "id n / 1 2"),
        ("People\nname,city\nAl,Oslo\n", "name city / Al Oslo"),
        ("Our people\nname;city\nAl;Oslo\n", "name city / Al Oslo"),
        ("People\n\nname|city\nAl|Oslo\n", "name city / Al Oslo"),
        ("People;\nname;city\nAl;Oslo\n", "name city / Al Oslo"),
        ("sep=;\nid;n\n1;2\n", "id n / 1 2"),
        ("Exported,2024-01-31\nid,name,n\n1,Al,2\n", "id name n / 1 Al 2"),
        ("Births\ncountry,2019,2021\nPeru,15,25\n", "country 2019 2021 / Peru 15 25"),
    ]);
}

#[test]
fn rows_are_not_taken_for_titles() {
    assert_tables(&[
        ("h\tm\nash\tNA\tNA\nelm\t1\t2\n", "column_1 h m / ash ∅ ∅ / elm 1 2"),
        ("id,my tags,note\n1,a|b\n2,c|d\n", "id my tags note / 1 a|b ∅ / 2 c|d ∅"),
    ]);
    let error = try_read("t.csv", "name,n\na,1\nb,2\nc,d,e\nf,3,4\ng,5,6\n", "{}").err().unwrap();
    assert!(error.message.contains("line 4: The row has 3 cells"), "{error}");
}

#[test]
fn a_comment_below_the_header_is_passed_over() {
    assert_tables(&[
        ("id,mm\n2,3\n# gauge replaced\n9,4\n", "id mm / 2 3 / 9 4"),
        ("id,mm\n2,3\n# new gauge, new site, new staff\n9,4\n", "id mm / 2 3 / 9 4"),
        ("id;mm\n#units\n2;3\n# a, b\n# c, d\n# e, f\n", "id mm / 2 3"),
        ("a,b\nx,y\n\n#c,d,e\n#f,g,h\n", "a b / x y"),
        ("n\n1\n# checked, twice\n2\n", "n / 1 / 2"),
    ]);
    read("id,mm\n2,3\n# gauge replaced\n").assert_noted("line 3: Passed over, as a comment");
}

#[test]
fn a_value_may_start_with_a_hash() {
    assert_tables(&[
        ("rank,name\n#1,Al\n#2,Bo\n", "rank name / #1 Al / #2 Bo"),
        ("rank,name,n\n#1,Al,5\n#2,Bo\n", "rank name n / #1 Al 5 / #2 Bo ∅"),
        ("colour\n#ff0000\nred\n#00ff00\n", "colour / #ff0000 / red / #00ff00"),
        ("#1,Al,5\n#2,Bo,6\nlast,Cy,7\n", "column_1 column_2 column_3 / #1 Al 5 / #2 Bo 6 / last Cy 7"),
        ("#ff0000,5\nred,6\n", "column_1 column_2 / #ff0000 5 / red 6"),
        ("#,name\n#1,Al\n#2,Bo\n(2 rows)\n", "# name / #1 Al / #2 Bo"),
        ("a,b\n\"# quoted\"\nx,y\n", "a b / # quoted ∅ / x y"),
        ("#id,name\n1,Al\n", "id name / 1 Al"),
        ("#made,today\n#by,me\nid,n\n1,2\n", "id n / 1 2"),
    ]);
    read("a,b\n# one, two\nx,y\n").assert_noted("may be a comment");
}

#[test]
fn a_clients_count_is_no_row() {
    let footers = [
        "(2 rows)",
        "(2 rows)\nTime: 0.412 ms",
        "\n(2 rows affected)",
        "\n(2 row(s) affected)\n\nCompletion time: 2024-01-31T10:00:00.123+01:00",
        "2 rows in set (0.00 sec)",
        "2 rows in set, 1 warning (0.01 sec)",
        "\n2 rows selected.\n\nElapsed: 00:00:00.01",
        "  2 record(s) selected.",
        "Time taken: 0.5 seconds, Fetched: 2 row(s)",
        "Fetched 2 row(s) in 0.11s",
        "[2 rows x 2 columns]",
    ];
    for footer in footers {
        let tables = [("id,name\n2,Al\n10,Bo", "id name / 2 Al / 10 Bo"), ("id\n2\n10", "id / 2 / 10")];
        for (text, table) in tables {
            assert_tables(&[(&format!("{text}\n{footer}\n"), table)]);
        }
    }
    read("id,n\n1,2\n(5 rows)\n").assert_noted("says 5 rows, but the table above it has 1 row");
}

#[test]
fn a_row_that_reads_like_a_count_is_kept() {
    assert_tables(&[
        ("log\n(1 row)\ndone\n", "log / (1 row) / done"),
        ("log\nbegun\n7 rows selected\n", "log / begun / 7 rows selected"),
        ("log,n\nbegun,1\n1 row selected,2\n", "log n / begun 1 / 1 row selected 2"),
    ]);
}

#[test]
fn a_printed_table_loses_its_frame() {
    assert_tables(&[
        ("id,name\n--,----\n2,Al\n\n(1 rows affected)\n", "id name / 2 Al"),
        ("id,n\n--,-\n2,3\n", "id n / 2 3"),
        ("n\n-\n2\n\n(1 rows affected)\n", "n / 2"),
        (" n \n---\n 2\n(1 row)\n", "n / 2"),
        (" id | name \n----+------\n  2 | Al\n(1 row)\n", "id name / 2 Al"),
        (" id | name \n----+------\n(0 rows)\n", "id name"),
        ("ID,N\n---,---\n1,2\n\nID,N\n---,---\n3,4\n\n2 rows selected.\n", "ID N / 1 2 / 3 4"),
        ("a,b\n1,2\n(1 row)\na,b\n3,4\n(1 row)\n", "a b / 1 2 / 3 4"),
        ("+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n+---+---+\n1 row in set (0.00 sec)\n", "column_1 a b / ∅ 1 2"),
        ("from,to\n-,-\nx,y\n", "from to / - - / x y"),
    ]);
}

#[test]
fn empty_quotes_are_a_row_of_nulls() {
    assert_tables(&[
        ("score\n\"\"\n4.5\n\n\"\"\n", "score / ∅ / 4.5 / ∅"),
        ("name\r\nAl\r\n\"\"\r\n", "name / Al / ∅"),
        ("a,b\n\"\",\"\"\n,\n1,2\n", "a b / ∅ ∅ / 1 2"),
    ]);
    assert_eq!(read_with("\"\"\n4\n", r#"{"headerLine": 0}"#).shown(), "column_1 / ∅ / 4");
}

#[test]
fn names_with_digits_are_a_header() {
    let texts = [
        "sku1,name\nA100,bolt\nB200,nut\n",
        "SKU1,name\nA100,bolt\nB200,nut\n",
        "col1,col2\nval1,val2\nfoo3,bar4\n",
        "code,A100\nX1,B200\nY2,C300\n",
        "country,2019,2021,2023\nPeru,1500,2500,1800\nChad,3100,1200,2900\n",
        "country,2023,2020\nPeru,1900,2100\nChad,3100,1200\n",
        "country,2019\nPeru,1500\nChad,3100\n",
        "0,1,2\n5,3,4\n6,7,9\n",
    ];
    for text in texts {
        assert_eq!(read(text).preview.found.header_line, Some(1), "{text}");
    }
}

#[test]
fn a_first_line_like_the_others_is_a_row() {
    let texts = [
        "A100,bolt\nB200,nut\n",
        "user9,Al\nuser10,Bo\n",
        "al@example.com,Al\nbo@example.com,Bo\n",
        "Al,1990\nBo,1985\n",
        "Al,1920,1990\nBo,1931,2004\n",
        "7,2000\n8,15\n",
        "2024-01-31,2000\n2024-02-01,15\n",
        "2000\n15\n",
    ];
    for text in texts {
        assert_eq!(read(text).preview.rows, 2, "{text}");
    }
}

#[test]
fn a_text_with_no_table_is_refused() {
    for (text, settings, words) in [
        ("", "{}", "empty"),
        ("\n,\n\"\"\n", "{}", "empty"),
        ("a,b\n1,2\n", r#"{"headerLine": 9}"#, "past the end"),
        ("a,b\n1,\"2\n", "{}", "line 2: A quote opens"),
    ] {
        let error = try_read("t.csv", text, settings).err().unwrap();
        assert!(error.message.contains(words), "{text:?}: {error}");
    }
}
