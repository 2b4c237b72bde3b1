//! How a command ends.

use routh::__private::erased::Outcome;
use std::fmt::Display;
use std::io::{self, Write};

pub enum Trouble {
    /// The run could not go on, or no optimum was found.
    Run(String),
    /// Bad usage or input, or a file that cannot be written.
    Input(String),
}

impl Trouble {
    pub fn into_message(self) -> String {
        let (Self::Run(message) | Self::Input(message)) = self;
        message
    }
}

/// Writes to the standard output. A reader that has had enough, such as `head`, is no trouble.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Trouble> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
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
    outcome
        .complaint()
        .map(|text| text.replace("`max_steps`", "`--max-steps`").replace("`max_events`", "`--max-events`"))
}

/// A file that was lost outweighs a failure.
pub fn conclude(lost: Option<String>, complaint: Option<String>) -> Result<(), Trouble> {
    match (lost, complaint) {
        (Some(lost), Some(complaint)) => Err(Trouble::Input(format!("{lost}; and {complaint}"))),
        (Some(lost), None) => Err(Trouble::Input(lost)),
        (None, complaint) => complaint.map_or(Ok(()), |complaint| Err(Trouble::Run(complaint))),
    }
}

pub fn finish(result: Result<(), Trouble>) -> ! {
    let Err(trouble) = result else { std::process::exit(0) };
    let (status, message) = (if let Trouble::Run(_) = trouble { 1 } else { 2 }, trouble.into_message());
    note(format_args!("error: {message}"));
    std::process::exit(status)
}
