//! A simulated stack on loopback, for `--demo`, the tests and the benchmark.
//!
//! It shares no types with the clients, so a mistake in one cannot hide a mistake in the other.

mod albums;
mod bazarr;
mod chaptarr;
mod plex;
mod qbittorrent;
mod sabnzbd;
mod seerr;
mod tautulli;
mod unraid;

mod clock;
mod collections;
mod handed;
mod host;
mod jellyfin;
mod library;
mod lidarr;
mod params;
mod prowlarr;
mod radarr;
mod reply;
mod seed;
mod servarr;
mod server;
mod shared;
mod sonarr;
mod text;

use std::net::{Ipv4Addr, TcpListener};
use std::{future, io, thread};

use url::Url;

use self::host::Host;
use self::library::Library;
use self::server::{Journal, Server};
use self::shared::Shared;
use crate::service::Service;

#[derive(clap::Args, Debug, Default)]
pub struct Options {
    /// Pad Radarr's library to this many films
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=200_000))]
    movies: Option<u64>,
    /// Pad Sonarr's library to this many series
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=20_000))]
    series: Option<u64>,
    /// Pad the queues to this many rows in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=20_000))]
    queue: Option<u16>,
    /// Pad Jellyfin's users to this many
    #[arg(long, value_name = "N")]
    users: Option<u8>,
    /// Serve every service under this base path
    #[arg(long, value_name = "/PATH", value_parser = host::parse_url_base)]
    url_base: Option<String>,
    /// Keep a log of requests, served at /_demo/requests
    #[arg(long)]
    record: bool,
    /// Never compress replies
    #[arg(long)]
    no_gzip: bool,
}

/// Where one simulated service listens, and the key it accepts.
pub struct Endpoint {
    pub service: Service,
    pub url: Url,
    pub api_key: String,
}

/// What the apps hold, which the other services are about.
#[derive(Clone)]
struct Libraries {
    series: Shared<Library<sonarr::Series>>,
    movies: Shared<Library<radarr::Movie>>,
    artists: Shared<Library<lidarr::Artist>>,
}

/// Binds the ports and serves on a thread of its own for the rest of the process.
pub fn start(options: &Options) -> io::Result<Vec<Endpoint>> {
    let mut series = seed::series(options.series.unwrap_or_default());
    let mut movies = seed::movies(options.movies.unwrap_or_default());
    let artists = seed::artists();
    let authors = Shared::new(seed::authors());
    let queued = series.queue_rows() + movies.queue_rows() + artists.queue_rows();
    let lacking = usize::from(options.queue.unwrap_or_default()).saturating_sub(queued);
    seed::pad_queues(&mut series, &mut movies, lacking);
    let libraries = Libraries {
        series: Shared::new(series),
        movies: Shared::new(movies),
        artists: Shared::new(artists),
    };
    let Libraries { series, movies, artists } = &libraries;

    let plex_server = plex::Handle::new(&libraries);

    let journal = Journal::default();
    let mut endpoints = Vec::new();
    let mut servers = Vec::new();
    let mut hosts = Vec::new();
    for service in Service::ALL {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let host = Host::new(service, listener.local_addr()?, options.url_base.as_deref());
        hosts.push(host.clone());
        let routes = match service {
            Service::Sonarr => sonarr::routes(&host, series),
            Service::Radarr => radarr::routes(&host, movies),
            Service::Lidarr => lidarr::routes(&host, artists),
            Service::Prowlarr => prowlarr::routes(&host, seed::subjects()),
            Service::Jellyfin => {
                jellyfin::routes(&host, &libraries, options.users.unwrap_or_default().into())
            }
            Service::Bazarr => bazarr::routes(&host, &series.lock(), &movies.lock()),
            Service::Chaptarr => chaptarr::routes(&host, &authors),
            Service::Seerr => seerr::routes(&host, &libraries),
            Service::Qbittorrent => qbittorrent::routes(&host, &libraries),
            Service::Sabnzbd => sabnzbd::routes(&host, &libraries),
            Service::Plex => plex::routes(&host, &plex_server),
            Service::Tautulli => tautulli::routes(&host, &plex_server),
            // It comes last, and so knows the others.
            Service::Unraid => unraid::routes(&host, &hosts),
        };
        let url = Url::parse(&host.url()).map_err(io::Error::other)?;
        endpoints.push(Endpoint { service, url, api_key: host.api_key().to_owned() });
        servers.push((Server::new(host, routes, journal.clone(), options), listener));
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for (server, listener) in servers {
        runtime.spawn(server.serve(listener));
    }
    thread::Builder::new()
        .name("demo".to_owned())
        .spawn(move || runtime.block_on(future::pending::<()>()))?;
    Ok(endpoints)
}
