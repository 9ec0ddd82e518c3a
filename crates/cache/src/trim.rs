//! Keeps the cache to its size. Failures are ignored: another process may be trimming too.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A work folder of this age belongs to a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

/// Removes the least recently used entries, other than `newest`, until a tenth of `limit` is free.
pub(crate) fn run(root: &Path, limit: u64, newest: &Path) {
    for (path, folder) in list(&root.join("work")) {
        if folder.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED)) {
            _ = fs::remove_dir_all(path);
        }
    }
    let mut files = list(&root.join("files"));
    let mut size: u64 = files.iter().map(|(_, file)| file.len()).sum();
    if size <= limit {
        return;
    }
    files.sort_by_key(|(_, file)| file.modified().ok());
    for (path, file) in files.iter().filter(|(path, _)| path != newest) {
        if size <= limit - limit / 10 {
            break;
        }
        _ = fs::remove_file(path);
        size -= file.len();
    }
    for (link, _) in list(&root.join("keys")).iter().filter(|(link, _)| !link.exists()) {
        _ = fs::remove_file(link);
    }
}

fn list(folder: &Path) -> Vec<(PathBuf, Metadata)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect()
}
