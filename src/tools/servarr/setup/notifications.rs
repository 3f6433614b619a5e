//! Whom an app tells about what, without the addresses and tokens.

use arrstack::servarr::ListNotifications;
use arrstack::servarr::types::NotificationResource;

use crate::tools::kit::prelude::*;
use crate::tools::library::names::Names;

pub fn tools(service: Service) -> Vec<Tool> {
    vec![
        Tool::read(service, "notifications", notifications)
            .topic(Topic::System)
            .describe(format!(
                "The connections that {service} notifies, and on which events. For the events \
                 themselves use {}.history.",
                service.key()
            ))
            .also("connect alerts discord telegram email webhook pushover"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Notification {
    notification_id: i64,
    name: String,
    kind: Option<String>,
    /// With none, it is switched off.
    events: Vec<&'static str>,
    tags: Vec<String>,
}

async fn notifications(instance: Arc<Instance>, page: Page) -> Result<List<Notification>> {
    let tags = Names::tags(&instance).await?;
    let notifications = instance.list(ListNotifications, |notification| {
        Some(Notification {
            events: events(&notification),
            notification_id: notification.id?,
            name: notification.name?,
            kind: notification.implementation,
            tags: tags.all(&notification.tags),
        })
    });
    Ok(page.of(notifications.await?))
}

/// In words that are the same for each app.
fn events(n: &NotificationResource) -> Vec<&'static str> {
    let switches = [
        ("grab", n.on_grab),
        ("import", n.on_download.or(n.on_release_import)),
        ("import_complete", n.on_import_complete),
        ("upgrade", n.on_upgrade),
        ("rename", n.on_rename),
        ("retag", n.on_track_retag.or(n.on_book_retag)),
        (
            "title_add",
            n.on_series_add.or(n.on_movie_added).or(n.on_artist_add).or(n.on_author_added),
        ),
        (
            "title_delete",
            n.on_series_delete.or(n.on_movie_delete).or(n.on_artist_delete).or(n.on_author_delete),
        ),
        ("album_delete", n.on_album_delete),
        ("book_add", n.on_book_added),
        ("book_delete", n.on_book_delete),
        (
            "file_delete",
            n.on_episode_file_delete.or(n.on_movie_file_delete).or(n.on_book_file_delete),
        ),
        (
            "file_delete_for_upgrade",
            n.on_episode_file_delete_for_upgrade
                .or(n.on_movie_file_delete_for_upgrade)
                .or(n.on_book_file_delete_for_upgrade),
        ),
        ("download_failure", n.on_download_failure),
        ("import_failure", n.on_import_failure),
        ("manual_interaction", n.on_manual_interaction_required),
        ("health_issue", n.on_health_issue),
        ("health_restored", n.on_health_restored),
        ("app_update", n.on_application_update),
    ];
    switches.into_iter().filter(|(_, on)| *on == Some(true)).map(|(event, _)| event).collect()
}
