//! What NVTX's headers call, if this library is in the process.

use std::borrow::Cow;

use warploom_api::In;

/// NVTX's answer to a pop without a push.
const FAILED: i32 = -1;

#[unsafe(no_mangle)]
extern "C" fn warploom_push_range(domain: In<u8>, name: In<u8>) -> i32 {
    warploom_profiler::push_range(&text(domain), &text(name)).map_or(FAILED, |depth| depth as i32)
}

#[unsafe(no_mangle)]
extern "C" fn warploom_pop_range(domain: In<u8>) -> i32 {
    warploom_profiler::pop_range(&text(domain)).map_or(FAILED, |depth| depth as i32)
}

fn text(text: In<'_, u8>) -> Cow<'_, str> {
    if text.is_null() { "".into() } else { text.string().unwrap_or_default().to_string_lossy() }
}
