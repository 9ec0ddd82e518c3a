use expect_test::{Expect, expect};

use crate::{ErrorKind, Program};

const HEADER: &str = ".version 8.0\n.target sm_80\n.address_size 64\n";

fn program(text: &str) -> Program {
    Program::parse(&format!("{HEADER}{text}")).unwrap()
}

/// A kernel `k` with plenty of registers, and its one argument in `%rd0`.
fn kernel(body: &str) -> String {
    format!(
        ".entry k(.param .u64 data) {{ .reg .pred %p<9>; .reg .b32 %r<9>; .reg .b64 %rd<9>;
        ld.param.u64 %rd0, [data];\n{body}\n}}"
    )
}

/// The functions of kernel `k`, without their locations.
fn lowers_to(text: &str, ir: Expect) {
    let kernel = program(text).kernel("k").unwrap();
    kernel.verify().unwrap();
    let text = kernel.to_string();
    let lines = text.lines().skip_while(|line| !line.starts_with("bb0"));
    ir.assert_eq(&lines.map(|line| line.split("  @").next().unwrap().to_owned() + "\n").collect::<String>());
}

fn refuses(body: &str, kind: ErrorKind, message: Expect) {
    let error = program(&kernel(body)).kernel("k").unwrap_err();
    message.assert_eq(&error.message);
    assert_eq!(error.kind, kind);
}

#[test]
fn only_registers_that_change_become_parameters_even_in_an_irreducible_loop() {
    let body = "ld.global.v2.u32 {%r0, %r1}, [%rd0]; setp.eq.u32 %p0, %r0, 0; mov.b32 %r2, %r1; @%p0 bra B;
        A: add.u32 %r0, %r0, %r2; mov.b32 %r2, %r1; add.u32 %r3, %r3, 1;
        B: setp.lt.u32 %p1, %r0, %r2; @%p1 bra A;
        st.global.u32 [%rd0], %r0;";
    lowers_to(
        &kernel(body),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = const 0
            v2: b64 = load.param v0
            v3: b32, v4: b32 = load.global v2
            v5: pred = eq v3, v1
            branch v5, bb3(v3), bb1
        bb1:
            jump bb2(v3)
        bb2(v6: b32):
            v7: b32 = add v6, v4
            jump bb3(v7)
        bb3(v8: b32):
            v9: pred = ult v8, v4
            branch v9, bb2(v8), bb4
        bb4:
            store.global v2, v8
            return
        }
    "#]],
    );
}

#[test]
fn a_guard_is_a_select_or_a_branch() {
    let body = "mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 7; @!%p0 add.u32 %r0, %r0, 1; @%p0 st.global.u32 [%rd0], %r0;";
    lowers_to(
        &kernel(body),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = thread_idx.x
            v2: b32 = const 7
            v3: b32 = const 1
            v4: b64 = load.param v0
            v5: pred = ult v1, v2
            v6: b32 = add v1, v3
            v7: b32 = select v5, v1, v6
            branch v5, bb1, bb2
        bb1:
            store.global v4, v7
            jump bb2
        bb2:
            return
        }
    "#]],
    );
}

#[test]
fn shared_addresses_are_computed_in_32_bits() {
    let body = ".shared .align 4 .b8 tile[64];
        mov.u32 %r0, %tid.x; mul.wide.u32 %rd1, %r0, 4; mov.u64 %rd2, tile; add.s64 %rd2, %rd2, %rd1;
        TOP: ld.shared.u32 %r1, [%rd2]; add.s64 %rd2, %rd2, 4; setp.ne.u32 %p0, %r1, 0; @%p0 bra TOP;";
    lowers_to(
        &kernel(body),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = thread_idx.x
            v2: b32 = const 4
            v3: b32 = address var1
            v4: b32 = const 0
            v5: b64 = load.param v0
            v6: b32 = mul v1, v2
            v7: b32 = add v3, v6
            jump bb1(v7)
        bb1(v8: b32):
            v9: b32 = load.shared v8
            v10: b32 = add v8, v2
            v11: pred = ne v9, v4
            branch v11, bb1(v10), bb2
        bb2:
            return
        }
    "#]],
    );
}

#[test]
fn a_nan_is_mended_after_a_loop_and_loaded_bits_are_left_alone() {
    let body = "ld.global.f32 %r0, [%rd0]; mov.b32 %r1, %r0;
        TOP: fma.rn.f32 %r1, %r1, %r1, %r0; setp.lt.f32 %p0, %r1, 9.0; @%p0 bra TOP;
        setp.gt.f32 %p1, %r0, 0.0; selp.f32 %r2, %r1, %r0, %p1; st.global.f32 [%rd0], %r2;";
    lowers_to(
        &kernel(body),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = const 0
            v2: b32 = const 0x41100000
            v3: b64 = load.param v0
            v4: b32 = load.global v3
            jump bb1(v4)
        bb1(v5: b32):
            v6: b32 = fma v5, v5, v4
            v7: pred = flt v6, v2
            branch v7, bb1(v6), bb2
        bb2:
            v8: pred = flt v1, v4
            v9: b32 = canonical_nan v6
            v10: b32 = select v8, v9, v4
            store.global v3, v10
            return
        }
    "#]],
    );
}

#[test]
fn a_shuffle_from_one_lane_has_a_uniform_source() {
    let body = "mov.u32 %r0, %tid.x; mov.b32 %r1, 31; bra NEXT;
        NEXT: shfl.sync.idx.b32 %r0, %r0, 5, %r1, -1; st.global.u32 [%rd0], %r0;";
    lowers_to(
        &kernel(body),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = thread_idx.x
            v2: b32 = const 0xffffffff
            v3: b32 = const 5
            v4: b64 = load.param v0
            v5: b32 = shuffle v2, v1, v3
            store.global v4, v5
            return
        }
    "#]],
    );
}

#[test]
fn an_indirect_call_tries_the_functions_that_could_be_meant() {
    let functions = ".func fits(.param .b32 a) { exit; } .func never_named(.param .b32 a) {} .func too_wide(.param .b64 a) {}
        .global .u64 table[2] = {fits, too_wide};";
    let body =
        "{ .param .b32 a; st.param.b32 [a], 7; P: .callprototype _ (.param .b32 _); call %rd0, (a), P; }";
    lowers_to(
        &format!("{functions}{}", kernel(body)),
        expect![[r#"
        bb0:
            v0: b32 = address var0
            v1: b32 = const 7
            v2: b64 = const 16
            v3: b64 = load.param v0
            v4: pred = eq v3, v2
            branch v4, bb1, bb2
        bb1:
            call fn1, v1
            return
        bb2:
            trap
            exit
        }

        fn1 "fits" frame 0 align 0 {
        bb0(v0: b32):
            exit
        }
    "#]],
    );
}

#[test]
fn modules_link_by_strength_and_keep_their_private_names() {
    let first = format!(
        ".extern .global .u32 shared_count; .global .u32 own = 1; .weak .func hook() {{ trap; }}
         .visible .global .u64 pointer = generic(shared_count)+4; {}",
        kernel("call hook;")
    );
    let second = ".visible .global .u32 shared_count; .global .u32 own = 2; .visible .func hook() { st.global.u32 [own], 3; }";
    let program = program(&format!("{first}\n{HEADER}{second}"));
    let globals = program.globals();
    assert_eq!(
        globals.iter().map(|it| &*it.name).collect::<Vec<_>>(),
        ["own", "pointer", "shared_count", "own.1"]
    );
    assert_eq!(globals[1].relocated(&[0x100, 0x200, 0x300, 0x400]), 0x304u64.to_le_bytes());
    assert!(program.kernel("k").unwrap().variables.values().any(|variable| variable.name == "own.1"));

    let twice = Program::parse(&format!("{HEADER}{second}\n{HEADER}{second}")).err().unwrap();
    expect!["PTX line 8: `shared_count` is defined twice"].assert_eq(&twice.message);
}

#[test]
fn dynamic_shared_memory_follows_the_static() {
    let body = ".shared .b8 flags[3]; st.shared.u8 [rest], 1; st.shared.u8 [flags], 1;";
    let kernel =
        program(&format!(".extern .shared .align 4 .b8 rest[]; {}", kernel(body))).kernel("k").unwrap();
    assert_eq!(kernel.variables.values().skip(1).map(|it| it.offset).collect::<Vec<_>>(), [16, 0]);
    assert_eq!(kernel.shared_size, 16);
}

#[test]
fn refusals_name_the_instruction_and_its_place() {
    use ErrorKind::{Invalid, Unsupported};
    refuses(
        "frobnicate.u32 %r0, 1;",
        Invalid,
        expect!["PTX line 6: `frobnicate.u32`: PTX has no such instruction"],
    );
    refuses("mov.u32 %r9, 1;", Invalid, expect!["PTX line 6: `mov.u32`: `%r9` is not declared"]);
    refuses("add.u32 %r0, 1;", Invalid, expect!["PTX line 6: `add.u32`: expected 3 operands, found 2"]);
    refuses(
        "add.u64 %rd0, %r0, 1;",
        Invalid,
        expect!["PTX line 6: `add.u64`: a .b32 register cannot stand for a .u64"],
    );
    refuses(
        "not.pred %p0, %p1+1;",
        Invalid,
        expect!["PTX line 6: `not.pred`: a .b8 register cannot stand for a .pred"],
    );
    refuses("{ INNER: } bra INNER;", Invalid, expect!["PTX line 6: `bra`: `INNER` is not declared"]);
    refuses(
        "ld.shared::cluster.u32 %r0, [%r0];",
        Unsupported,
        expect!["PTX line 6: `ld.shared::cluster.u32`: this instruction is not supported"],
    );
    refuses(
        "mov.u32 %r0, %cluster_ctarank;",
        Unsupported,
        expect!["PTX line 6: `mov.u32`: `%cluster_ctarank` is not supported"],
    );
    assert_eq!(Program::parse(".version 99.0\n.target sm_80").err().unwrap().kind, ErrorKind::TooNew);
}

#[test]
fn a_refusal_names_the_users_line_and_spares_other_kernels() {
    let body = r#".loc 1 14 3
        .loc 2 80 1, function_name f, inlined_at 1 14 3
        .loc 3 9 1, function_name g, inlined_at 2 80 1
        wgmma.fence.sync.aligned;"#;
    let files = r#".file 1 "gemm.cu" .file 2 "/opt/include/mma.h" .file 3 "/opt/include/warploom/tiles.h""#;
    let program = program(&format!("{} .entry plain() {{ ret; }} {files}", kernel(body)));
    expect!["gemm.cu:14 (PTX line 9): `wgmma.fence.sync.aligned`: this instruction is not supported"]
        .assert_eq(&program.kernel("k").unwrap_err().message);
    program.kernel("plain").unwrap();
}

#[test]
fn nvcc_s_device_runtime_is_supplied() {
    let declarations =
        ".extern .func (.param .b32 s) __cudaCDP2LaunchDeviceV2(.param .b64 b, .param .b64 s2);";
    let program =
        program(&format!("{declarations}{}", kernel("call (%r0), __cudaCDP2LaunchDeviceV2, (%rd0, 0);")));
    let launches = |op: &_| *op == warploom_ir::Op::Service(warploom_ir::Service::Launch);
    assert!(program.kernel("k").unwrap().uses(launches));
}

/// Gives every row modifiers and operands at random: each try is refused, or is well formed.
#[test]
fn no_mixture_of_modifiers_and_operands_panics() {
    const OPERANDS: &str = "%p1 !%p1 %h %r1 %r1 %r2 %r3 %rd1 %rd2 4 16 1.5 _ %r1|%p1 {%r1} {%r1,%r2} {%rd1,%rd2} %v %q \
        {%r1,%r2,%r3,%r4} {%r1,%r2,%r3,%r4,%r1,%r2,%r3,%r4} [%rd0] [%r1+4] [data] [tile] [arg+6] tile k L %r1.b1 %r1.h32 \
        (%r1) (arg) f [%rd0,{%r1,%r2}] %tid.x {}";
    let operands: Vec<_> = OPERANDS.split(' ').collect();
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    for row in crate::opcodes::rows() {
        let names: Vec<_> = row.names.split(' ').collect();
        let lists: Vec<Vec<_>> = row.modifiers.iter().map(|list| list.split(' ').collect()).collect();
        for _ in 0..400 {
            let mut text = names[below(names.len())].to_owned();
            for _ in 0..if lists.is_empty() { 0 } else { 1 + below(3) * below(5) } {
                let list = &lists[below(lists.len())];
                text = format!("{text}.{}", list[below(list.len())]);
            }
            let usual = ["%rd1", "%r1"][below(2)];
            let chosen: Vec<_> = (0..below(6))
                .map(|_| if below(2) == 0 { usual } else { operands[below(operands.len())] })
                .collect();
            let body = format!(
                ".reg .b16 %h; .reg .v2 .b32 %v; .reg .b128 %q; .shared .b8 tile[8]; .param .b8 arg[8]; L: {text} {};",
                chosen.join(", ")
            );
            let module = format!("{HEADER}.func f(.reg .b32 a) {{}} {}", kernel(&body));
            let sound = || {
                Program::parse(&module)
                    .and_then(|program| program.kernel("k"))
                    .map_or(Ok(()), |kernel| kernel.verify())
            };
            let verdict = std::panic::catch_unwind(sound);
            assert!(matches!(verdict, Ok(Ok(()))), "{text} {chosen:?}: {verdict:?}");
        }
    }
}
