//! Barriers, warp operations and polling loops: who waits for whom, and what happens when nobody comes.

use warploom_engine::FaultKind::{self, Cancelled, Deadlock};
use warploom_interpreter::{Event, Observer, polls};

use crate::device::{SIGNAL, kernel, run, run_with};

/// Thread 0 runs `first`, and the others `rest`.
fn parted(first: &str, rest: &str) -> String {
    format!("v5: pred = eq v1, v10\nbranch v5, bb1, bb2\nbb1:\n{first}\nreturn\nbb2:\n{rest}\nreturn")
}

/// Goes round while the word at `offset` is zero, with `extra` in each trip.
fn spin(offset: usize, extra: &str) -> String {
    format!(
        "jump bb1
    bb1:
        v20: b32 = load.global.volatile v0+{offset}
        {extra}
        v21: pred = eq v20, v10
        branch v21, bb1, bb2
    bb2:
        return"
    )
}

#[test]
fn threads_that_wait_in_vain_are_a_deadlock() {
    let deadlocks = [
        parted("barrier.sync v10 @ file0:4:0", "barrier.sync v11"),
        parted("warp_sync v13 @ file0:4:0", "barrier.sync v10"),
        parted("v20: b32 = ballot v13, v5 @ file0:4:0", "warp_sync v13"),
        "v20: b32 = const 96\nbarrier.sync.counted v11, v20 @ file0:4:0\nreturn".to_owned(),
    ];
    deadlocks.iter().for_each(|body| assert_eq!(run(64, body).unwrap_err(), (Deadlock, 4), "{body}"));
}

#[test]
fn a_lane_that_has_exited_is_not_waited_for_and_offers_zero() {
    let body = parted("", "v20: b32 = sub v1, v11\nv21: b32 = shuffle v13, v12, v20\nstore.global v2, v21");
    assert_eq!(run(4, &body).unwrap().words, [0, 0, 2, 2]);
}

#[test]
fn a_block_that_only_polls_pauses() {
    assert!(polls(&kernel(&spin(0, ""))));
    assert_eq!(run(64, &spin(4 * SIGNAL, "")).unwrap().pauses, 1);
    assert_eq!(run(64, &spin(4 * SIGNAL, "v22: b32 = atomic.add.global v0, v11")).unwrap().pauses, 1);
    assert_eq!(run(64, &spin(4 * SIGNAL, "barrier.sync v10")).unwrap().pauses, 1);
    assert_eq!(run(64, &spin(0, "")).unwrap_err().0, Cancelled);
}

#[test]
fn an_atomic_whose_result_is_unused_is_not_polling() {
    let body = spin(0, "v22: b32 = atomic.add.global v0, v11").replace(".volatile", "");
    assert!(!polls(&kernel(&body)));
}

#[test]
fn a_lock_goes_round_a_block_without_a_pause() {
    let body = "
        jump bb1
    bb1:
        v20: b32 = atomic.cas.shared v10, v10, v11
        v21: pred = eq v20, v10
        branch v21, bb2, bb1
    bb2:
        v22: b32 = load.shared.volatile v10+4
        v23: b32 = add v22, v11
        store.shared.volatile v10+4, v23
        store.global v2, v22
        v24: b32 = atomic.exch.shared v10, v10
        return";
    let mut finished = run(70, body).unwrap();
    finished.words.sort_unstable();
    assert_eq!((finished.words, finished.pauses), ((0..70).collect(), 0));
}

#[derive(Default)]
struct Diary(Vec<String>);

impl Observer for Diary {
    fn step(&mut self, event: &Event) -> Result<(), FaultKind> {
        let inst = event.inst().filter(|inst| !inst.op.is_pure() && inst.results.is_empty());
        self.0
            .extend(inst.map(|inst| format!("{} {}:{:x}", inst.op.mnemonic(), event.warp(), event.lanes())));
        Ok(())
    }

    fn barrier(&mut self, number: u32, warps: u32) {
        self.0.push(format!("open {number} {warps:b}"));
    }

    fn meeting(&mut self, warp: u32, lanes: u32) {
        self.0.push(format!("met {warp}:{lanes:x}"));
    }
}

#[test]
fn an_observer_hears_who_meets() {
    let (mut diary, both) = (Diary::default(), "warp_sync v13\nbarrier.sync v11");
    run_with(34, &parted(both, both), Some(&mut diary)).unwrap();
    let expected = "warp_sync 0:1, warp_sync 0:fffffffe, met 0:ffffffff, barrier.sync 0:1, barrier.sync 0:fffffffe, \
                    warp_sync 1:3, met 1:3, barrier.sync 1:3, open 1 11";
    assert_eq!(diary.0.join(", "), expected);
}
