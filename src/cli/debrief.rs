//! `upsolve debrief`: one team's page.

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve debrief scoreboard.html --team Ants -o ants.html")]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
