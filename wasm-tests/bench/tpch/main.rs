//! Writes TPC-H's tables as CSV, and its queries with their parameters still open, into the folder that it is given.
//! The tables of each scale have a folder of their own within that.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tpchgen::csv::*;
use tpchgen::generators::*;
use tpchgen::q_and_a::queries::query;

const SCALES: [f64; 2] = [0.1, 0.5];

fn write_table(
    folder: &Path,
    name: &str,
    header: &str,
    mut rows: impl Iterator<Item = impl Display>,
) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(folder.join(format!("{name}.csv")))?);
    writeln!(file, "{header}")?;
    rows.try_for_each(|row| writeln!(file, "{row}"))?;
    file.flush()
}

fn write_tables(folder: &Path, scale: f64) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    macro_rules! table {
        ($name:literal, $generator:ident, $csv:ident) => {
            write_table(folder, $name, $csv::header(), $generator::new(scale, 1, 1).iter().map($csv::new))?
        };
    }
    table!("region", RegionGenerator, RegionCsv);
    table!("nation", NationGenerator, NationCsv);
    table!("supplier", SupplierGenerator, SupplierCsv);
    table!("part", PartGenerator, PartCsv);
    table!("partsupp", PartSuppGenerator, PartSuppCsv);
    table!("customer", CustomerGenerator, CustomerCsv);
    table!("orders", OrderGenerator, OrderCsv);
    table!("lineitem", LineItemGenerator, LineItemCsv);
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or(io::Error::other("Name the folder to write to."))?);
    SCALES.into_iter().try_for_each(|scale| write_tables(&folder.join(scale.to_string()), scale))?;
    (1..=22).try_for_each(|number| fs::write(folder.join(format!("{number}.sql")), query(number).unwrap_or_default()))
}
