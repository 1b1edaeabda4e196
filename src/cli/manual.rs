//! `upsolve manual`: one man page, with a section for each command.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::output;

const CLOSING: &str = "\
.SH \"EXIT STATUS\"
.TP\n0\nDone, perhaps with notes on standard error.
.TP\n1\nBad input, or a failed check.
.TP\n2\nWrong usage.
.SH ENVIRONMENT
.TP\nUPSOLVE_TOKEN\nThe token that writes to the site need.
.TP\nUPSOLVE_PASSWORD\nThe password for a URL that names a user.
.TP\nUPSOLVE_TIMEOUT\nThe seconds of silence that end a download.
.TP\nUPSOLVE_CERTIFICATE\nA PEM file of certificates to trust besides the system's.
.TP\nhttp_proxy, https_proxy, all_proxy, no_proxy\nThe proxy for a URL, as in curl.
";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve manual | man -l -")]
pub struct Args {}

pub fn run(program: Command) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    // Until now, the commands lack their arguments.
    program.build();
    let (page, mut out) = (Man::new(program.clone()), output::stdout());
    page.render_title(&mut out)?;
    // An option must not be hyphenated.
    writeln!(out, ".nh\n.ad l")?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    page.render_options_section(&mut out)?;
    program.get_subcommands().try_for_each(|command| write_command(&mut out, command))?;
    out.write_all(CLOSING.as_bytes())?;
    Ok(out.flush()?)
}

/// What would be the sections of the command's own page become subsections.
fn write_command(out: &mut impl Write, command: &Command) -> io::Result<()> {
    let name = command.get_bin_name().unwrap_or_default().to_uppercase();
    Roff::new().control("SH", [&*name]).to_writer(out)?;

    let (page, mut sections) = (Man::new(command.clone()), Vec::new());
    page.render_description_section(&mut sections)?;
    page.render_synopsis_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    Roff::new().control("PP", []).text([roman(examples)]).to_writer(&mut sections)?;

    let sections = String::from_utf8_lossy(&sections).replace("\n.SH DESCRIPTION", "");
    let mut follows_text = false;
    for line in sections.replace("\n.SH ", "\n.SS ").lines() {
        // Otherwise the lines of a list or of the examples would run together.
        let is_text = !line.starts_with('.');
        writeln!(out, "{}{line}", if is_text && follows_text { ".br\n" } else { "" })?;
        follows_text = is_text;
    }
    command.get_subcommands().try_for_each(|command| write_command(out, command))
}
