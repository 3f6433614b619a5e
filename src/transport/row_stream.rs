//! Decodes a JSON array row by row as its bytes arrive, holding little more than one chunk.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Deserializer;

use super::fault::Fault;

pub struct RowStream {
    buffer: Vec<u8>,
    expecting: Expecting,
    /// An unfinished row is read again only at twice the size, which keeps a huge one linear.
    wait_for: usize,
    largest_row: usize,
    skipped: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Expecting {
    Array,
    FirstRow,
    Row,
    Comma,
    Nothing,
}

impl RowStream {
    pub fn new(largest_row: usize) -> Self {
        Self {
            buffer: Vec::new(),
            expecting: Expecting::Array,
            wait_for: 0,
            largest_row,
            skipped: 0,
        }
    }

    pub fn feed<T: DeserializeOwned>(
        &mut self,
        chunk: &[u8],
        each: &mut impl FnMut(T),
    ) -> Result<(), Fault> {
        self.buffer.extend_from_slice(chunk);
        if self.buffer.len() >= self.wait_for {
            self.drain(each)?;
            self.wait_for = 2 * self.buffer.len();
            if self.buffer.len() > self.largest_row {
                return Err(Fault::TooLarge(self.largest_row));
            }
        }
        Ok(())
    }

    /// Returns how many rows were skipped.
    pub fn finish<T: DeserializeOwned>(mut self, each: &mut impl FnMut(T)) -> Result<usize, Fault> {
        self.drain(each)?;
        match self.expecting {
            Expecting::Nothing if self.buffer.is_empty() => Ok(self.skipped),
            Expecting::Nothing => Err(not_json()),
            Expecting::Array => Err(Fault::Unreadable("it is empty".into())),
            _ => Err(Fault::CutOff),
        }
    }

    fn drain<T: DeserializeOwned>(&mut self, each: &mut impl FnMut(T)) -> Result<(), Fault> {
        use Expecting::{Array, Comma, FirstRow, Nothing, Row};
        // Checked once here, serde_json need not check each string.
        let text = match simdutf8::basic::from_utf8(&self.buffer) {
            Ok(text) => text,
            Err(_) => whole_characters(&mut self.buffer),
        };
        let mut rest = after_space(text);
        while let Some(byte) = rest.bytes().next() {
            let after_byte = rest.get(1..).unwrap_or_default();
            let (after, expecting) = match (self.expecting, byte) {
                (Array, b'[') => (after_byte, FirstRow),
                (Array, b'<') => return Err(Fault::WebPage),
                (Array, _) => return Err(Fault::Unreadable("it is not a list".into())),
                (FirstRow | Comma, b']') => (after_byte, Nothing),
                (Comma, b',') => (after_byte, Row),
                (Comma | Nothing, _) => return Err(not_json()),
                (FirstRow | Row, _) => {
                    let Some((row, after)) = next_row(rest)? else { break };
                    match row {
                        Some(row) => each(row),
                        None => self.skipped += 1,
                    }
                    (after, Comma)
                }
            };
            (rest, self.expecting) = (after_space(after), expecting);
        }
        let consumed = text.len() - rest.len();
        self.buffer.drain(..consumed);
        Ok(())
    }
}

/// A row, unless it was unreadable, and what follows it.
type Step<'a, T> = (Option<T>, &'a str);

/// `None` if the row has not arrived whole.
fn next_row<T: DeserializeOwned>(text: &str) -> Result<Option<Step<'_, T>>, Fault> {
    let step = match first_value::<T>(text) {
        Ok((row, after)) => (row, after),
        Err(error) if error.is_eof() => return Ok(None),
        Err(_) => match first_value::<IgnoredAny>(text) {
            Ok((_, after)) => (None, after),
            // When it passes over a number that ends early, serde_json does not call that EOF.
            Err(error) if error.is_eof() || ends_inside_number(text) => return Ok(None),
            Err(_) => return Err(not_json()),
        },
    };
    // A bare number may go on in the next chunk, and a whole list has more to come in any case.
    Ok(Some(step).filter(|(_, after)| !after.is_empty()))
}

fn first_value<T: DeserializeOwned>(text: &str) -> serde_json::Result<Step<'_, T>> {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next().transpose()?;
    Ok((value, text.get(values.byte_offset()..).unwrap_or_default()))
}

/// Unlike `trim_ascii_start`, it takes no form feed for a space, since JSON does not.
fn after_space(text: &str) -> &str {
    let start = text.bytes().position(|byte| !matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    start.and_then(|start| text.get(start..)).unwrap_or_default()
}

fn ends_inside_number(text: &str) -> bool {
    text.ends_with(['-', '+', '.', 'e', 'E'])
}

fn not_json() -> Fault {
    Fault::Unreadable("it is not JSON".into())
}

/// Leaves out a character whose last bytes are still to come. Bytes that are no UTF-8 become `?`.
fn whole_characters(bytes: &mut [u8]) -> &str {
    let (mut start, mut end) = (0, bytes.len());
    while let Some(Err(error)) = bytes.get(start..end).map(simdutf8::compat::from_utf8) {
        start += error.valid_up_to();
        match error.error_len().and_then(|length| bytes.get_mut(start..start + length)) {
            Some(invalid) => invalid.fill(b'?'),
            None => end = start,
        }
    }
    bytes.get(..end).and_then(|whole| simdutf8::basic::from_utf8(whole).ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Row {
        id: i64,
    }

    fn read(
        json: &[u8],
        mut chunk_size: impl FnMut() -> usize,
    ) -> Result<(Vec<i64>, usize), Fault> {
        let (mut stream, mut ids, mut rest) = (RowStream::new(1 << 20), Vec::new(), json);
        let mut each = |row: Row| ids.push(row.id);
        while !rest.is_empty() {
            let (chunk, after) = rest.split_at(chunk_size().min(rest.len()));
            stream.feed(chunk, &mut each)?;
            rest = after;
        }
        let skipped = stream.finish(&mut each)?;
        Ok((ids, skipped))
    }

    const LIST: &str = r#" [ {"id":1,"x":"]},\"é\ud83d\ude00","y":-1.5e+3}, {"id":"two","z":[-0.5]}, 345 ,null,
        {"x":{"id":9},"t":true,"id":3} ] "#;

    #[test]
    fn chunk_boundaries_change_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            assert_eq!(read(LIST.as_bytes(), || random.usize(1..40)).unwrap(), (vec![1, 3], 3));
        }
    }

    #[test]
    fn no_part_of_a_list_passes_for_a_whole_one() {
        let whole = LIST.trim_end().as_bytes();
        for end in 2..whole.len() {
            assert!(matches!(read(&whole[..end], || 7), Err(Fault::CutOff)), "cut at {end}");
        }
    }

    #[test]
    fn a_byte_that_is_no_utf8_costs_no_row() {
        assert_eq!(read(b"[{\"x\":\"caf\xe9\",\"id\":1}]", || 3).unwrap(), (vec![1], 0));
    }

    #[test]
    fn only_a_list_is_a_list() {
        assert_eq!(read(b"[]", || 1).unwrap(), (vec![], 0));
        assert!(matches!(read(b"[]\xe6", || 1), Err(Fault::Unreadable(_))));
        for json in ["", "{}", "null", "[]x", "[]\x0c", "[{\"id\":1},]", "[{\"id\":1} {\"id\":2}]"]
        {
            assert!(matches!(read(json.as_bytes(), || 64), Err(Fault::Unreadable(_))), "{json}");
        }
    }
}
