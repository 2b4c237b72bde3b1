//! How a command ends.

use std::io::{self, Write};

pub enum Trouble {
    /// The run could not go on.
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

pub fn finish(result: Result<(), Trouble>) -> ! {
    let Err(trouble) = result else { std::process::exit(0) };
    let (status, message) = (if let Trouble::Run(_) = trouble { 1 } else { 2 }, trouble.into_message());
    // With no standard error either, the status is all that is left to say it.
    _ = writeln!(io::stderr(), "error: {message}");
    std::process::exit(status)
}
