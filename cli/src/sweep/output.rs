//! Where a sweep's rows go.

use crate::exit::{Trouble, note};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct Output {
    /// `None` is the standard output.
    file: Option<File>,
    /// As the user spelled it.
    path: PathBuf,
    /// Where the last whole line ends, unless this is a stream.
    length: Option<u64>,
}

impl Output {
    /// Changes nothing that is in the file.
    pub fn open(path: Option<&Path>) -> Result<Self, Trouble> {
        let Some(path) = path else { return Ok(Self { file: None, path: "the standard output".into(), length: None }) };
        let mut output = Self { file: None, path: path.into(), length: None };
        output.claim().map_err(|error| output.trouble(error))?;
        Ok(output)
    }

    fn claim(&mut self) -> io::Result<()> {
        let file = File::options().append(true).create(true).open(&self.path)?;
        let facts = file.metadata()?;
        // Some clusters' file systems have no locks, which is no reason to stop.
        if facts.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::Error::other("another sweep is writing it; give each its own file"));
        }
        (self.file, self.length) = (Some(file), facts.is_file().then_some(facts.len()));
        Ok(())
    }

    /// Its path, if it is a file that can be read again.
    pub fn path(&self) -> Option<&Path> {
        self.length.map(|_| self.path.as_path())
    }

    /// An earlier file may have taken hours to make, so it is renamed, as by `mv --backup=numbered`.
    pub fn start_afresh(&mut self) -> Result<(), Trouble> {
        if self.length.is_some_and(|length| length > 0) {
            let backup = self.set_aside().map_err(|error| self.trouble(error))?;
            note(format_args!("The earlier `{}` is kept as `{}`.", self.path.display(), backup.display()));
        }
        Ok(())
    }

    fn set_aside(&mut self) -> io::Result<PathBuf> {
        let target = if self.path.is_symlink() { fs::canonicalize(&self.path)? } else { self.path.clone() };
        let permissions = fs::metadata(&target)?.permissions();
        let mut names = (1u64..).map(|number| target.with_added_extension(format!("~{number}~")));
        let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(&target, &backup)?;
        self.claim()?;
        fs::set_permissions(&target, permissions).map(|()| backup)
    }

    /// Drops all after the first `length` bytes.
    pub fn cut(&mut self, length: u64) -> io::Result<()> {
        self.length = Some(length);
        self.file.as_ref().map_or(Ok(()), |file| file.set_len(length))
    }

    /// Whole lines go straight to the system, so they outlive the program. A full disk leaves no part of one.
    pub fn write(&mut self, lines: &[u8]) -> io::Result<()> {
        let written = match &mut self.file {
            Some(file) => file.write_all(lines),
            None => io::stdout().write_all(lines),
        };
        match (&written, self.length) {
            (Ok(()), Some(length)) => self.length = Some(length + lines.len() as u64),
            (Err(_), Some(length)) => _ = self.cut(length),
            _ => {}
        }
        written
    }

    /// A network's file system may report a failure only now. A reader that has had enough, such as `head`, is none.
    pub fn finish(&self, written: io::Result<()>) -> Result<(), Trouble> {
        let file = self.file.as_ref().filter(|_| self.length.is_some());
        match written.and_then(|()| file.map_or(Ok(()), File::sync_data)) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(self.trouble(error)),
            _ => Ok(()),
        }
    }

    pub fn trouble(&self, error: io::Error) -> Trouble {
        let quote = if self.path.extension().is_some() { "`" } else { "" };
        Trouble::Input(format!("cannot write {quote}{}{quote}: {error}", self.path.display()))
    }
}
