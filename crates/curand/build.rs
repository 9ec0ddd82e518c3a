//! Writes the types and exports that follow from `library.api`.

fn main() {
    warploom_generator::build_library();
}
