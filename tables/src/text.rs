//! A file as text, up to a size.

use crate::mistake;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

/// The encoding is told from so many bytes.
const SAMPLE: u64 = 1 << 20;

pub const NOT_TEXT: &str = "this is not plain text; save it as text in UTF-8, and a table as CSV";

/// The size of the largest file of some kind.
#[derive(Clone, Copy)]
pub struct Limit {
    pub mebibytes: u64,
    /// The kind, and what to do with a larger one.
    pub advice: &'static str,
}

impl Limit {
    fn check(self, bytes: u64) -> io::Result<()> {
        let Self { mebibytes, advice } = self;
        if bytes > mebibytes << 20 {
            return Err(io::Error::other(format!("it is larger than {mebibytes} MiB, the limit for {advice}")));
        }
        Ok(())
    }

    /// A pipe tells no size beforehand, so reading fails once it is past the limit.
    pub fn on(self, bytes: impl Read) -> impl Read {
        Limited { bytes, count: 0, limit: self }
    }
}

struct Limited<R> {
    bytes: R,
    count: u64,
    limit: Limit,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.count += count as u64;
        self.limit.check(self.count).map(|()| count)
    }
}

fn unreadable(path: &Path, error: io::Error) -> String {
    format!("cannot read `{}`: {error}", path.display())
}

pub fn open(path: &Path, limit: Limit) -> Result<File, String> {
    let open = || {
        let file = File::open(path)?;
        let facts = file.metadata()?;
        if facts.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { limit.check(facts.len()).map(|()| file) }
    };
    open().map_err(|error| unreadable(path, error))
}

/// The bytes as UTF-8, and what they were in unless that is a form of Unicode.
pub fn decoded<R: Read>(mut bytes: R) -> io::Result<(impl Read + use<R>, Option<&'static str>)> {
    let (mut sample, mut detector) = (Vec::new(), EncodingDetector::new(Iso2022JpDetection::Deny));
    let is_all = (bytes.by_ref().take(SAMPLE).read_to_end(&mut sample)? as u64) < SAMPLE;
    let encoding = Encoding::for_bom(&sample).map(|found| found.0).unwrap_or_else(|| {
        detector.feed(&sample, is_all);
        // A table has too few words to tell a language by. A Western domain settles the close calls for Windows-1252.
        detector.guess(Some(b"fr"), Utf8Detection::Allow)
    });
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(Cursor::new(sample).chain(bytes));
    // Asked for under four bytes at the end of a file that was cut short, the decoder gives only part of a letter.
    Ok((BufReader::new(text), Some(encoding.name()).filter(|name| !name.starts_with("UTF"))))
}

/// All of a file, with `\n` as its line end.
pub fn read_text(path: &Path, limit: Limit) -> Result<String, String> {
    let (file, mut text) = (open(path, limit)?, String::new());
    decoded(file).and_then(|(all, _)| limit.on(all).read_to_string(&mut text)).map_err(|own| unreadable(path, own))?;
    if text.contains('\0') {
        return Err(mistake(path, 1, NOT_TEXT));
    }
    if text.trim().is_empty() {
        return Err(mistake(path, 1, "the file is empty"));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
