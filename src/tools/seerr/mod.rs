//! Seerr, and Overseerr and Jellyseerr before it: what people ask for and what they complain of.
//! It goes by TMDB's ids, for series too.

mod catalogue;
mod create;
mod decide;
mod delete;
mod issue_changes;
mod issues;
mod requests;
mod selection;
mod system;
mod title;
mod users;
mod wishes;
mod writing;

pub use self::catalogue::{Identity, Known, known};
pub use self::issues::named as named_issue;
pub use self::system::health;
pub use self::title::{Standing, standing};
pub use self::wishes::all_requests;
pub use self::writing::{delete_request, forget_media};
use super::kit::prelude::*;
pub use crate::media::wish::{Wish, WishStatus};

pub fn tools() -> Vec<Tool> {
    gather([
        system::tools(),
        users::tools(),
        catalogue::tools(),
        requests::tools(),
        create::tools(),
        decide::tools(),
        delete::tools(),
        issues::tools(),
        issue_changes::tools(),
    ])
}
