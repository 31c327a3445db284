//! The JSON in the body of a call, however the client has packed it.

use std::io::Read;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use flate2::read::MultiGzDecoder;

use crate::rejection::Rejection;

/// What the header `Content-Encoding` says.
#[derive(Clone, Copy)]
pub(crate) enum Packing {
    Plain,
    Gzip,
}

impl Packing {
    pub(crate) fn of(headers: &HeaderMap) -> Result<Self, Rejection> {
        let name = headers.get(header::CONTENT_ENCODING).map_or(&[][..], |it| it.as_bytes());
        match &name.to_ascii_lowercase()[..] {
            // Some clients give their character set here.
            b"" | b"identity" | b"utf-8" | b"utf8" => Ok(Self::Plain),
            b"gzip" | b"x-gzip" => Ok(Self::Gzip),
            _ => {
                let name = name.escape_ascii();
                let message = format!("Content-Encoding is {name}, but must be gzip or left out");
                Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
            }
        }
    }

    /// The text of a body, which may be `most` bytes long once it is unpacked.
    pub(crate) fn unpack(self, body: Bytes, most: usize) -> Result<Bytes, Rejection> {
        let text = match self {
            Self::Plain => body,
            Self::Gzip => gunzip(&body, most)?.into(),
        };
        // Some clients on Windows start UTF-8 with a byte-order mark.
        Ok(text.slice_ref(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text)))
    }
}

fn gunzip(body: &[u8], most: usize) -> Result<Vec<u8>, Rejection> {
    let mut text = Vec::new();
    (MultiGzDecoder::new(body).take((most as u64).saturating_add(1)).read_to_end(&mut text))
        .map_err(|error| Rejection::bad(format!("the body is not valid gzip: {error}")))?;
    if text.len() > most {
        let message = format!("the body, once unpacked, is over the limit of {most} bytes");
        return Err(Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(text)
}
