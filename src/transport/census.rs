//! How much a reply may hold. Its size alone does not bound the memory that decoding takes, since
//! the three bytes of `{},` become a struct of hundreds.

use super::fault::Fault;

const MOST_OBJECTS: usize = 1_000_000;
const MOST_VALUES: usize = 4_000_000;
const MOST_ROWS: usize = 1_000_000;

/// Counts what is held at once. Braces and commas inside strings count too, which errs on the safe side.
#[derive(Default)]
pub struct Census {
    objects: usize,
    values: usize,
    rows: usize,
}

impl Census {
    pub fn hold(&mut self, json: &[u8]) -> Result<(), Fault> {
        self.objects += memchr::memchr_iter(b'{', json).count();
        self.values += memchr::memchr_iter(b',', json).count();
        within(self.objects, MOST_OBJECTS, "objects")?;
        within(self.values, MOST_VALUES, "values")
    }

    /// For a list that is decoded as it arrives, where only an unfinished row is held.
    pub fn pass(&mut self, json: &[u8], finished_rows: usize) -> Result<(), Fault> {
        if finished_rows == 0 {
            return self.hold(json);
        }
        *self = Self { rows: self.rows + finished_rows, ..Self::default() };
        within(self.rows, MOST_ROWS, "rows")
    }
}

fn within(count: usize, most: usize, what: &'static str) -> Result<(), Fault> {
    if count > most { Err(Fault::TooMany(most, what)) } else { Ok(()) }
}
