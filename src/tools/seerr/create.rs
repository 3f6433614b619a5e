//! `seerr.request_create`
//!
//! Seerr approves by the rules of whoever calls, and not of the `userId` in the body. So a request
//! for someone is made as them.

use arrstack::seerr::types::{NewRequest, PublicSettings};
use arrstack::seerr::{CreateRequest, GetPublicSettings};
use serde_json::json;

use super::title::{Availability, MediaKind, Named, Standing, TitleId, described, standing};
use super::users::{self, Class, User};
use super::{WishStatus, wishes, writing};
use crate::media::wish::numbered;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Seerr, "request_create", plan, apply)
            .open_world()
            .also("overseerr jellyseerr ask behalf submit")
            .describe(
                "Request a movie, or exact seasons of a series; seerr.search gives the tmdb_id. As the \
                 owner it is approved and downloaded at once; with user_id that user's rules apply.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Arguments {
    media_type: MediaKind,
    #[schemars(range(min = 1))]
    tmdb_id: i64,
    /// Required for a series; 0 holds the specials
    #[schemars(length(min = 1))]
    seasons: Option<Vec<i64>>,
    #[serde(default)]
    is_4k: bool,
    /// Id or name of who asks
    user_id: Option<String>,
}

struct Order {
    title: Named,
    seasons: Vec<i64>,
    /// Asked for, and requested or available already.
    left_out: Vec<i64>,
    is_4k: bool,
    user_id: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Outcome {
    created: bool,
    /// The new request, or the one that was there.
    request_id: Option<i64>,
    status: Option<WishStatus>,
    #[serde(flatten)]
    title: Named,
    /// Those of the new request.
    seasons: Option<Vec<i64>>,
    /// Those that were requested or available already.
    seasons_left_out: Option<Vec<i64>>,
    is_4k: bool,
    requested_by: Option<String>,
    hint: Option<&'static str>,
}

async fn plan(instance: Arc<Instance>, given: Arguments) -> Result<Planned<Order, Outcome>> {
    let Arguments { media_type, tmdb_id, seasons, is_4k, user_id } = given;
    let (class, is_series) = (Class { kind: media_type, is_4k }, media_type == MediaKind::Series);
    let standing = standing(&instance, is_series, tmdb_id).await?;
    let settings = instance.get(GetPublicSettings).await?;
    check_4k(&settings, class)?;
    let user = requester(&instance, user_id, class).await?;

    let asked = match seasons {
        Some(_) if !is_series => {
            let hint = "Leave it out, or set media_type to series.";
            return Err(ToolError::invalid("seasons", "is not for a movie.", hint));
        }
        None if !is_series => Vec::new(),
        seasons => exact_seasons(&standing, &settings, seasons, is_4k)?,
    };
    let (left_out, seasons): (Vec<_>, Vec<_>) =
        asked.into_iter().partition(|season| is_taken(&standing, Some(*season), is_4k));
    let is_needless = if is_series { seasons.is_empty() } else { is_taken(&standing, None, is_4k) };
    let title = Named::new(TitleId { media_type, tmdb_id }, Some(&standing.work));
    let order = Order { title, seasons, left_out, is_4k, user_id: user.as_ref().map(|it| it.id) };
    if is_needless {
        return Ok(Planned::AlreadyDone(needless(&standing, order)));
    }

    // The key stands for the owner, who needs nobody's approval.
    let at_once = user.as_ref().is_none_or(|user| user.needs_no_approval(class));
    let identity = json!([order.title.id, order.seasons, is_4k, order.user_id, at_once]);
    let plan = Plan::write(summary(&order, user.as_ref(), at_once), Target::new(&identity));
    Ok(Planned::Change(plan, order))
}

/// Seerr would approve it, and then have nowhere to send it.
fn check_4k(settings: &PublicSettings, class: Class) -> Result<()> {
    let is_enabled = match class.kind {
        MediaKind::Movie => settings.movie4k_enabled,
        MediaKind::Series => settings.series4k_enabled,
    };
    if class.is_4k && is_enabled == Some(false) {
        let problem = format!("cannot be used: Seerr has no server for {}.", class.name());
        return Err(ToolError::invalid("is_4k", problem, "Leave it out for the usual quality."));
    }
    Ok(())
}

/// `None` for the owner.
async fn requester(
    instance: &Instance,
    given: Option<String>,
    class: Class,
) -> Result<Option<User>> {
    let Some(given) = given.or_else(|| instance.defaults.user_id.clone()) else { return Ok(None) };
    let user = users::named(instance, &given).await?;
    if !user.may_request(class) {
        let message = format!("{} may not request {}.", text::quoted(&user.name), class.name());
        let hint = "Tell them so. Only Seerr's owner can change their permissions.";
        return Err(ToolError::new(Code::PolicyDenied, message, hint).about("user_id"));
    }
    Ok(Some(user))
}

/// Never "all": Seerr takes any number, and drops specials without a word.
fn exact_seasons(
    standing: &Standing,
    settings: &PublicSettings,
    given: Option<Vec<i64>>,
    is_4k: bool,
) -> Result<Vec<i64>> {
    let is_offered = |season: &i64| *season > 0 || settings.enable_special_episodes != Some(false);
    let offered: Vec<_> = standing.seasons.iter().copied().filter(is_offered).collect();
    let mut seasons = given.unwrap_or_default();
    let problem = match seasons.iter().find(|season| !offered.contains(season)) {
        Some(other) => format!("has {other}, which Seerr does not offer for this series."),
        None if seasons.is_empty() => "is required for a series.".to_owned(),
        None => {
            seasons.sort_unstable();
            seasons.dedup();
            return Ok(seasons);
        }
    };
    let choice = |season: i64| {
        let taken = is_taken(standing, Some(season), is_4k);
        json!({ "season": season, "requested_or_available": taken })
    };
    Err(ToolError::invalid("seasons", problem, "Name each wanted season, from the candidates.")
        .choose_from(offered.into_iter().map(choice)))
}

/// Whether Seerr has no use for another request for this season, or with `None` for the film.
fn is_taken(standing: &Standing, season: Option<i64>, is_4k: bool) -> bool {
    use Availability::{Available, PartlyAvailable};
    let edition = standing.edition(is_4k);
    let is_there = match season {
        None => edition.availability == Available,
        Some(season) => (edition.seasons.get(&season))
            .is_some_and(|it| it.is_awaited() || matches!(it, PartlyAvailable | Available)),
    };
    let mut requests = standing.requests.iter();
    is_there || requests.any(|it| it.is_4k == is_4k && it.status.is_open() && it.covers(season))
}

fn needless(standing: &Standing, order: Order) -> Outcome {
    let Order { title, left_out, is_4k, .. } = order;
    let open = standing.requests.iter().find(|wish| {
        let overlaps = left_out.is_empty() || left_out.iter().any(|it| wish.seasons.contains(it));
        wish.is_4k == is_4k && wish.status.is_open() && overlaps
    });
    Outcome {
        created: false,
        request_id: open.map(|wish| wish.request_id),
        status: open.map(|wish| wish.status),
        title,
        seasons: None,
        seasons_left_out: unless_empty(left_out),
        is_4k,
        requested_by: open.and_then(|wish| wish.requested_by.clone()),
        hint: Some(match open.map(|wish| wish.status) {
            Some(WishStatus::Pending) => "It is requested already, and awaits approval.",
            Some(WishStatus::Failed) => "Its request failed. seerr.request_approve sends it again.",
            _ => "It is on its way or there already. If it cannot be played, use stack.diagnose.",
        }),
    }
}

fn summary(order: &Order, user: Option<&User>, at_once: bool) -> String {
    let what = described(&order.title, &order.seasons, order.is_4k);
    let who = user.map_or("Seerr's owner".to_owned(), |user| text::quoted(&user.name));
    let app = order.title.id.media_type.app();
    let fate = match at_once {
        true => format!("It is approved at once and sent to {app}, which may start downloading."),
        false => format!("It waits for approval, and nothing is sent to {app} until then."),
    };
    let rest = match order.left_out.as_slice() {
        [] => String::new(),
        seasons => format!(" Left out, as requested or available already: {}.", numbered(seasons)),
    };
    format!("Request {what}, as {who}. {fate}{rest}")
}

async fn apply(instance: Arc<Instance>, writer: Writer, order: Order) -> Result<Outcome> {
    let Order { title, seasons, mut left_out, is_4k, user_id } = order;
    let body = NewRequest {
        media_type: Some(title.id.media_type.media_type()),
        media_id: Some(title.id.tmdb_id),
        seasons: seasons.clone(),
        // Left out, it would keep Seerr from seeing the requests that are there.
        is4k: Some(is_4k),
    };
    let reply = writing::send(&writer, CreateRequest { x_api_user: user_id, body: &body }).await?;
    let Some(id) = reply.id else { return Err(not_created(reply.message)) };

    // The reply is written before Sonarr or Radarr has had its say.
    let wish = wishes::by_id(&instance, id).await.ok().flatten().or_else(|| wishes::wish(reply));
    let taken = wish.as_ref().map(|wish| wish.seasons.clone());
    left_out.extend(seasons.iter().filter(|it| taken.as_ref().is_some_and(|t| !t.contains(it))));
    let status = wish.as_ref().map(|wish| wish.status);
    Ok(Outcome {
        created: true,
        request_id: Some(id),
        status,
        title,
        seasons: taken.and_then(unless_empty),
        seasons_left_out: unless_empty(left_out),
        is_4k,
        requested_by: wish.and_then(|wish| wish.requested_by),
        hint: match status {
            Some(WishStatus::Pending) => Some("Nothing is downloaded until it is approved."),
            Some(WishStatus::Failed) => Some("Seerr could not send it on. See stack.health."),
            _ => None,
        },
    })
}

/// Seerr says 202 Accepted when it has accepted nothing.
fn not_created(reason: Option<String>) -> ToolError {
    let hint = "seerr.requests shows what is requested already.";
    match reason {
        Some(reason) => {
            let message = format!("Seerr made no request: {}.", text::quoted(&reason));
            ToolError::new(Code::UpstreamBadRequest, message, hint)
        }
        None => {
            let message = "The request was sent, and the answer does not say whether it was made.";
            ToolError::new(Code::OutcomeUnknown, message, hint)
        }
    }
}
