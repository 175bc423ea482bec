//! A text that is read in blocks gives what it gives whole.

use cutoff_base::file::FileRequest;
use cutoff_base::hash::mix;
use cutoff_base::{Error, json};
use cutoff_import::files::{Ended, Import};

use super::{Read, try_read};

const BLOCK_BYTES: usize = 5_000;
const PIECE_BYTES: usize = 700;
const ROWS: u64 = 1_200;
const SEEDS: u64 = 120;

/// Lines that are not plain rows, with `|` for the separator.
const ODD_LINES: [&str; 17] = [
    "",
    "||",
    "id|name|amount",
    "# a comment",
    "Total|x|5",
    "7|short",
    "7|\"two\nlines\"|1",
    "7|\"a|b\n8|c\"|1",
    "7|5\" disk|1",
    "7|\"Weird\" Al|1",
    "7|\"say \\\"hi\\\"\"|1",
    "7|\"never closed|1",
    "\u{feff}7|marked|1",
    "7|too|many|cells",
    "7|a\0b|1",
    "7|text|oops",
    "(3 rows)",
];

/// Also says whether the file had to be given again.
fn read_in_blocks(text: &str, settings: &str) -> (Result<Read, Error>, bool) {
    let mut was_misread = false;
    let mut read = || {
        let request =
            FileRequest { paths: vec!["t.csv".into()], read: json::parse(settings, "read")?, fingerprint: None };
        let mut import = Import::new(request, vec![text.len() as u64])?;
        import.block_bytes = BLOCK_BYTES;
        loop {
            import.begin_file("t.csv");
            text.as_bytes().chunks(PIECE_BYTES).try_for_each(|piece| import.push(piece, &|_| {}))?;
            match import.end_file(&|_| {})? {
                Ended::Misread if !was_misread => was_misread = true,
                _ => return import.finish().map(|(table, preview)| Read { table, preview }),
            }
        }
    };
    (read(), was_misread)
}

/// A table with at most one odd line, and perhaps a title or a footer.
fn text_of(seed: u64) -> String {
    let draw = |what: u64, below: u64| mix(mix(seed) ^ what) % below;
    let row = |id: u64| match draw(100 + id, 9) {
        0 if seed.is_multiple_of(2) => format!("{id}|\"é|\"\"{id}\"\"\"|1.5"),
        _ => format!("{id}|name {}|{}", id % 50, draw(5_000 + id, 1_000)),
    };
    let mut lines = Vec::from_iter((0..ROWS).map(row));
    if let Some(&odd) = ODD_LINES.get(draw(0, 19) as usize) {
        lines.insert(draw(1, ROWS) as usize, odd.into());
    }
    let top = ["", "\u{feff}", "# about\n", "A title\n\n"][draw(2, 4) as usize];
    let end = ["", "\n", "\n(1200 rows)\nTime: 3 ms\n", "\n(5 rows)\n\n"][draw(3, 4) as usize];
    let text = format!("{top}id|name|amount\n{}{end}", lines.join("\n"));
    text.replace('|', [",", ";", "\t"][draw(4, 3) as usize]).replace('\n', ["\n", "\r\n"][draw(5, 2) as usize])
}

#[test]
fn the_rows_notes_and_refusals_are_those_of_the_whole_text() {
    let outcome = |read: Result<Read, Error>| {
        read.map(|mut read| {
            read.preview.notes.sort();
            (read.rows(), json::print(&read.preview))
        })
    };
    let (mut misread, mut refused) = (0, 0);
    for seed in 0..SEEDS {
        let text = text_of(seed);
        let settings =
            [r#"{"quoting":"none"}"#, r#"{"quoting":"backslash"}"#].get(mix(seed) as usize % 8).unwrap_or(&"{}");
        let (read, was_misread) = read_in_blocks(&text, settings);
        (misread, refused) = (misread + u32::from(was_misread), refused + u32::from(read.is_err()));
        let (read, whole) = (outcome(read), outcome(try_read("t.csv", &text, settings)));
        let said = |outcome: &Result<(_, String), Error>| outcome.clone().map(|(_, preview)| preview);
        assert_eq!(said(&read), said(&whole), "seed {seed}");
        assert!(read == whole, "seed {seed}");
    }
    assert!((3..30).contains(&misread) && (10..60).contains(&refused), "{misread} misread, {refused} refused");
}

#[test]
fn a_plain_block_is_read_before_the_file_has_ended() {
    let text = format!("a,b\n{}1,2,3\n{}", "1,\"x\ny\"\n".repeat(2_000), "1,2\n".repeat(100_000));
    let request = FileRequest { paths: vec!["t.csv".into()], read: Default::default(), fingerprint: None };
    let mut import = Import::new(request, vec![text.len() as u64]).unwrap();
    import.block_bytes = BLOCK_BYTES;
    import.begin_file("t.csv");
    let mut first_pieces = text.as_bytes()[..30_000].chunks(PIECE_BYTES);
    let refusal = first_pieces.try_for_each(|piece| import.push(piece, &|_| {})).unwrap_err();
    assert!(refusal.message.starts_with("t.csv, line 4002: The row has 3 cells"), "{refusal}");
}
