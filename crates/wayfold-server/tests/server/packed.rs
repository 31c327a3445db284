//! Bodies that the client has compressed.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::stage::{Stage, across, assert_refused};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_gzip_body_is_held_to_the_limit_once_it_is_unpacked() {
    let stage = Stage::limited(|limits| limits.body = 1000);
    let post = |path: &str, packing: &str, body: &[u8]| {
        let mut client = stage.client().with_header("Content-Encoding", packing);
        client.write([client.head(path, body.len()).as_bytes(), body].concat()).unwrap();
        client.read().unwrap()
    };
    let padded = |length: usize| gzip(&format!("{:length$}", across().to_string()));
    assert_eq!(post("/v1/path", "gzip", &padded(1000)).json()["cost"], 20.0);
    assert_eq!(
        post("/v1/batch", "GZIP", &gzip(&format!("[{}]", across()))).json()[0]["cost"],
        20.0
    );
    assert_refused(&post("/v1/path", "gzip", &padded(1001)), 413, "once unpacked");
    assert_refused(&post("/v1/path", "gzip", b"{}"), 400, "not valid gzip");
    assert_refused(&post("/v1/path", "br", b"{}"), 415, "must be gzip");
}
