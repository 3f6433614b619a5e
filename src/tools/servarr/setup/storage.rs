//! Where files go, and what they are called.

use arrstack::servarr::{GetNaming, ListRootFolders};

use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    vec![
        Tool::read(service, "root_folders", root_folders)
            .describe(format!(
                "The folders that hold {service}'s library, with their free space. For whole \
                 disks use {app}.disk_space."
            ))
            .also("paths directories locations where stored mount accessible unmapped"),
        Tool::read(service, "naming_config", naming)
            .describe(format!(
                "The patterns by which {service} names files and folders, and whether it renames \
                 at all. For where they go use {app}.root_folders."
            ))
            .also("filename format scheme template convention settings"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct RootFolder {
    path: String,
    accessible: Option<bool>,
    free_space: Option<i64>,
    /// How many folders in it belong to no title. Only Sonarr and Radarr say.
    unmapped_folders: Option<usize>,
}

async fn root_folders(instance: Arc<Instance>, page: Page) -> Result<List<RootFolder>> {
    let folders = instance.list(ListRootFolders, |folder| {
        Some(RootFolder {
            path: folder.path?,
            accessible: folder.accessible,
            free_space: folder.free_space,
            unmapped_folders: Some(folder.unmapped_folders.len()).filter(|count| *count > 0),
        })
    });
    Ok(page.of(folders.await?))
}

#[derive(Serialize, JsonSchema)]
struct Naming {
    /// If false, files keep the names that they came with.
    renames_files: bool,
    replaces_illegal_characters: Option<bool>,
    file_format: Option<String>,
    daily_file_format: Option<String>,
    anime_file_format: Option<String>,
    multi_disc_file_format: Option<String>,
    folder_format: Option<String>,
    season_folder_format: Option<String>,
    specials_folder_format: Option<String>,
    /// In Chaptarr, whose other settings are for audiobooks.
    renames_ebooks: Option<bool>,
    ebook_file_format: Option<String>,
    ebook_folder_format: Option<String>,
}

async fn naming(instance: Arc<Instance>, _: NoArguments) -> Result<Naming> {
    let naming = instance.get(GetNaming).await?;
    let renames = naming
        .rename_episodes
        .or(naming.rename_movies)
        .or(naming.rename_tracks)
        .or(naming.rename_books);
    Ok(Naming {
        renames_files: renames.ok_or_else(|| instance.unreadable("naming settings"))?,
        replaces_illegal_characters: naming.replace_illegal_characters,
        file_format: naming
            .standard_episode_format
            .or(naming.standard_movie_format)
            .or(naming.standard_track_format)
            .or(naming.standard_book_format),
        daily_file_format: naming.daily_episode_format,
        anime_file_format: naming.anime_episode_format,
        multi_disc_file_format: naming.multi_disc_track_format,
        folder_format: naming
            .series_folder_format
            .or(naming.movie_folder_format)
            .or(naming.artist_folder_format)
            .or(naming.author_folder_format),
        season_folder_format: naming.season_folder_format,
        specials_folder_format: naming.specials_folder_format,
        renames_ebooks: naming.ebook_rename_books,
        ebook_file_format: naming.ebook_standard_book_format,
        ebook_folder_format: naming.ebook_author_folder_format,
    })
}
