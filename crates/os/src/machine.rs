//! What the machine, and this process's share of it, amount to.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::memory::page_size;

/// How many threads can run at once: the cores of the affinity mask, capped by the cgroup's quota.
pub fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes of memory that the process may use: the machine's, capped by its cgroup and each one above it.
pub fn memory_size() -> u64 {
    // SAFETY: `sysconf` has no preconditions.
    let machine = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64 * page_size() as u64;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_memory_limit(&groups, |file| fs::read_to_string(file).ok())
        .map_or(machine, |limit| limit.min(machine))
}

fn cgroup_memory_limit(groups: &str, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| read(&Path::new(root).join(group).join(file))?.trim().parse::<u64>().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// The processor's marketing name.
pub fn processor_name() -> Option<String> {
    processor_fact("model name")
}

/// The processor's highest clock rate, or failing that its present one.
pub fn clock_rate_khz() -> Option<u32> {
    let highest = fs::read_to_string("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq").ok();
    let present = || Some((processor_fact("cpu MHz")?.parse::<f64>().ok()? * 1000.0) as u32);
    highest.and_then(|text| text.trim().parse().ok()).or_else(present)
}

/// The bytes in the first core's last-level cache.
pub fn cache_size() -> Option<u64> {
    (0..5).rev().find_map(|index| {
        let text =
            fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/size")).ok()?;
        Some(text.trim().strip_suffix('K')?.parse::<u64>().ok()? << 10)
    })
}

/// Reads no further than it must: the whole file is slow to produce on a large machine.
fn processor_fact(name: &str) -> Option<String> {
    BufReader::new(fs::File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok).find_map(|line| {
        let (key, value) = line.split_once(':')?;
        (key.trim() == name).then(|| value.trim().to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_cgroup_limits_memory() {
        let read = |file: &Path| match file.to_str()? {
            "/sys/fs/cgroup/jobs/one/memory.max" => Some("max\n".to_owned()),
            "/sys/fs/cgroup/jobs/memory.max" => Some("4096\n".to_owned()),
            "/sys/fs/cgroup/memory/memory.limit_in_bytes" => Some("8192\n".to_owned()),
            _ => None,
        };
        assert_eq!(cgroup_memory_limit("0::/jobs/one\n", read), Some(4096));
        assert_eq!(cgroup_memory_limit("5:cpu:/a\n4:memory:/docker/abc\n", read), Some(8192));
        assert_eq!(cgroup_memory_limit("0::/\n", read), None);
    }
}
