//! How a command ends.

use std::io::{self, Write};

pub enum Trouble {
    /// The run could not go on.
    Run(String),
    /// Bad usage or input, or a file that cannot be written.
    Input(String),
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
    let (status, message) = match result {
        Ok(()) => std::process::exit(0),
        Err(Trouble::Run(message)) => (1, message),
        Err(Trouble::Input(message)) => (2, message),
    };
    // With no standard error either, the status is all that is left to say it.
    _ = writeln!(io::stderr(), "error: {message}");
    std::process::exit(status)
}
