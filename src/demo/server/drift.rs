//! Changes one field of a reply, as another version of a service might.

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Drop,
    Rename,
    Null,
    Retype,
    /// A value of the same type that no service should send.
    Extreme,
    EchoKey,
}

enum Step {
    Field(String),
    Row(usize),
    EveryRow,
}

/// A number that is used up one choice at a time.
struct Dice(u64);

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        let sides = sides.max(1) as u64;
        let roll = self.0 % sides;
        self.0 /= sides;
        roll as usize
    }
}

/// Gives the path of the field, such as `.records[].title`, or `None` if the reply has no field.
pub fn change_field(reply: &mut Value, change: Change, seed: u64, key: &str) -> Option<String> {
    let mut dice = Dice(seed);
    let path = choose(reply, &mut dice)?;
    let variant = dice.below(3);
    apply(reply, &path, &|name, value| match change {
        Change::Drop => None,
        Change::Rename => Some((format!("{name}V2"), value)),
        Change::Null => Some((name, Value::Null)),
        Change::Retype => Some((name, retyped(value))),
        Change::Extreme => Some((name, extreme(value, variant))),
        Change::EchoKey => {
            Some((name, value.as_str().map(|text| json!(format!("{text} {key}"))).unwrap_or(value)))
        }
    });
    let told = path.iter().map(|step| match step {
        Step::Field(name) => format!(".{name}"),
        Step::Row(index) => format!("[{index}]"),
        Step::EveryRow => "[]".to_owned(),
    });
    Some(told.collect())
}

/// A walk from the top, so that the few fields around a list are not drowned out by its rows'.
fn choose(value: &Value, dice: &mut Dice) -> Option<Vec<Step>> {
    let (step, rest) = match value {
        Value::Array(rows) => {
            let index = dice.below(rows.len());
            let step = if dice.below(3) == 0 { Step::Row(index) } else { Step::EveryRow };
            (step, choose(rows.get(index)?, dice)?)
        }
        Value::Object(fields) => {
            // Of two, one that holds more is preferred.
            let mut pick = || fields.iter().nth(dice.below(fields.len()));
            let (first, second) = (pick()?, pick()?);
            let (name, inner) =
                if first.1.is_array() || first.1.is_object() { first } else { second };
            let deeper = if dice.below(4) == 0 { None } else { choose(inner, dice) };
            (Step::Field(name.clone()), deeper.unwrap_or_default())
        }
        _ => return None,
    };
    Some([step].into_iter().chain(rest).collect())
}

fn apply(
    value: &mut Value,
    path: &[Step],
    edit: &dyn Fn(String, Value) -> Option<(String, Value)>,
) {
    match (value, path) {
        (Value::Object(fields), [Step::Field(name)]) => {
            let field = fields.shift_remove_entry(name);
            fields.extend(field.and_then(|(name, value)| edit(name, value)));
        }
        (Value::Object(fields), [Step::Field(name), rest @ ..]) => {
            fields.get_mut(name).into_iter().for_each(|inner| apply(inner, rest, edit));
        }
        (Value::Array(rows), [Step::Row(index), rest @ ..]) => {
            rows.get_mut(*index).into_iter().for_each(|row| apply(row, rest, edit));
        }
        (Value::Array(rows), [Step::EveryRow, rest @ ..]) => {
            rows.iter_mut().for_each(|row| apply(row, rest, edit));
        }
        _ => {}
    }
}

fn retyped(value: Value) -> Value {
    match value {
        Value::Array(_) | Value::String(_) | Value::Null => json!({ "value": value }),
        Value::Object(_) | Value::Bool(_) | Value::Number(_) => json!([value]),
    }
}

fn extreme(value: Value, variant: usize) -> Value {
    let number = [i64::MAX, i64::MIN, -1].into_iter().nth(variant);
    match (value, variant) {
        (Value::Number(_), _) => json!(number),
        (Value::String(text), _) if text.parse::<f64>().is_ok() => {
            json!(number.map(|number| number.to_string()))
        }
        (Value::String(text), _) if text.parse::<jiff::Timestamp>().is_ok() => {
            json!(if variant == 0 { "0001-01-01T00:00:00Z" } else { "9999-12-30T21:59:59Z" })
        }
        (Value::String(_), 0) => json!(""),
        (Value::String(_), 1) => json!("\u{202e}\u{0}é\u{1f39e}/../"),
        (Value::String(_), _) => json!("é".repeat(5000)),
        (value, _) => value,
    }
}
