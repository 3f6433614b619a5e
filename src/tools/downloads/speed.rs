//! A client's overall speed limits.

use serde_json::json;

use super::Client;
use crate::tools::kit::prelude::*;

/// The unit in which both clients keep a limit.
pub const KIB: u64 = 1024;
/// qBittorrent reads a limit into 32 bits.
const HIGHEST: u64 = 2_000_000_000;

pub fn tools<C: Client>() -> Vec<Tool> {
    let (service, key) = (C::SERVICE, C::SERVICE.key());
    let undo = Undo::new("speed_limit", plan_undo::<C>, apply_undo::<C>);
    vec![
        Tool::reversible(service, "speed_limit", plan::<C>, apply::<C>, undo)
            .describe(format!(
                "Set or lift {service}'s overall speed limit. {key}.system_status shows the present \
                 one. To stop altogether use {key}.pause."
            ))
            .also("throttle cap bandwidth slow down faster unlimited internet downloads"),
    ]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Limits {
    /// 0 is no limit
    pub download_bytes_per_second: Option<u64>,
    /// 0 is no limit
    pub upload_bytes_per_second: Option<u64>,
}

impl Limits {
    fn each(self) -> [(&'static str, Option<u64>); 2] {
        [("download", self.download_bytes_per_second), ("upload", self.upload_bytes_per_second)]
    }

    /// Only the limits that `other` has.
    fn matching(self, other: Self) -> Self {
        Self {
            download_bytes_per_second: other
                .download_bytes_per_second
                .and(self.download_bytes_per_second),
            upload_bytes_per_second: other
                .upload_bytes_per_second
                .and(self.upload_bytes_per_second),
        }
    }

    fn checked(self) -> Result<Self> {
        let hint = "Give bytes per second, such as 5000000 for 5 MB/s, or 0 for no limit.";
        if self == Self::default() {
            return Err(ToolError::invalid("download_bytes_per_second", "is missing.", hint));
        }
        let [download, upload] = self.each().map(|(direction, limit)| match limit {
            None | Some(0 | KIB..=HIGHEST) => Ok(limit.map(|limit| limit / KIB * KIB)),
            Some(_) => {
                let problem = format!("must be 0, or from {KIB} to {HIGHEST}.");
                Err(ToolError::invalid(&format!("{direction}_bytes_per_second"), problem, hint))
            }
        });
        Ok(Self { download_bytes_per_second: download?, upload_bytes_per_second: upload? })
    }

    fn in_words(self) -> String {
        let phrases = self.each().into_iter().filter_map(|(direction, limit)| {
            Some(match limit? {
                0 => format!("{direction} unlimited"),
                limit => format!("{direction} {}/s", text::bytes(limit)),
            })
        });
        Vec::from_iter(phrases).join(" and ")
    }
}

#[derive(Serialize, JsonSchema)]
struct Limited {
    /// Rounded down to whole KiB.
    speed_limits: Limits,
    previous: Limits,
    /// The client now shows them.
    verified: bool,
}

fn planned(Reversal { before, after }: &Reversal<Limits>, are_alternative: bool) -> Plan {
    let which = if are_alternative { "alternative speed limits" } else { "speed limits" };
    let summary = format!("Change the {which} from {} to {}.", before.in_words(), after.in_words());
    Plan::write(summary, Target::new(&json!([which, before])))
}

async fn plan<C: Client>(
    instance: Arc<Instance>,
    given: C::Throttle,
) -> Result<Planned<Reversal<Limits>, Limited>> {
    let after = given.into().checked()?;
    let status = C::status(&instance).await?;
    let before = status.speed_limits.matching(after);
    if before == after {
        return Ok(Planned::AlreadyDone(Limited {
            speed_limits: after,
            previous: before,
            verified: true,
        }));
    }
    let change = Reversal { before, after };
    let plan = planned(&change, status.alternative_limits == Some(true));
    Ok(Planned::Change(plan.reversible(), change))
}

async fn apply<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    change: Reversal<Limits>,
) -> Result<(Limited, Option<Reversal<Limits>>)> {
    let verified = set::<C>(&instance, &writer, change.after).await?;
    Ok((Limited { speed_limits: change.after, previous: change.before, verified }, Some(change)))
}

async fn set<C: Client>(instance: &Instance, writer: &Writer, limits: Limits) -> Result<bool> {
    C::set_limits(writer, limits).await?;
    Ok(C::status(instance).await.is_ok_and(|now| now.speed_limits.matching(limits) == limits))
}

async fn plan_undo<C: Client>(
    instance: Arc<Instance>,
    Reversal { before, after }: Reversal<Limits>,
) -> Result<Planned<Limits, Undone>> {
    let status = C::status(&instance).await?;
    if status.speed_limits.matching(after) != after {
        return Err(Undone::too_late("the speed limits have changed since."));
    }
    let back = Reversal { before: after, after: before };
    Ok(Planned::Change(planned(&back, status.alternative_limits == Some(true)), before))
}

async fn apply_undo<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    limits: Limits,
) -> Result<Undone> {
    let seen = if set::<C>(&instance, &writer, limits).await? { "are" } else { "were set" };
    let msg = format!("The speed limits {seen} back at {}.", limits.in_words());
    Ok(Undone::new(Vec::new(), msg))
}
