//! Writes the Rust items and the C headers that follow from `declarations/`.

fn main() {
    warploom_generator::build_apis();
}
