//! `upsolve completions`: a script that completes commands and options in a shell.

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(upsolve completions bash)\n  \
    upsolve completions fish > ~/.config/fish/completions/upsolve.fish")]
pub struct Args {
    /// The shell that is to read it
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args, mut program: clap::Command) -> Result<()> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    let name = program.get_name().to_owned();
    clap_complete::generate(args.shell, &mut program, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
