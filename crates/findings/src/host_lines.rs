//! Finds the source lines of host code, with binutils' `addr2line`, which comes with the linker.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::process::{Command, Stdio};

use crate::Finding;

/// Parts of the paths of binaries and headers that are not the program's own.
const NOT_THE_USERS: [&str; 11] = [
    "/libc.so",
    "/libcuda",
    "/libwarploom_",
    "/libstdc++",
    "/usr/include/",
    "/include/c++/",
    "/include/warploom/",
    "/include/cuda",
    "/include/cublas",
    "/thrust/",
    "/cub/",
];

/// Gives each place in host code its innermost line that the user wrote, and drops places that have none.
/// Findings that then say the same about the same lines become one.
pub fn settle(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut wanted = BTreeMap::<String, BTreeSet<u64>>::new();
    let callers = findings.iter().flat_map(|finding| &finding.locations).flat_map(|place| &place.callers);
    for (binary, address) in callers.filter(|(binary, _)| is_the_users(binary)) {
        wanted.entry(binary.clone()).or_default().insert(*address);
    }
    let lines: HashMap<_, _> = wanted.iter().map(|(binary, all)| (binary, look_up(binary, all))).collect();
    for finding in &mut findings {
        for place in &mut finding.locations {
            let callers = std::mem::take(&mut place.callers);
            match callers.iter().find_map(|(binary, address)| lines.get(binary)?.get(address)) {
                Some(found) => (place.file, place.line) = found.clone(),
                None => finding.notes.extend(
                    (callers.iter().find(|(binary, _)| is_the_users(binary)))
                        .map(|(binary, address)| format!("{} (at {binary}+{address:#x})", place.label)),
                ),
            }
        }
        finding.locations.retain(|place| place.line > 0);
    }

    let mut distinct: Vec<Finding> = Vec::new();
    let mut seen = HashMap::<_, usize>::new();
    for finding in findings {
        let places: BTreeSet<_> = finding.locations.iter().map(|it| (it.file.clone(), it.line)).collect();
        let key = (finding.kind, finding.severity, finding.message.clone(), places);
        match *seen.entry(key).or_insert(distinct.len()) {
            index if index < distinct.len() => distinct[index].count += finding.count,
            _ => distinct.push(finding),
        }
    }
    distinct
}

fn is_the_users(path: &str) -> bool {
    !NOT_THE_USERS.iter().any(|part| path.contains(part))
}

fn look_up(binary: &str, addresses: &BTreeSet<u64>) -> HashMap<u64, (String, u32)> {
    let mut command = Command::new("addr2line");
    command.args(["-afie", binary]).args(addresses.iter().map(|address| format!("{address:#x}")));
    let output = command.stdin(Stdio::null()).output().map(|output| output.stdout).unwrap_or_default();
    let output = String::from_utf8_lossy(&output);
    let (mut found, mut address, mut lines) = (HashMap::new(), 0, output.lines());
    // Each address is followed by a function and a place, for each level of inlining.
    while let Some(line) = lines.next() {
        if let Some(digits) = line.strip_prefix("0x") {
            address = u64::from_str_radix(digits, 16).unwrap_or(0);
        } else if let Some((file, rest)) = lines.next().and_then(|place| place.rsplit_once(':'))
            && let Some(Ok(number @ 1..)) = rest.split(' ').next().map(str::parse)
            && is_the_users(file)
            && !line.contains("__device_stub__")
        {
            found.entry(address).or_insert((file.replace("/./", "/"), number));
        }
    }
    found
}
