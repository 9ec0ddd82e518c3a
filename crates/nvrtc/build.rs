fn main() {
    warploom_generator::build_library();
}
