//! The ways a download gets stuck, and what is safe to do about each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Most dangerous first: of several in one download, the first decides.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Dangerous,
    // Faults of this machine.
    NoSpace,
    UnpackNoSpace,
    Destination,
    PathMapping,
    ClientDown,
    ClientError,
    NothingFound,
    // Only a person can tell.
    Foreign,
    Unknown,
    Unmatched,
    MatchedById,
    WrongContent,
    Layout,
    MusicMatch,
    Unreadable,
    Archive,
    // These may pass, and while they last nothing else about the download is certain.
    Failed,
    Busy,
    AwaitingMetadata,
    // The release is at fault, or not needed.
    MagnetNoDht,
    Stalled,
    NoMetadata,
    Sample,
    WouldLoseContent,
    NotUpgrade,
    AlreadyImported,
    // Nothing is wrong.
    Paused,
    Waiting,
    Held,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    None,
    Wait,
    FixSetup,
    Import,
    Replace,
    Discard,
    Ignore,
    Ask,
}

impl Remedy {
    /// It takes the download out of the queue.
    pub fn removes(self) -> bool {
        self.erases_data() || self == Self::Ignore
    }

    pub fn erases_data(self) -> bool {
        matches!(self, Self::Replace | Self::Discard)
    }
}

impl Problem {
    /// The next release would fail the same way, so removing this one only loses it.
    pub fn is_local_fault(self) -> bool {
        (Self::NoSpace..=Self::NothingFound).contains(&self)
    }

    /// Whether a person may have a file imported although it was rejected for this.
    pub fn can_be_overruled(self) -> bool {
        !self.is_local_fault()
            && !matches!(self, Self::Dangerous | Self::Sample | Self::Busy | Self::Archive)
    }

    /// Normal for a while, and a problem only if nothing has moved between two readings.
    pub fn needs_two_readings(self) -> bool {
        matches!(self, Self::Stalled | Self::NoMetadata)
    }

    /// False for what is meant to be so, or passes within minutes.
    pub fn lacks_space(self) -> bool {
        matches!(self, Self::NoSpace | Self::UnpackNoSpace)
    }

    pub fn is_stuck(self) -> bool {
        !matches!(self, Self::Paused | Self::Waiting | Self::Held | Self::Busy)
    }

    /// The problem under which it is counted when several downloads share a cause.
    pub fn cause(self) -> Self {
        if self == Self::NoMetadata { Self::Stalled } else { self }
    }

    /// For when many downloads have it at once.
    pub fn shared_advice(self) -> &'static str {
        match self {
            Self::Stalled => {
                "Most torrents are standing still at once. Check the network and the VPN before blaming a release."
            }
            Self::NothingFound => {
                "The app finds no files in several downloads, which points to a lost mount or a wrong path mapping. Keep the downloads."
            }
            Self::ClientDown => {
                "Repair the connection to the download client. Until then its downloads are missing from the queue."
            }
            _ => self.advice(),
        }
    }

    /// What suits the class. Whether it suits one download is for its `Case` to say.
    pub fn remedy(self) -> Remedy {
        self.guidance().0
    }

    pub fn advice(self) -> &'static str {
        self.guidance().1
    }

    #[rustfmt::skip]
    fn guidance(self) -> (Remedy, &'static str) {
        use Remedy::{Ask, Discard, FixSetup, Ignore, Import, Replace, Wait};
        match self {
            Self::Dangerous => (Replace, "It holds an executable or another dangerous file. Never open or import it."),
            Self::NoSpace => (FixSetup, "Free space on the library's volume. The download is fine, so keep it."),
            Self::UnpackNoSpace => (FixSetup, "Free space where the download client unpacks, then retry it there."),
            Self::Destination => (FixSetup, "Fix the library's mount, permissions or folders; the app's log has the cause. Keep the download."),
            Self::PathMapping => (FixSetup, "The app cannot reach the download's path. Fix the remote path mapping or the torrent's layout. Keep the download."),
            Self::ClientDown => (FixSetup, "Repair the connection to the download client. The release is not at fault."),
            Self::ClientError => (FixSetup, "Check the download client's disk, mounts and permissions."),
            Self::NothingFound => (Ask, "Either its folder is empty or the app cannot see it. The app's log and health checks tell which."),
            Self::Foreign => (Remedy::None, "Someone else added it to the download client."),
            Self::Unknown => (Remedy::None, "This is no known kind of problem. Show the user the evidence."),
            Self::Unmatched => (Ask, "The app cannot tell what it is. Import it by hand, with a mapping that the user confirms."),
            Self::MatchedById => (Import, "Its name does not match the title. Import it once the user confirms that they are the same work."),
            Self::WrongContent => (Ask, "It may hold something other than what was grabbed. The user checks the numbering, then maps or replaces it."),
            Self::Layout => (Ask, "Import the files that map cleanly. The user decides on the rest."),
            Self::MusicMatch => (Ask, "It fits no edition well enough, and is not retried. The user picks one and imports it, or replaces it."),
            Self::Unreadable => (Ask, "Either the file is bad or its probe failed. The user chooses import or replace, by its size."),
            Self::Archive => (Ask, "Extract it, or wait for an unpacker. Replace it only if none is in use."),
            Self::Failed => (Remedy::None, "The app blocklists it and, if set to, searches again by itself."),
            Self::Busy => (Wait, "It is still being unpacked, or is locked."),
            Self::AwaitingMetadata => (Wait, "The episode has no title or number yet. Refresh the series; the check lapses within 48 hours of airing."),
            Self::MagnetNoDht => (FixSetup, "Turn DHT on in the download client, or replace the release."),
            Self::Stalled => (Replace, "No peer is sending it."),
            Self::NoMetadata => (Replace, "No peer has sent its metadata."),
            Self::Sample => (Replace, "It holds nothing but samples."),
            Self::WouldLoseContent => (Discard, "The library's copy holds more than this one."),
            Self::NotUpgrade => (Discard, "The library's copy is as good or better."),
            Self::AlreadyImported => (Ignore, "It is in the library already. Ignoring it lets it go on seeding."),
            Self::Paused => (Remedy::None, "Someone may have paused it on purpose."),
            Self::Waiting => (Wait, "The app looks for finished downloads every minute."),
            Self::Held => (Remedy::None, "A delay profile is waiting for a better release."),
        }
    }
}
