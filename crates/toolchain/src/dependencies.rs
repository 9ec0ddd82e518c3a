//! The files that a step has read: as a rule for make, and as the key under which its result is cached.
//!
//! What a step reads is known only after it has run. So one cache entry lists the files that it read last
//! time, and its result is another, whose key adds what is in those files now.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Debug;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use warploom_cache::Key;

use crate::{Result, Toolchain, cannot, read};

pub type Files = BTreeSet<PathBuf>;

impl Toolchain {
    /// A cache key for what `recipe` makes with these tools, but for the contents of the files that it reads.
    pub(crate) fn key(&self, kind: &str, recipe: impl Debug) -> Key {
        let search_paths = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"].map(env::var_os);
        Key::new(kind)
            .with(self.clang.identity())
            .with(format!("{recipe:?} {:?} {search_paths:?}", self.toolkit))
    }

    /// The cached result of `step`, which writes the path that it is given and returns the files that it read.
    pub(crate) fn cached(&self, key: &Key, step: impl FnOnce(&Path) -> Result<Files>) -> Result<PathBuf> {
        if let Some(result) = self.look_up(key) {
            return Ok(result);
        }
        let (work, start) = (self.scratch()?, SystemTime::now());
        let made = work.join("result");
        let files = step(&made)?;
        let mut full_key = self.with_contents(key, &files);
        let edited = |file: &PathBuf| {
            let time = fs::metadata(file).and_then(|file| file.modified());
            time.is_ok_and(|time| (start..SystemTime::now()).contains(&time))
        };
        if files.iter().any(edited) {
            // The step may have read the earlier text, so no later run may find this result.
            full_key = full_key.with("stale");
        }
        let names: Vec<_> = files.iter().map(|file| file.as_os_str().as_bytes()).collect();
        self.cache.put(key, &names.join(&0))?;
        self.cache.create(&full_key, |entry| fs::rename(&made, entry).map_err(cannot("store", &made)))
    }

    fn look_up(&self, key: &Key) -> Option<PathBuf> {
        let list = fs::read(self.cache.get(key)?).ok()?;
        let names = list.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        self.cache.get(&self.with_contents(key, &names.map(|name| path_from(name.to_vec())).collect()))
    }

    fn with_contents(&self, key: &Key, files: &Files) -> Key {
        files.iter().fold(key.clone().with("contents"), |key, file| {
            // System headers are many and change rarely, so their size and time stand for their text.
            let contents = match self.is_system_file(file) {
                true => {
                    fs::metadata(file).map(|file| format!("{} {}", file.len(), file.mtime()).into_bytes())
                }
                false => fs::read(file),
            };
            key.with(file.as_os_str().as_bytes())
                .with(contents.unwrap_or_else(|error| error.to_string().into()))
        })
    }

    /// Whether the file is the system's, the compiler's or ours, and not the program's.
    pub(crate) fn is_system_file(&self, file: &Path) -> bool {
        let usual =
            ["/usr/include", "/usr/lib", "/usr/lib64", "/usr/bin"].iter().any(|root| file.starts_with(root));
        let compilers = ["/include/c++/", "/lib/clang/", "/sysroot/"];
        usual
            || file.starts_with(self.toolkit.root())
            || file.starts_with(self.toolkit.data_folder().join(warploom_packages::FOLDER))
            || compilers.iter().any(|part| file.to_string_lossy().contains(part))
    }

    /// The rule that tells make what `target` was built from.
    pub(crate) fn make_rule(&self, target: &Path, source: &Path, files: &Files) -> Vec<u8> {
        let style = &self.options.make_rule;
        let wanted =
            |file: &&PathBuf| *file != source && !(style.without_system_headers && self.is_system_file(file));
        let headers: Vec<_> = files.iter().filter(wanted).map(|file| escape(file)).collect();
        let target = style.target.clone().map_or_else(|| escape(target), String::into_bytes);
        let mut rule = [&target[..], b" : ", &escape(source)].concat();
        headers.iter().for_each(|header| rule.extend([b" \\\n    ", &header[..]].concat()));
        rule.push(b'\n');
        if style.phony_targets {
            headers.iter().for_each(|header| rule.extend([b"\n", &header[..], b":\n"].concat()));
        }
        rule
    }
}

/// The flags that have a compiler list what it reads in `file`, for [`read_list`].
pub fn list_flags(file: &Path) -> [OsString; 5] {
    ["-MD".into(), "-MT".into(), "x".into(), "-MF".into(), file.into()]
}

pub fn read_list(file: &Path) -> Result<Files> {
    Ok(parse_rule(&read(file)?))
}

fn parse_rule(rule: &[u8]) -> Files {
    let (mut files, mut name) = (Files::new(), Vec::new());
    let mut bytes = rule.iter().copied().skip_while(|&byte| byte != b':').skip(1).chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', Some(b'\n')) => {}
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => name.extend(bytes.next()),
            (b' ' | b'\n', _) if name.is_empty() => {}
            (b' ' | b'\n', _) => _ = files.insert(path_from(std::mem::take(&mut name))),
            _ => name.push(byte),
        }
    }
    files
}

fn escape(file: &Path) -> Vec<u8> {
    let escaped = file.as_os_str().as_bytes().iter().flat_map(|&byte| match byte {
        b' ' | b'#' => vec![b'\\', byte],
        b'$' => vec![b'$', b'$'],
        _ => vec![byte],
    });
    escaped.collect()
}

fn path_from(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_names_survive_a_rule() {
        let names = Files::from(["my kernels/向量.cu", "a#1.h", "$x.h", "c:d.h"].map(PathBuf::from));
        let escaped: Vec<_> = names.iter().map(|name| escape(name)).collect();
        assert_eq!(parse_rule(&[&b"x: "[..], &escaped.join(&b" \\\n  "[..])].concat()), names);
    }
}
