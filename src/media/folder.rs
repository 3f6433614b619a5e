//! Paths on a service's machine, which may be Windows whatever ours is.

use unicode_normalization::UnicodeNormalization;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Whether `path` is `folder` or lies inside it.
pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder.trim_end_matches(SEPARATORS));
    !folder.is_empty() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS))
}

/// The keys of the paths that hold another or lie in one, found without comparing every pair.
pub fn overlapping<'a, K: Clone>(paths: impl Iterator<Item = (K, &'a str)>) -> Vec<K> {
    let steps = |path: &'a str| Vec::from_iter(path.trim_end_matches(SEPARATORS).split(SEPARATORS));
    let named = paths.filter(|(_, path)| !path.is_empty());
    let mut paths = Vec::from_iter(named.map(|(key, path)| (key, steps(path))));
    // Each folder is then followed by all that is in it.
    paths.sort_by(|a, b| a.1.cmp(&b.1));
    let (mut rest, mut keys) = (paths.as_slice(), Vec::new());
    while let Some((_, folder)) = rest.first() {
        let count = rest.iter().take_while(|(_, path)| path.starts_with(folder)).count();
        let family = rest.split_off(..count).filter(|family| family.len() > 1);
        keys.extend(family.into_iter().flatten().map(|(key, _)| key.clone()));
    }
    keys
}

/// Whether a typed path names `folder`, whatever its trailing slash or Unicode form.
pub fn is_same(typed: &str, folder: &str) -> bool {
    typed.trim_end_matches(SEPARATORS).nfc().eq(folder.trim_end_matches(SEPARATORS).nfc())
}

pub fn parent(path: &str) -> Option<&str> {
    Some(path.trim_end_matches(SEPARATORS).rsplit_once(SEPARATORS)?.0)
}

/// Where `path` would be under `root`, keeping its own name.
pub fn moved_to(path: &str, root: &str) -> String {
    let own = parent(path).and_then(|parent| path.strip_prefix(parent)).unwrap_or(path);
    format!("{}{}", root.trim_end_matches(SEPARATORS), own.trim_end_matches(SEPARATORS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_its_children_and_not_its_namesakes() {
        assert!(is_within("/tv/Lost/Season 1", "/tv/Lost/"));
        assert!(is_within(r"D:\TV\Lost", r"D:\TV"));
        assert!(is_within("/tv/Lost", "/tv/Lost"));
        assert!(!is_within("/tv/Lost Girl", "/tv/Lost"));
        assert!(!is_within("/tv/Lost", ""));
    }

    #[test]
    fn overlaps_are_those_that_every_pair_would_show() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut piece = || ["/a", "/a b", "/b", "/ab", "/"][random.usize(..5)];
            let paths =
                Vec::from_iter((0..7).map(|n| (0..=n % 3).map(|_| piece()).collect::<String>()));
            let meet = |a: usize, b: usize| a != b && is_within(&paths[a], &paths[b]);
            let expected = (0..7).filter(|a| (0..7).any(|b| meet(*a, b) || meet(b, *a)));
            let mut found = overlapping(paths.iter().map(String::as_str).enumerate());
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(expected), "{paths:?}");
        }
    }
}
