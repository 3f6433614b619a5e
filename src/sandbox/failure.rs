//! Why a script did not finish, in words.

use super::protocol::Thrown;
use crate::config::ScriptLimits;
use crate::error::{Code, ToolError};
use crate::text;

fn failed(message: impl Into<String>, hint: impl Into<String>) -> ToolError {
    ToolError::new(Code::InvalidArguments, message, hint).about("code")
}

pub fn over_limit(excess: &str, advice: &str, setting: &str) -> ToolError {
    failed(
        format!("The script was stopped. {excess}."),
        format!("{advice}. The owner can raise limits.scripts.{setting}."),
    )
}

pub fn out_of_time(limits: &ScriptLimits) -> ToolError {
    let excess = format!("It ran out of time after {} s", limits.time.as_secs_f32());
    over_limit(&excess, "Look for an endless loop, or do less in one run", "seconds")
}

fn out_of_memory(limits: &ScriptLimits) -> ToolError {
    let excess = format!("It ran out of memory at {}", memory(limits));
    over_limit(&excess, "Keep less at a time", "megabytes")
}

fn memory(limits: &ScriptLimits) -> String {
    text::bytes(limits.memory_bytes as u64)
}

pub fn never_settles() -> ToolError {
    failed(
        "The script waits for a promise that never settles.",
        "Await only calls and what is built on them. There are no timers. Running out of memory can also look like this.",
    )
}

pub fn too_many_calls(limits: &ScriptLimits) -> ToolError {
    over_limit(
        &format!("It made more than {} calls", limits.calls),
        "Read a whole list at once, and edit in bulk",
        "calls",
    )
}

pub fn unreadable() -> ToolError {
    failed(
        "The script gave out something far too large, or nested too deeply.",
        "Return only the answer, as plain data.",
    )
}

pub fn crashed() -> ToolError {
    failed("The script's process ended before the script did.", "Use less memory, or try again.")
}

/// `refusal` is the error of the call that it left uncaught, if it did.
pub fn thrown(
    Thrown { said, line, .. }: &Thrown,
    refusal: Option<ToolError>,
    limits: &ScriptLimits,
) -> ToolError {
    let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
    if let Some(refusal) = refusal {
        return ToolError {
            message: format!("A call{place} failed. {}", refusal.message),
            ..refusal
        };
    }
    match said.as_str() {
        "InternalError: out of memory" => out_of_memory(limits),
        // With no room even for an error the engine throws null too, and nothing tells the two apart.
        "null" => failed(
            format!("The script threw null, or ran out of memory at {}.", memory(limits)),
            "Throw an Error, or keep less at a time. The owner can raise limits.scripts.megabytes.",
        ),
        "RangeError: Maximum call stack size exceeded" => over_limit(
            &format!("Its stack overflowed{place}"),
            "Look for endless recursion",
            "stack_kilobytes",
        ),
        _ => failed(
            format!("The script failed{place}. {said}"),
            "Correct the code. Inside a script, callTool(\"help\") lists the globals.",
        ),
    }
}
