//! What a front end hands to the pipeline.

use serde_json::{Map, Value};

use super::Consent;
use crate::spelling::Spelling;
use crate::tools::kit::progress;

#[derive(Clone)]
pub struct Call {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub consent: Consent,
    pub spelling: Spelling,
    pub progress: progress::Listener,
}

impl Call {
    /// With dotted names in its answer, and nobody to hear of its progress. `arguments` is an object.
    pub fn new(tool: impl Into<String>, arguments: impl Into<Value>, consent: Consent) -> Self {
        let arguments = match arguments.into() {
            Value::Object(arguments) => arguments,
            _ => Map::new(),
        };
        Self { tool: tool.into(), arguments, consent, spelling: Spelling::Dotted, progress: None }
    }

    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }
}
