//! The disk cache. It holds code that we execute, so it is private to its user and verified when read.
//!
//! ```text
//! keys/<key>      a symbolic link to ../files/<hash>
//! files/<hash>    the entry, named by the hash of its bytes
//! work/<name>/    entries being made
//! ```
//!
//! Both appear by `rename`, so processes need no lock, and one that is killed leaves only a work folder.

#![forbid(unsafe_code)]

mod folders;
mod trim;

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{env, io};

pub use folders::{Scratch, private_folder, user_folder};

/// Why the cache cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0} would hold code that warploom runs, but it belongs to another user or others can write to it\n  \
         help: run `chmod go-w` on it, or choose a folder of your own"
    )]
    NotPrivate(PathBuf),
    #[error("cannot write to {path}: {source}")]
    Io { path: PathBuf, source: io::Error },
    #[error("WARPLOOM_CACHE_SIZE is `{0}`, which is not a number of MiB")]
    BadSize(String),
}

impl Error {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

/// Names an entry by everything that it was made from. The version and build of warploom are always part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(blake3::Hash);

impl Key {
    /// Starts a key for one kind of entry, such as `"kernel"`.
    pub fn new(kind: &str) -> Self {
        static BUILD: LazyLock<Key> = LazyLock::new(|| {
            Key(blake3::hash(env!("CARGO_PKG_VERSION").as_bytes())).with(warploom_os::build_notes())
        });
        BUILD.clone().with(kind)
    }

    /// Adds one ingredient. Boundaries count: `"ab", "c"` is not `"a", "bc"`.
    #[must_use]
    pub fn with(self, ingredient: impl AsRef<[u8]>) -> Self {
        Self(blake3::keyed_hash(self.0.as_bytes(), ingredient.as_ref()))
    }
}

/// An open cache folder.
#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    limit: u64,
}

const DEFAULT_LIMIT_MIB: u64 = 1024;
/// How stale an entry's record of its last use may get.
const USE_RESOLUTION: Duration = Duration::from_secs(60);

impl Cache {
    /// Opens `WARPLOOM_CACHE_DIR`, or else the user's cache folder, or else a private temporary one.
    pub fn open() -> Result<Self, Error> {
        let mib = match env::var("WARPLOOM_CACHE_SIZE") {
            Ok(text) => text.parse().map_err(|_| Error::BadSize(text))?,
            Err(_) => DEFAULT_LIMIT_MIB,
        };
        let root = user_folder("WARPLOOM_CACHE_DIR", "XDG_CACHE_HOME", ".cache")?;
        Self::at(&root, mib.saturating_mul(1 << 20))
    }

    /// Opens the cache in `root`, which is kept to about `limit` bytes.
    pub fn at(root: &Path, limit: u64) -> Result<Self, Error> {
        let root = private_folder(root)?;
        for part in ["keys", "files", "work"] {
            private_folder(&root.join(part))?;
        }
        Ok(Self { root, limit })
    }

    /// The entry's file, if there is one and its bytes are what was stored. It must not be changed.
    pub fn get(&self, key: &Key) -> Option<PathBuf> {
        let link = fs::read_link(self.link(key)).ok()?;
        let hash = link.file_name()?;
        let path = self.root.join("files").join(hash);
        let file = File::open(&path).ok()?;
        if hash != hash_of(&file).ok()?.as_str() {
            return None;
        }
        let last_use = file.metadata().and_then(|file| file.modified()).ok()?;
        if last_use.elapsed().is_ok_and(|age| age > USE_RESOLUTION) {
            _ = file.set_modified(SystemTime::now());
        }
        Some(path)
    }

    /// The entry's file, after having `create` write it to the given path if it is not there yet.
    /// That path lies in an empty folder, which `create` may use for other files.
    pub fn get_or_create<E: From<Error>>(
        &self,
        key: &Key,
        create: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        self.get(key).map_or_else(|| self.create(key, create), Ok)
    }

    /// Like [`get_or_create`](Self::get_or_create), but replaces an entry that is there.
    pub fn create<E: From<Error>>(
        &self,
        key: &Key,
        create: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let work = self.scratch()?;
        let made = work.join("entry");
        create(&made)?;
        Ok(self.publish(key, &made).map_err(Error::at(&self.root))?)
    }

    /// Stores `bytes`, replacing an entry that is there.
    pub fn put(&self, key: &Key, bytes: &[u8]) -> Result<PathBuf, Error> {
        self.create(key, |path| fs::write(path, bytes).map_err(Error::at(&self.root)))
    }

    /// A folder for temporary files. If the process is killed, the cache removes it later.
    pub fn scratch(&self) -> Result<Scratch, Error> {
        Scratch::inside(&self.root.join("work"))
    }

    fn publish(&self, key: &Key, made: &Path) -> io::Result<PathBuf> {
        let file = File::open(made)?;
        let hash = hash_of(&file)?;
        let path = self.root.join("files").join(&hash);
        fs::rename(made, &path)?;
        symlink(Path::new("../files").join(&hash), made)?;
        fs::rename(made, self.link(key))?;
        // Listing the folder for each small entry would cost more than making it, so one in sixteen does.
        if hash.starts_with('0') || file.metadata()?.len() >= self.limit / 256 {
            trim::run(&self.root, self.limit);
        }
        Ok(path)
    }

    fn link(&self, key: &Key) -> PathBuf {
        self.root.join("keys").join(key.0.to_hex().as_str())
    }
}

fn hash_of(file: &File) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn cache(limit: u64) -> (tempfile::TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(&folder.path().join("cache"), limit).unwrap();
        (folder, cache)
    }

    #[test]
    fn an_entry_is_made_once() {
        let (_folder, cache) = cache(1 << 20);
        let key = Key::new("test").with("ab").with("c");
        let made = cache.put(&key, b"code").unwrap();
        assert_eq!(cache.get_or_create::<Error>(&key, |_| panic!("made twice")).unwrap(), made);
        assert_eq!(fs::read(made).unwrap(), b"code");
        assert_eq!(cache.get(&Key::new("test").with("a").with("bc")), None);
    }

    #[test]
    fn a_damaged_entry_is_a_miss_and_can_be_replaced() {
        let (_folder, cache) = cache(1 << 20);
        let key = Key::new("test");
        fs::write(cache.put(&key, b"code").unwrap(), b"cod").unwrap();
        assert_eq!(cache.get(&key), None);
        cache.put(&key, b"code").unwrap();
        assert_eq!(fs::read(cache.get(&key).unwrap()).unwrap(), b"code");
    }

    #[test]
    fn a_folder_that_others_can_write_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
        assert!(matches!(Cache::at(folder.path(), 1), Err(Error::NotPrivate(_))));
    }

    #[test]
    fn the_least_recently_used_entries_go_first() {
        let (_folder, cache) = cache(35_000);
        let key = |number: u8| Key::new("test").with([number]);
        for number in 0..3 {
            let file = File::open(cache.put(&key(number), &[number; 10_000]).unwrap()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(1000 - u64::from(number))).unwrap();
        }
        cache.get(&key(0)).unwrap();
        cache.put(&key(3), &[3; 10_000]).unwrap();
        assert_eq!([0, 1, 3].map(|number| cache.get(&key(number)).is_some()), [true, false, true]);
    }

    #[test]
    fn an_entry_that_a_build_may_be_using_outlasts_the_limit() {
        let (_folder, cache) = cache(0);
        let first = cache.put(&Key::new("first"), b"first").unwrap();
        cache.put(&Key::new("second"), b"second").unwrap();
        assert!(first.exists());
    }

    #[test]
    fn racing_writers_leave_one_whole_entry() {
        let (_folder, cache) = cache(1 << 30);
        let key = Key::new("test");
        std::thread::scope(|scope| {
            for number in 0..16 {
                let (cache, key) = (&cache, &key);
                scope.spawn(move || cache.put(key, &[number; 50_000]).unwrap());
            }
        });
        let bytes = fs::read(cache.get(&key).unwrap()).unwrap();
        assert_eq!(bytes, [bytes[0]; 50_000]);
        assert_eq!(fs::read_dir(cache.root.join("work")).unwrap().count(), 0);
    }
}
