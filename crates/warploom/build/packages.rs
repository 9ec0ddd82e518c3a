//! The toolkit's links into NVIDIA's packages. They lead nowhere until a package is installed.

use warploom_packages::CCCL;

use crate::Entry;

/// Where each link is, and what it leads to in CCCL. A host compiler is often given only `include`.
const LINKS: [(&str, &str); 6] = [
    ("include/cccl", "include/cccl"),
    ("include/cub", "include/cccl/cub"),
    ("include/cuda", "include/cccl/cuda"),
    ("include/nv", "include/cccl/nv"),
    ("include/thrust", "include/cccl/thrust"),
    ("share/cmake", "lib/cmake"),
];

pub fn links() -> [(String, Entry); 6] {
    LINKS.map(|(link, part)| {
        (link.into(), Entry::Link(format!("../../{}/{}/{part}", CCCL.folder(), CCCL.contents).leak()))
    })
}
