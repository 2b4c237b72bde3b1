//! Where a file goes: checked before the work, and replaced only by a whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::iter;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A page.
    Html,
    /// Plots, as vectors.
    Svg,
    /// Plots, as pixels.
    Png,
    /// An animation.
    Gif,
    /// A table for a spreadsheet.
    Csv,
    /// All of a result, for a program.
    Json,
    /// A table for NumPy.
    Npy,
}

impl Format {
    /// Every one.
    pub const ALL: [Self; 7] = [Self::Html, Self::Svg, Self::Png, Self::Gif, Self::Csv, Self::Json, Self::Npy];

    /// Whether it is for the eye.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Html | Self::Svg | Self::Png | Self::Gif)
    }

    fn extension(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A file that could be written when it was checked.
pub struct Destination {
    /// As the user spelled it.
    pub path: PathBuf,
    /// That of its extension.
    pub format: Format,
}

impl Destination {
    /// Refuses now what would fail after the work. It changes nothing.
    pub fn check(path: &Path, formats: &[Format]) -> io::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let Some(&format) = formats.iter().find(|format| *format.extension() == extension) else {
            let mut names: Vec<String> = formats.iter().map(|format| format!("`.{}`", format.extension())).collect();
            let last = names.pop().unwrap_or_default();
            let others = if names.is_empty() { String::new() } else { names.join(", ") + " or " };
            let cause = format!("its extension picks the format, which must be {others}{last}");
            return Err(about(path, io::Error::new(ErrorKind::InvalidInput, cause)));
        };
        probe(path).map_err(|error| about(path, error))?;
        Ok(Self { path: path.into(), format })
    }

    /// Replaces the file.
    pub fn write(&self, write: impl FnOnce(Format, &mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        replace(&self.path, |out| write(self.format, out))
    }
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

fn probe(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    // Opening a pipe would wait for its reader, and closing it would end that one's input.
    Draft::beside(path).map(drop)
}

/// Gives `write` a new file, which takes the place of the earlier one once it is whole and on the disk. A pipe or a device
/// is written directly.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let written = Draft::beside(path).and_then(|draft| match draft {
        Some(draft) => fill(&draft.file)
            .and_then(|()| draft.file.sync_data())
            .and_then(|()| fs::rename(&draft.path, &draft.target)),
        None => fill(&File::create(path)?),
    });
    written.map_err(|error| about(path, error))
}

/// The paths of the drafts that exist.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end from another thread: removes the drafts, and says whether there were any. From then on,
/// whoever would begin or finish one waits for ever.
pub fn abandon_drafts() -> bool {
    let paths = ManuallyDrop::new(drafts());
    paths.iter().filter(|path| fs::remove_file(path).is_ok()).count() > 0
}

/// It is removed when it is dropped, unless it has been renamed.
struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// None is made for a pipe or a device. A link is followed, and the earlier file's permissions are kept.
    fn beside(path: &Path) -> io::Result<Option<Self>> {
        static DRAFTS: AtomicUsize = AtomicUsize::new(0);
        let old = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(None),
            // A rename would pass over a file that its owner has protected.
            Ok(old) => File::options().append(true).open(path).map(|_| Some(old))?,
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target =
            iter::successors(Some(path.to_owned()), |link| Some(link.parent()?.join(fs::read_link(link).ok()?)));
        let target = target.last().unwrap_or_default();
        loop {
            let name = format!(".routh-{}-{}.partial", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed));
            let path = target.with_file_name(name);
            let file = {
                let mut drafts = drafts();
                File::create_new(&path).inspect(|_| drafts.push(path.clone()))
            };
            match file {
                // A process with the same number, on another machine of a cluster or in another container.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => {
                    let draft = Self { file: file?, path, target };
                    old.map_or(Ok(()), |old| draft.file.set_permissions(old.permissions()))?;
                    return Ok(Some(draft));
                }
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        drafts().retain(|path| *path != self.path);
    }
}
