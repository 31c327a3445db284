//! Text as people save it. Every text format is read through here, so that a byte-order mark,
//! UTF-16, any line ending, tabs, blank lines and upper-case keywords mean the same in all.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::ImportError;
use crate::files::File;
use crate::limits::{MAX_LINE_BYTES, at_most};

/// A file's text, with lines that end in `\n`.
pub(crate) struct Text<'a> {
    pub(crate) path: &'a Path,
    pub(crate) content: Cow<'a, str>,
}

impl<'a> Text<'a> {
    pub(crate) fn of(file: &'a File<'_>) -> Result<Self, ImportError> {
        let text = Self::with_any_lines(file)?;
        if text.content.len() as u64 > MAX_LINE_BYTES {
            for line in text.lines() {
                let (name, length) = ("the line's length in bytes", line.text.len() as u64);
                at_most(MAX_LINE_BYTES, name, length).map_err(|error| line.error(error))?;
            }
        }
        Ok(text)
    }

    /// With no limit on the length of a line.
    pub(crate) fn with_any_lines(file: &'a File<'_>) -> Result<Self, ImportError> {
        let mut content = decode(&file.bytes);
        if content.contains('\0') {
            return Err(file.error("this is not a text file; if it is one, save it as UTF-8"));
        }
        // DOS tools end a file with this character.
        if content.ends_with('\x1a') {
            content = content.trim_end_matches('\x1a').to_owned().into();
        }
        if content.contains('\r') {
            content =
                content.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Ok(Self { path: &file.path, content })
    }

    /// The lines that are not blank, trimmed.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (1..)
            .zip(self.content.lines())
            .map(|(number, text)| Line { path: self.path, number, text: text.trim() })
            .filter(|line| !line.text.is_empty())
    }

    pub(crate) fn error(&self, cause: impl Display) -> ImportError {
        ImportError::invalid(self.path, cause)
    }
}

/// UTF-8, UTF-16 with a byte-order mark, or a legacy encoding, of which Western ones are favoured.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Lines of ASCII tell it nothing, and a mesh has millions.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    Encoding::decode(detector.guess(Some(b"fr"), Utf8Detection::Allow), bytes).0
}

/// One line, or what is left of it: taking a word removes it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    path: &'a Path,
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl<'a> Line<'a> {
    /// Takes the first word.
    pub(crate) fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        self.text = rest.trim_start();
        (!word.is_empty()).then_some(word)
    }

    /// Each word, as a line of its own.
    pub(crate) fn words(self) -> impl Iterator<Item = Self> {
        self.text.split_whitespace().map(move |text| Self { text, ..self })
    }

    /// The line up to the first `mark`.
    pub(crate) fn before(self, mark: char) -> Self {
        Self { text: self.text.split(mark).next().unwrap_or_default(), ..self }
    }

    /// Takes the first word, in lower case.
    pub(crate) fn keyword(&mut self) -> Cow<'a, str> {
        let word = self.word().unwrap_or_default();
        match word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => word.to_ascii_lowercase().into(),
            false => word.into(),
        }
    }

    /// Takes a whole number, which messages call `name`.
    pub(crate) fn integer<T: FromStr>(&mut self, name: &str) -> Result<T, ImportError> {
        let word = self.word().ok_or_else(|| self.missing(name))?;
        let digits = word.trim_end_matches('0').strip_suffix(['.', ',']);
        // Three zeros may be a group of thousands.
        let digits = digits.filter(|digits| word.len() != digits.len() + 4).unwrap_or(word);
        digits.parse().map_err(|_| match digits.parse::<i128>() {
            Ok(_) => self.error(format_args!("{name} is {word}, which is out of range")),
            Err(_) => self.wrong(name, word, "a whole number"),
        })
    }

    /// Takes a finite number, which messages call `name`.
    pub(crate) fn number(&mut self, name: &str) -> Result<f64, ImportError> {
        let word = self.word().ok_or_else(|| self.missing(name))?;
        let finite = parse_number(word).filter(|number| number.is_finite());
        finite.ok_or_else(|| self.wrong(name, word, "a finite number"))
    }

    /// Refuses anything that is left.
    pub(crate) fn end(mut self) -> Result<(), ImportError> {
        match self.word() {
            Some(word) => Err(self.error(format_args!("{} is one value too many", quoted(word)))),
            None => Ok(()),
        }
    }

    /// The line without a comment that starts with `#` after a space, or in the first column.
    pub(crate) fn without_comment(self) -> Self {
        let mut marks = self.text.match_indices('#').map(|(at, _)| &self.text[..at]);
        let kept = marks.find(|before| before.is_empty() || before.ends_with(char::is_whitespace));
        Self { text: kept.map_or(self.text, str::trim_end), ..self }
    }

    pub(crate) fn error(&self, cause: impl Display) -> ImportError {
        ImportError::invalid(self.path, cause).on_line(self.number)
    }

    pub(crate) fn wrong(&self, name: &str, word: &str, expected: &str) -> ImportError {
        self.error(format_args!("{name} is {}, but must be {expected}", quoted(word)))
    }

    fn missing(&self, name: &str) -> ImportError {
        self.error(format_args!("{name} is missing"))
    }
}

/// A number with a decimal point or a decimal comma. Programs write these formats, and none
/// groups thousands, so a lone comma is never that.
pub(crate) fn parse_number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replacen(',', ".", 1).parse().ok())
}

/// A word for a message: escaped, and cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}
