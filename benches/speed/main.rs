//! Times the real binary on seeded inputs, beside peers and baselines. `docs/reference/performance.md`
//! explains the table that it prints. It runs on Linux.

mod bench;
mod cases;
mod figure;
mod http;
mod inputs;
mod peers;
mod process;
mod server;
mod table;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use bench::{Bench, Scale};
use table::Table;

#[derive(Parser)]
#[command(name = "cargo bench --", bin_name = "cargo bench --")]
#[command(after_help = "UPSOLVE names another binary to time.")]
struct Args {
    /// Runs only the cases whose name holds one of these
    filters: Vec<String>,
    /// The larger of the two sizes that are compared
    #[arg(long, value_enum, default_value_t = Scale::Usual)]
    size: Scale,
    /// `cargo bench` passes this, and `cargo test --benches` does not
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode> {
    process::launch_if_asked()?;
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let args = Args::parse();
    let binary = env::var_os("UPSOLVE").unwrap_or(env!("CARGO_BIN_EXE_upsolve").into());
    let binary = PathBuf::from(binary).canonicalize()?;
    process::allow_many_files()?;

    let mut table = Table::default();
    for scale in args.size.with_the_one_below() {
        for group in cases::GROUPS {
            let bench = Bench::new(&binary, scale, &args)?;
            group(&bench);
            table.add(bench.into_results());
        }
    }
    print!("{table}");
    Ok(if table.is_sound() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
