//! Takes the terminal over for a replay, and gives it back however the replay ends.
//!
//! Keys and signals come through one channel, so a paused replay does nothing at all.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, panic, process, thread};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use ratatui::crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use ratatui::crossterm::{cursor, execute};

use super::keys::{self, Request};
use super::painter::Painter;
use super::player::Player;
use super::screen;

const SHORTEST_FRAME: Duration = Duration::from_millis(80);

enum Input {
    Event(io::Result<Event>),
    /// The number of a signal that ends the program.
    #[cfg_attr(not(unix), allow(dead_code))]
    Signal(i32),
    /// SIGTSTP, which in raw mode comes only from another program.
    #[cfg_attr(not(unix), allow(dead_code))]
    Suspend,
}

pub fn is_available() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn play(player: &mut Player<'_>) -> Result<()> {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // First, or the report would vanish with the screen.
        give_back();
        report_panic(panic);
    }));
    let (sender, inputs) = mpsc::channel();
    #[cfg(unix)]
    unix::forward_signals(sender.clone())?;
    let signal = watch(player, sender, &inputs).context("the terminal cannot be used")?;
    if let Some(number) = signal {
        // As a shell reports a program that the signal killed.
        process::exit(128 + number);
    }
    Ok(())
}

/// Returns the signal that ended the replay, if the user did not.
fn watch(
    player: &mut Player<'_>,
    sender: Sender<Input>,
    inputs: &Receiver<Input>,
) -> io::Result<Option<i32>> {
    let mut screen = Screen::take()?;
    thread::spawn(move || while sender.send(Input::Event(event::read())).is_ok() {});
    let mut last_frame = Instant::now();
    loop {
        screen.show(player)?;
        let first = match player.clock.next_tick() {
            Some(tick) => {
                let wait = tick.max(SHORTEST_FRAME).saturating_sub(last_frame.elapsed());
                inputs.recv_timeout(wait).ok()
            }
            None => inputs.recv().ok(),
        };
        let now = Instant::now();
        player.clock.advance(now - last_frame);
        last_frame = now;

        // Keys that came faster than frames share one.
        for input in first.into_iter().chain(inputs.try_iter()) {
            #[cfg(unix)]
            let is_key = matches!(input, Input::Event(_));
            let request = match input {
                Input::Signal(number) => return Ok(Some(number)),
                Input::Suspend => Some(Request::Suspend),
                Input::Event(event) => match event? {
                    Event::Key(key) if key.kind != KeyEventKind::Release => {
                        keys::press(player, key)
                    }
                    Event::Resize(..) => Some(Request::Repaint),
                    _ => None,
                },
            };
            match request {
                None => {}
                Some(Request::Quit) => return Ok(None),
                Some(Request::Repaint) => screen.0.forget(),
                #[cfg(not(unix))]
                Some(Request::Suspend) => {}
                #[cfg(unix)]
                Some(Request::Suspend) => {
                    drop(screen);
                    if let Some(number) = unix::suspend(inputs, is_key) {
                        return Ok(Some(number));
                    }
                    screen = Screen::take()?;
                    last_frame = Instant::now();
                }
            }
        }
    }
}

/// Holds the terminal until it is dropped.
struct Screen(Painter);

impl Screen {
    fn take() -> io::Result<Self> {
        let screen = Self(Painter::default());
        terminal::enable_raw_mode()?;
        // Without wrapping, a name that the terminal thinks wider cannot spill into the next row.
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap)?;
        Ok(screen)
    }

    fn show(&mut self, player: &mut Player<'_>) -> io::Result<()> {
        let is_coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // The backend flushes after every step, and a frame that arrives in pieces flickers.
        let mut frame = Vec::new();
        self.0.paint(&mut CrosstermBackend::new(&mut frame), |buffer| {
            screen::draw(buffer, player, is_coloured)
        })?;
        let mut out = io::stdout().lock();
        out.write_all(&frame)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        // A terminal that has hung up needs no restoring.
        let _ = execute!(io::stdout(), EnableLineWrap, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(unix)]
mod unix {
    use std::{mem, ptr};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    use signal_hook::iterator::Signals;

    use super::*;

    pub fn forward_signals(sender: Sender<Input>) -> io::Result<()> {
        let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP])?;
        let input = |number| if number == SIGTSTP { Input::Suspend } else { Input::Signal(number) };
        thread::spawn(move || signals.forever().try_for_each(|it| sender.send(input(it))));
        Ok(())
    }

    /// Ctrl-Z stops the whole job, as the terminal would have. Returns the signal that woke it
    /// only to end it.
    pub fn suspend(inputs: &Receiver<Input>, whole_job: bool) -> Option<i32> {
        const TIME_FOR_A_SIGNAL: Duration = Duration::from_millis(100);
        stop(whole_job);
        thread::sleep(TIME_FOR_A_SIGNAL);
        inputs.try_iter().find_map(|input| match input {
            Input::Signal(number) => Some(number),
            Input::Event(_) | Input::Suspend => None,
        })
    }

    /// Lets SIGTSTP take its default course. signal-hook imitates that with SIGSTOP, which would
    /// stop the process for good where no shell can resume it, as under `ssh -t`.
    fn stop(whole_job: bool) {
        // SAFETY: zeros are a valid `sigaction`, and the handler put back is the one that was there.
        unsafe {
            let mut forwarding = mem::zeroed();
            libc::sigaction(SIGTSTP, ptr::null(), &mut forwarding);
            libc::signal(SIGTSTP, libc::SIG_DFL);
            libc::kill(if whole_job { 0 } else { libc::getpid() }, SIGTSTP);
            libc::sigaction(SIGTSTP, &forwarding, ptr::null_mut());
        }
    }
}
