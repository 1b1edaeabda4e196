//! `upsolve replay`: a contest in the terminal.

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve replay scoreboard.html")]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
