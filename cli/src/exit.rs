//! How a command ends.

use crate::interrupt;
use routh::__private::erased::Outcome;
use std::fmt::Display;
use std::io::{self, Write};

pub enum Trouble {
    /// The run could not go on, or no optimum was found.
    Run(String),
    /// Bad usage or input, or a file that cannot be written.
    Input(String),
    /// A signal has cut the work short, and this says what there is.
    Interrupted(String),
}

impl Trouble {
    pub fn into_message(self) -> String {
        let (Self::Run(message) | Self::Input(message) | Self::Interrupted(message)) = self;
        message
    }
}

/// Writes to the standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Trouble> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    printed(write(&mut out).and_then(|()| out.flush()))
}

/// A reader that has had enough, such as `head`, is no trouble.
pub fn printed(result: io::Result<()>) -> Result<(), Trouble> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Trouble::Input(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// Says something beside the results. With no standard error, the status is all that is left to speak.
pub fn note(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Why a run failed, with the limits spelled as options.
pub fn complaint(outcome: &Outcome) -> Option<String> {
    const SPELLINGS: [(&str, &str); 3] = [
        ("`max_steps`", "`--max-steps`"),
        ("`max_events`", "`--max-events`"),
        ("`without_path` keeps no steps, and ", ""),
    ];
    outcome.complaint().map(|text| SPELLINGS.iter().fold(text, |text, (rust, option)| text.replace(rust, option)))
}

/// Tells of all that was lost, which outweighs a failure.
pub fn conclude(outputs: [Result<(), Trouble>; 2], ending: Option<Trouble>) -> Result<(), Trouble> {
    let lost: Vec<String> = outputs.into_iter().filter_map(Result::err).map(Trouble::into_message).collect();
    if lost.is_empty() {
        return ending.map_or(Ok(()), Err);
    }
    Err(Trouble::Input(lost.into_iter().chain(ending.map(Trouble::into_message)).collect::<Vec<_>>().join("; and ")))
}

pub fn finish(result: Result<(), Trouble>) -> ! {
    let status = match &result {
        Ok(()) => 0,
        Err(Trouble::Run(_) | Trouble::Interrupted(_)) => 1,
        Err(Trouble::Input(_)) => 2,
    };
    match result {
        Err(Trouble::Interrupted(message)) => note(message),
        Err(trouble) => note(format_args!("error: {}", trouble.into_message())),
        Ok(()) if interrupt::is_asked() => note("Interrupted, but only once the work was done."),
        Ok(()) => {}
    }
    interrupt::pass_on();
    std::process::exit(status)
}
