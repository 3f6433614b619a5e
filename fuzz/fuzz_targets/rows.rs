//! Input: two bytes that give the sizes of the chunks, then a body.

#![no_main]

use std::fmt::Debug;

use arrstack_fuzz::transport::fault::Fault;
use arrstack_fuzz::transport::row_stream::RowStream;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

/// Like a generated row: a few optional fields, and the rest passed over.
#[derive(Debug, PartialEq, serde::Deserialize)]
struct Film {
    id: Option<i64>,
    title: Option<String>,
    tags: Option<Vec<i64>>,
    file: Option<File>,
}

#[derive(Debug, PartialEq, serde::Deserialize)]
struct File {
    size: Option<f64>,
    new: Option<bool>,
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [first, second, body @ ..] = input else { return };
    let sizes = [first, second].map(|size| usize::from(*size) + 1);
    check::<Film>(body, sizes);
    check::<Value>(body, sizes);
});

fn check<T: DeserializeOwned + Debug + PartialEq>(body: &[u8], sizes: [usize; 2]) {
    let whole = stream::<T>(body, [usize::MAX; 2]).ok();
    assert_eq!(stream(body, sizes).ok(), whole, "it matters how the body is cut");
    assert_eq!(stream(body, [1, 1]).ok(), whole, "it matters how the body is cut");
    assert_eq!(whole, at_once(body), "serde_json reads it differently");
}

/// The rows, and how many were skipped.
fn stream<T: DeserializeOwned>(body: &[u8], sizes: [usize; 2]) -> Result<(Vec<T>, usize), Fault> {
    let (mut stream, mut rows, mut rest) = (RowStream::new(1 << 20), Vec::new(), body);
    let mut each = |row| rows.push(row);
    for size in sizes.into_iter().cycle() {
        let Some(chunk) = rest.split_off(..size.min(rest.len())).filter(|it| !it.is_empty()) else {
            break;
        };
        stream.feed(chunk, &mut each)?;
    }
    let skipped = stream.finish(&mut each)?;
    Ok((rows, skipped))
}

fn at_once<T: DeserializeOwned>(body: &[u8]) -> Option<(Vec<T>, usize)> {
    let repaired =
        |chunk: std::str::Utf8Chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    let text = String::from_iter(body.utf8_chunks().map(repaired));
    let raw: Vec<&RawValue> = serde_json::from_str(&text).ok()?;
    let rows = Vec::from_iter(raw.iter().filter_map(|row| serde_json::from_str(row.get()).ok()));
    let skipped = raw.len() - rows.len();
    Some((rows, skipped))
}
