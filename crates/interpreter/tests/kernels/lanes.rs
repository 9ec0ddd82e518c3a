//! Which lanes run together, and what each computes.

use std::sync::Arc;

use warploom_engine::FaultKind;
use warploom_interpreter::{Event, Observer};
use warploom_ir::{BinaryOp, Comparison, Conversion, Kernel, Op, Type, UnaryOp, eval};

use crate::device::{is_well_formed, kernel, run, run_with};

#[test]
fn lanes_join_at_the_top_of_each_trip_and_after_the_loop() {
    // Thread t makes t + 1 trips. Odd threads take a short cut back, and all add up who is with them.
    let body = "
        jump bb1(v10, v10)
    bb1(v20: b32, v21: b32):
        v22: b32 = active_mask
        v23: b32 = add v21, v22
        v24: b32 = add v20, v11
        v25: pred = eq v20, v1
        branch v25, bb4, bb2
    bb2:
        v26: b32 = and v1, v11
        v27: pred = eq v26, v11
        branch v27, bb1(v24, v23), bb3
    bb3:
        jump bb1(v24, v23)
    bb4:
        v28: b32 = active_mask
        store.global v2, v23
        v29: b32 = atomic.add.global v2, v28
        return";
    assert_eq!(run(4, body).unwrap().words, [15 + 15, 29 + 15, 41 + 15, 49 + 15]);
}

#[test]
fn an_edge_can_swap_values() {
    let body = "
        jump bb1(v11, v12, v1)
    bb1(v20: b32, v21: b32, v22: b32):
        v23: b32 = sub v22, v11
        v24: pred = eq v22, v10
        branch v24, bb2, bb1(v21, v20, v23)
    bb2:
        store.global v2, v20
        return";
    assert_eq!(run(5, body).unwrap().words, [1, 2, 1, 2, 1]);
}

#[test]
fn recursion_keeps_each_call_s_values_and_ends_in_an_overflow() {
    let body = |argument: &str| {
        format!(
            r#"v20: b32 = call fn1, {argument}
            store.global v2, v20
            return
        }}
        fn1 "fibonacci" -> b32 frame 0 align 0 {{
        bb0(v0: b32):
            v1: b32 = const 1
            v2: pred = ule v0, v1
            branch v2, bb1, bb2
        bb1:
            return v0
        bb2:
            v3: b32 = sub v0, v1
            v4: b32 = call fn1, v3  @ file0:7:0
            v5: b32 = sub v3, v1
            v6: b32 = call fn1, v5
            v7: b32 = add v4, v6
            return v7"#
        )
    };
    assert_eq!(run(10, &body("v1")).unwrap().words, [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]);
    assert_eq!(run(10, &body("v13")).unwrap_err(), (FaultKind::StackOverflow, 7));
}

/// Compares each result with `eval`, when it is passed to the `select` that follows.
struct Oracle {
    kernel: Arc<Kernel>,
    expected: Option<[u64; 32]>,
    compared: usize,
}

impl Observer for Oracle {
    fn step(&mut self, event: &Event) -> Result<(), FaultKind> {
        let Some(inst) = event.inst() else { return Ok(()) };
        if let Some(expected) = self.expected.take() {
            let result = self.kernel.functions[event.function()].types[inst.results[0]];
            // Any NaN will do, since the compiler may swap the arguments of an addition.
            let is_nan =
                |bits: u64| result >= Type::B32 && eval::compare(Comparison::Unordered, result, bits, bits);
            for (found, expected) in event.argument(1).into_iter().zip(expected) {
                assert!(
                    found == expected || (is_nan(found) && is_nan(expected)),
                    "{found:#x}, not {expected:#x}"
                );
            }
            self.compared += 1;
        } else if inst.location.is_some() {
            let types = &self.kernel.functions[event.function()].types;
            let (from, to) = (types[inst.args[0]], types[inst.results[0]]);
            let args =
                |lane| (0..inst.args.len()).map(|index| event.argument(index)[lane]).collect::<Vec<_>>();
            self.expected =
                Some(std::array::from_fn(|lane| eval::pure(inst.op, from, to, &args(lane)).unwrap()));
        }
        Ok(())
    }
}

#[test]
fn the_tables_of_vectorised_steps_agree_with_eval() {
    // v30 to v34 and v35 to v39 are two arguments in each type. The second is often small.
    let arguments = "
        v20: b64 = const 0x9e3779b97f4a7c15
        v34: b64 = mul v4, v20
        v21: b64 = const 59
        v22: b64 = ushr v34, v21
        v23: b64 = mul v34, v34
        v30: pred = slt v34, v23
        v35: pred = ult v22, v4
        v39: b64 = select v30, v22, v23
        v31: b8 = trunc v34
        v32: b16 = trunc v34
        v33: b32 = trunc v34
        v36: b8 = trunc v39
        v37: b16 = trunc v39
        v38: b32 = trunc v39";
    let unary =
        UnaryOp::ALL.iter().map(|&op| Op::Unary(op)).chain(Conversion::ALL.iter().map(|&op| Op::Convert(op)));
    let binary = BinaryOp::ALL
        .iter()
        .map(|&op| Op::Binary(op))
        .chain(Comparison::ALL.iter().map(|&op| Op::Compare(op)));
    let mut compared = 0;
    for (op, count) in unary.map(|op| (op, 1)).chain(binary.map(|op| (op, 2))) {
        for (from, to) in (0..5).flat_map(|from| Type::ALL.iter().map(move |to| (from, to))) {
            let args = [format!("v{}", 30 + from), format!("v{}", 35 + from)][..count].join(", ");
            let inst = format!("v40: {to} = {} {args} @ file0:1:1", op.mnemonic());
            let body = format!("{arguments}\n{inst}\nv41: {to} = select v30, v40, v40\nreturn");
            if is_well_formed(&body) {
                let mut oracle = Oracle { kernel: kernel(&body), expected: None, compared: 0 };
                run_with(64, &body, Some(&mut oracle)).unwrap();
                compared += oracle.compared;
            }
        }
    }
    assert!(compared > 400, "{compared}");
}
