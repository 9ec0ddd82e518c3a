//! Keeps the cache to its size. Failures are ignored: another process may be trimming too.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A work folder of this age belongs to a process that was killed.
const ABANDONED: Duration = Duration::from_secs(6 * 60 * 60);
/// An entry that was used so lately may still be needed by the build that found or made it.
const IN_USE: Duration = Duration::from_secs(10 * 60);
/// What the smallest entry takes on a disk, with its key.
const BLOCK: u64 = 4096;

/// Removes the least recently used entries until a tenth of `limit` is free.
pub(crate) fn run(root: &Path, limit: u64) {
    for (path, folder) in list(&root.join("work")) {
        if is_older(&folder, ABANDONED) {
            _ = fs::remove_dir_all(path);
        }
    }
    let mut files = list(&root.join("files"));
    let mut size: u64 = files.iter().map(|(_, file)| room(file)).sum();
    if size <= limit {
        return;
    }
    files.sort_by_key(|(_, file)| file.modified().ok());
    for (path, file) in files.iter().filter(|(_, file)| is_older(file, IN_USE)) {
        if size <= limit - limit / 10 {
            break;
        }
        _ = fs::remove_file(path);
        size -= room(file);
    }
    for (link, _) in list(&root.join("keys")).iter().filter(|(link, _)| !link.exists()) {
        _ = fs::remove_file(link);
    }
}

fn is_older(file: &Metadata, limit: Duration) -> bool {
    file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > limit))
}

fn room(file: &Metadata) -> u64 {
    file.len().max(BLOCK)
}

fn list(folder: &Path) -> Vec<(PathBuf, Metadata)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect()
}
