//! Addresses are tested on the fast paths and the slow ones alike.

use warploom_engine::FaultKind::{IllegalAddress, Misaligned};

use crate::device::{START, WORDS, run};

const END: u64 = START + 4 * WORDS as u64;

#[test]
fn the_first_lane_outside_is_named() {
    for access in [
        "v20: b32 = load.global v2+900",
        "store.generic v2+900, v1",
        "v20: b32 = atomic.add.global v2+900, v1",
    ] {
        let body = format!("{access} @ file0:3:0\nreturn");
        assert!(run(31, &body).is_ok());
        assert_eq!(run(32, &body).unwrap_err(), (IllegalAddress(Some(END)), 3));
    }
    assert_eq!(run(32, "store.global v2-4, v1\nreturn").unwrap_err().0, IllegalAddress(Some(START - 4)));
    assert!(matches!(run(32, "v20: b32 = load.shared v3-4\nreturn"), Err((IllegalAddress(_), _))));
}

#[test]
fn a_vector_is_aligned_to_its_whole_size() {
    let loads = |offset: u32| {
        [
            format!("v20: b32 = load.global v2+{}", offset / 16),
            format!("v20: b32, v21: b32 = load.shared v10+{}", offset / 4),
            format!("v20: b64, v21: b64, v22: b64, v23: b64 = load.global v0+{offset}"),
        ]
    };
    for threads in [1, 32] {
        loads(64).iter().for_each(|load| assert!(run(threads, &format!("{load}\nreturn")).is_ok()));
        for load in loads(16) {
            assert_eq!(run(threads, &format!("{load}\nreturn")).unwrap_err().0, Misaligned, "{load}");
        }
    }
}

#[test]
fn parameters_cannot_be_written_through_a_generic_address() {
    let fault =
        run(1, "v20: b64 = param_window\nv21: b8 = const 1\nstore.generic v20, v21\nreturn").unwrap_err();
    assert!(matches!(fault.0, IllegalAddress(_)));
}

#[test]
fn one_generic_access_can_reach_two_spaces() {
    let body = "
        store.shared v10, v12
        store.global v0+512, v11
        v20: b64 = shared_window
        v21: b64 = const 512
        v22: b64 = add v0, v21
        v23: b32 = and v1, v11
        v24: pred = eq v23, v10
        v25: b64 = select v24, v20, v22
        v26: b32 = atomic.add.generic v25, v12
        store.global v2, v26
        return";
    assert_eq!(run(6, body).unwrap().words, [2, 1, 4, 3, 6, 5]);
}
