R"table(
# The rows in which some threads of a block wait for others, which only the interpreter runs.
# table.inc gives the notation, and control/waiting_instructions.cu runs them.

setp.ne.u32 Q, A_few, 3; <bar.red,barrier.red>.<and,or>.pred P, 2, 128, Q
mov.u32 t, %tid.x; setp.lt.u32 P, t, 64; @P <bar,barrier>.arrive 4, 128; @!P barrier.sync 4, 128; bar.sync 0
mbarrier.init.shared.b64 [S], 2; cp.async.mbarrier.arrive.noinc.shared.b64 [S]; cp.async.mbarrier.arrive.shared::cta.b64 [S];
  mbarrier.arrive_drop.release.cta.shared::cta.b64 wide, [S]; WAIT: mbarrier.test_wait.shared::cta.b64 P, [S], wide; @!P bra WAIT;
  mbarrier.inval.shared::cta.b64 [S]; st.shared.b64 [S], 0
)table"
