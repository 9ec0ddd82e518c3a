R"table(
# One row is one line of the recorded output. An indented line continues its row.
#
#   <x,y,>       each alternative in turn
#   A B C        inputs of the opcode's last type; A_f32 names the type (inputs.h has them), and A4 is a vector of four
#   D E F        results of the opcode's first type, likewise
#   P Q          predicate results
#   M N          inputs that suit a shift or a bit position
#   G S L        the address of 16 global, shared or local bytes that start as inputs (G as A) and end as results
#   T W          the address of a table of random bytes, and of 2048 bytes of results for each warp
#   I_2d U_2d    a texture and a surface of that geometry
#   ~ ulps abs   an approximate instruction, which is judged against this bound

# Integers
<add,sub>.<s16,u16,s32,u32,s64,u64> D, A, B
<add,sub>.sat.s32 D, A, B
<mul.lo,mul.hi>.<s16,u16,s32,u32,s64,u64> D, A, B
mul.wide.<s16,u16> D_b32, A, B
mul.wide.<s32,u32> D_b64, A, B
<mad.lo,mad.hi>.<s16,u16,s32,u32,s64,u64> D, A, B, C
mad.wide.<s16,u16> D_b32, A, B, C_b32
mad.wide.<s32,u32> D_b64, A, B, C_b64
<mad,mad24>.hi.sat.s32 D, A, B, C
mul24.<lo,hi>.<s32,u32> D, A, B
mad24.<lo,hi>.<s32,u32> D, A, B, C
sad.<s16,u16,s32,u32,s64,u64> D, A, B, C
div.<s16,u16> D, A, B
div.<s32,u32> D, A, B
div.<s64,u64> D, A, B
rem.<s16,u16> D, A, B
rem.<s32,u32> D, A, B
rem.<s64,u64> D, A, B
<abs,neg>.<s16,s32,s64> D, A
<min,max>.<s16,u16,s32,u32,s64,u64> D, A, B
dp4a.<u32,s32>.<u32,s32> D, A, B, C
dp2a.<lo,hi>.<u32,s32>.<u32,s32> D, A, B, C

# Carry chains
add.cc.<u32,s32,u64,s64> D, A, B; addc.u32 E, 0, 0
sub.cc.<u32,s32,u64,s64> D, A, B; subc.u32 E, 0, 0
add.cc.u32 D, C, C; addc<.cc,>.<u32,s32,u64,s64> E, A, B; addc.u32 F, 0, 0
sub.cc.u32 D, A, C; subc<.cc,>.<u32,s32,u64,s64> E, A, B; subc.u32 F, 0, 0
mad.<lo,hi>.cc.<u32,s32,u64,s64> D, A, B, C; addc.u32 E, 0, 0
add.cc.u32 D, A, C; madc.<lo,hi><.cc,>.<u32,s32,u64,s64> E, A, B, C; addc.u32 F, 0, 0
add.cc.u32 D, A, B; subc.cc.u32 E, B, C; addc.u32 F, 0, 0
add.cc.u32 D, A, B; @A_pred add.cc.u32 E, B, C; addc.u32 F, 0, 0

# Logic and bits
<and,or,xor>.<pred,b16,b32,b64> D, A, B
not.<pred,b16,b32,b64> D, A
cnot.<b16,b32,b64> D, A
lop3.b32 D, A, B, C, <0,0x01,0x1e,0x80,0x96,0xca,0xe8,0xf8,0x5a,0x33,0xff>
lop3.<and,or>.b32 D|P, A, B, C, 0x80, A_pred
shl.<b16,b32,b64> D, B, N
shr.<b16,u16,s16,b32,u32,s32,b64,u64,s64> D, B, N
<shl.b32,shr.s32,shr.u64> D, A, <0,5,31,32,70>
shf.<l,r>.<clamp,wrap>.b32 D, B, C, N
<popc,clz>.<b32,b64> D_b32, A
bfind<.shiftamt,>.<u32,s32,u64,s64> D_b32, A
brev.<b32,b64> D, A
bfe.<u32,s32> D, C, M, N
bfe.<u64,s64> D, C, M, N
bfi.b32 D, B, C, M, N
bfi.b64 D, B, C, M, N
<bfe.u32,bfe.s32> D, A, <0,8,28>, <0,8,32>
szext.<clamp,wrap>.<u32,s32> D, B, N
bmsk.<clamp,wrap>.b32 D, M, N
and.b32 t, N, 31; rem.s32 E, B, 34; fns.b32 D, C, t, E_s32
prmt.b32 D, A, B, <C,0x3210,0x7531,0x9180,0x5410>
prmt.b32.<f4e,b4e,rc8,ecl,ecr,rc16> D, A, B, C

# Floats
<add,sub,mul><.rn,><.ftz,><.sat,>.f32 D, A, B
<add,sub,mul>.<rz,rm,rp><.ftz,.sat,>.f32 D, A, B
<add,sub,mul><.rn,.rz,.rm,.rp,>.f64 D, A, B
<fma,mad>.<rn,rz,rm,rp><.ftz,.sat,>.f32 D, A, B, C
<fma,mad>.<rn,rz,rm,rp>.f64 D, A, B, C
div.<rn,rz,rm,rp><.ftz.f32,.f32,.f64> D, A, B
<rcp,sqrt>.<rn,rz,rm,rp><.ftz.f32,.f32,.f64> D, A
mul.<rn,rz,rp>.ftz.f32 D, A, <0f3f7ffffe,0f3f7fffff>
fma.<rn,rm>.ftz.f32 D, A, <0f3f7ffffe,0f3f7fffff>, 0.0
mov.b16 E, 0x3bfe; mul.ftz.f16 D, A, E_b16
mov.b16 E, 0x3bfe; fma.rn.ftz.f16 D, A, E_b16, D
cvt.f64.f32 wide, A; mul.rn.f64 wide, wide, <0.99999999,0.99999995>; cvt.rn.ftz.f32.f64 D, wide
<abs,neg><.ftz,>.f32 D, A
<abs,neg>.f64 D, A
<min,max><.ftz,><.NaN,>.f32 D, A, B
<min,max><.NaN,>.xorsign.abs.f32 D, A, B
<min,max>.f64 D, A, B
copysign.<f32,f64> D, A, B
testp.<finite,infinite,number,notanumber,normal,subnormal>.<f32,f64> P, A

# The bits of a NaN, seen through other instructions
sub.f32 t, A, B; shr.u32 D, t, 1
sub.f32 t, A, B; selp.f32 D, t, C, A_pred
mov.f32 D, C; @A_pred bra OVER; mul.f32 D_f32, A_f32, B_f32; OVER: mov.b32 E, 1
mul.f32 t, A, B; cvt.f64.f32 wide, t; shr.u64 D, wide, 51

# Approximations
div.<approx,full><.ftz,>.f32 D, A, B ~ 2.5 0
<rcp,sqrt,rsqrt>.approx<.ftz,>.f32 D, A ~ 2.5 0
rsqrt.approx.f64 D, A ~ 2 0
<rcp,rsqrt>.approx.ftz.f64 D, A ~ 1e10 0
<sin,cos>.approx<.ftz,>.f32 D, A ~ 0 3.6e-7
lg2.approx<.ftz,>.f32 D, A ~ 2.5 2.4e-7
ex2.approx<.ftz,>.f32 D, A ~ 2.5 0
tanh.approx.f32 D, A ~ 8192 0
ex2.approx.<f16,f16x2,ftz.bf16,ftz.bf16x2> D, A ~ 2 0
tanh.approx.<f16,f16x2,bf16,bf16x2> D, A ~ 2 0

# Half and bfloat16
mov.b16 E, <0x3f80,0xbf80>; fma.rn.bf16 D, A, E_b16, B
mov.b16 E, 0x8000; fma.rn.bf16 D, A, B, E_b16
<add,sub,mul><.rn,.ftz,.sat,>.<f16,f16x2> D, A, B
<add,sub,mul>.<bf16,rn.bf16x2> D, A, B
fma.rn<.ftz,.sat,.relu,.ftz.relu,>.<f16,f16x2> D, A, B, C
fma.rn<.relu,>.<bf16,bf16x2> D, A, B, C
<abs,neg>.<f16,f16x2,ftz.f16,ftz.f16x2> D, A
<abs,neg>.<bf16,bf16x2> D, A
<min,max><.NaN,.xorsign.abs,>.<f16,ftz.f16,f16x2> D, A, B
<min,max><.NaN,.NaN.xorsign.abs,>.<bf16,bf16x2> D, A, B

# Comparison and selection
setp.<eq,ne,lt,le,gt,ge>.<s16,u16,s32,u32,s64,u64> P, A, B
setp.<lo,ls,hi,hs>.<u16,u32,u64> P, A, B
setp.<eq,ne>.<b16,b32,b64> P, A, B
setp.<eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan>.<f32,f64> P, A, B
setp.<eq,lt,geu>.<ftz.f32,f16,ftz.f16,bf16> P, A, B
setp.<ne,leu>.<f16x2,ftz.f16x2,bf16x2> P|Q, A, B
setp.lt.<and,or,xor>.<s32,f32,f16x2> P|Q, A, B, <!,>C_pred
set.<eq,ne,lt,le,gt,ge,lo,ls,hi,hs>.u32.u32 D, A, B
set.<equ,neu,ltu,leu,gtu,geu,num,nan>.f32.f32 D, A, B
set.ne.<and,or,xor>.<s32,f32>.<b16,u16,s16,b32,s32,b64,u64,s64,f64> D, A, B, !C_pred
set.gt<.ftz,>.<f16.f16,f16.f32,u16.f16,s32.f16,f16x2.f16x2,u32.f16x2> D, A, B
set.le.<bf16.f32,s16.bf16,bf16x2.bf16x2,s32.bf16x2> D, A, B
selp.<b16,u16,s16,b32,u32,s32,f32,b64,u64,s64,f64> D, A, B, C_pred
slct.<b32,u32,s32,f32>.s32 D, B_b32, C_b32, A
slct.<b16,u16,s16>.f32 D, B_b16, C_b16, A
slct.ftz.<b64,u64,s64,f64>.f32 D, B_b64, C_b64, A

# Conversions
cvt.<u8,s8,u16,s16,u32,s32,u64,s64>.<u8,s8,u16,s16,u32,s32,u64,s64> D, A
cvt.sat.<u8,s8,u16,s16>.<u32,s32,u64,s64> D, A
cvt.sat.<u32.s32,s32.u32,u32.s8,u32.s64,s32.s64,s32.u64,u64.s32,u64.s64,s64.u64,s8.u8,u8.s8> D, A
cvt.<u8,s8,u16,s16>.s32 D_b64, A
cvt.u32.<u8,s8,s16> D, A_b64
cvt.<rn,rz,rm,rp>.f32.<u8,s16,u32,s32,u64,s64> D, A
cvt.<rn,rz,rm,rp>.f64.<s8,u16,u32,s32,u64,s64> D, A
cvt.<rn,rz,rm,rp>.f16.<s16,u32,s32,s64> D, A
cvt.<rn,rz,rm,rp>.bf16.<s16,u32,s32,u64> D, A
cvt.rn.<ftz.f32,sat.f32,sat.f64,sat.f16>.s32 D, A
cvt.<rni,rzi,rmi,rpi>.<u32,s32>.f32 D, A
cvt.<rni,rzi,rmi,rpi>.<u64,s64>.f32 D, A
cvt.<rni,rzi,rmi,rpi>.<u32,s32,u64,s64>.f64 D, A
cvt.<rni,rzi>.<u8,s8,u16,s16>.f32 D, A
cvt.<rni,rzi>.<u8,s8,u16,s16>.f64 D, A
cvt.<rni,rpi>.<u8,s8,u16,s16,u32,s32,u64,s64>.f16 D, A
cvt.<rzi,rmi>.<u16,s16,u32,s32,u64,s64>.bf16 D, A
cvt.<rmi,rpi>.<ftz,sat>.s32.f32 D, A
cvt.<rni,rzi,rmi,rpi>.<f32.f32,ftz.f32.f32,sat.f32.f32,f64.f64> D, A
cvt.<rni,rzi,rmi,rpi>.<f16.f16,bf16.bf16> D, A
cvt.<f32.f32,ftz.f32.f32,sat.f32.f32,f64.f64,sat.f64.f64,sat.f16.f16> D, A
cvt<.ftz,.sat,>.f64.f32 D, A
cvt<.ftz,.sat,>.f32.f16 D, A
cvt.<f32,ftz.f32>.bf16 D, A
cvt.f64.<f16,bf16> D, A
cvt.<rn,rz,rm,rp><.ftz,.sat,>.f32.f64 D, A
cvt.<rn,rz,rm,rp><.ftz,.sat,>.f16.f32 D, A
cvt.<rn,rz,rm,rp>.bf16.f32 D, A
cvt.<rn,rz,rm,rp>.<f16,bf16>.f64 D, A
cvt.rn.<f16.bf16,bf16.f16> D, A
cvt.<rn,rz><.relu,.satfinite>.<f16,bf16>.f32 D, A
cvt.<rn,rz><.relu,.satfinite,>.<f16x2,bf16x2>.f32 D, A, B
cvt.rna<.satfinite,>.tf32.f32 D, A
cvt.<rn,rz><.relu,>.tf32.f32 D, A
cvt.rn.satfinite<.relu,>.<e4m3x2,e5m2x2>.f32 D, A, B
cvt.rn.satfinite<.relu,>.<e4m3x2,e5m2x2>.f16x2 D, A
cvt.rn<.relu,>.f16x2.<e4m3x2,e5m2x2> D, A
cvt.pack.sat.<u16,s16>.s32 D_b32, A, B
cvt.pack.sat.<u8,s8,u4,s4,u2,s2>.s32.b32 D_b32, A, B, C

# Moves and special registers
mov.<pred,b16,u16,s16,b32,u32,s32,f32,b64,u64,s64,f64> D, A
mov.<pred,b16,s32,u64> D, <1,-1>
mov.b32 D, A2_b16; mov.b64 E, A2_b32; mov.b64 F, A4_b16
mov.b32 D2_b16, A; mov.b64 E2_b32, A; mov.b64 F4_b16, A; mov.b64 {_, D_b32}, B
.reg .b8 w, x, y, z; mov.b32 {w, x, y, z}, A; mov.b32 D, {z, x, y, w}; mov.b16 E, {y, w}
.reg .v4 .b32 v; mov.<v4.b32,v4.u32> v, A4; mov.v2.b32 D2, {v.w, v.g}
.reg .b128 q; mov.b128 q, A2_b64; mov.b128 D2_b64, q
mov.f32 D, <-1.5,0f7F800001,0d3FF8000000000001>
mov.u32 D, <%tid,%ntid,%ctaid,%nctaid>.<x,y,z>
mov.u32 D, <%laneid,WARP_SZ,%lanemask_eq,%lanemask_lt,%lanemask_le,%lanemask_gt,%lanemask_ge,%dynamic_smem_size>
@<!,>A_pred add.u32 D, A, B

# Memory
ld<.global,>.<b8,u8,s8,b16,u16,s16,b32,u32,s32,f32,b64,u64,s64,f64> D, [G]
ld.global.<u8,s8,u16,s16,u32,s32> D_b64, [G+8]
ld.global.v2.<s8,u16,b32,f64> D2, [G]
ld.global.v4.<u8,s16,f32> D4, [G]
.reg .b128 q; ld.global.b128 q, [G]; st.shared.b128 [S], q
ld.<weak,volatile,relaxed.cta,relaxed.gpu,acquire.sys,mmio.relaxed.sys>.global.u32 D, [G]
ld.global.<ca,cg,cs,lu,cv,L1::evict_normal,L1::evict_unchanged,L1::evict_first,L1::evict_last,L1::no_allocate>.u32 D, [G]
ld.global.<nc,L2::64B,L2::128B,L2::256B>.u32 D, [T+4]
ldu<.global,>.<b8,u8,s8,b16,u16,s16,b32,u32,s32,f32,b64,u64,s64,f64> D, [T]
ldu.global.v2.u32 D2, [T]; ldu.global.v4.u32 E4, [T]
ld.<shared,shared::cta,volatile.shared>.<s8,u32,b64> D, [S+8]
ld.local.<s8,u32,b64> D, [L+8]
ld.const.<s8,u32,b64> D, [CONSTANTS+24]; ld.const.u32 E, CONSTANTS[1]
ld.<param,param::entry>.u64 wide, [inputs]; sub.u64 D, from, wide
st<.global,>.<b8,u8,s8,b16,u16,s16,b32,u32,s32,f32,b64,u64,s64,f64> [G], B
st.global.<u8,u16,u32> [G+4], B_b64
st.global.v2.<u8,u16,b32,u64> [G], B2
st.global.v4.<u8,s16,f32> [G], B4
st.<weak,volatile,relaxed.cta,relaxed.gpu,release.sys,mmio.relaxed.sys>.global.u32 [G], B
st.global.<wb,cg,cs,wt,L1::evict_normal,L1::evict_unchanged,L1::evict_first,L1::evict_last,L1::no_allocate>.u32 [G], B
st.<shared,shared::cta>.<u8,u32,b64> [S+8], B
st.local.<u8,u32,b64> [L+8], B
@A_pred st.global.u32 [G], B; @B_pred ld.global.u32 D, [G]
cvta.<shared,shared::cta>.u64 wide, S; st.u32 [wide+4], B; cvta.to.shared.u64 wide, wide; ld.shared.u64 D, [wide]
cvta.local.u64 wide, L; st.u32 [wide+4], B; cvta.to.local.u64 wide, wide; ld.local.u64 D, [wide]
cvta.global.u64 wide, G; st.u32 [wide+4], B; cvta.to.global.u64 wide, wide; ld.global.u64 D, [wide]
cvta.const.u64 wide, CONSTANTS; ld.u32 E, [wide+4]; cvta.to.const.u64 wide, wide; ld.const.u64 D, [wide]
cvta.param.u64 wide, inputs; ld.u64 wide, [wide]; sub.u64 D, from, wide
cvta.<shared.u64 wide,shared::cta.u64 wide>, S; isspacep.<global,shared,shared::cta,local,const> P, wide
cvta.local.u64 wide, L; isspacep.<global,shared,local> P, wide; isspacep.<global,shared,local> Q, G
<prefetch.L1,prefetch.global.L2,prefetch.global.L2::evict_last,prefetch.global.L2::evict_normal,prefetchu.L1> [G]
prefetch.local.L1 [L]; applypriority.global.L2::evict_normal [T], 128; applypriority.L2::evict_normal [T], 128
createpolicy.fractional.<L2::evict_last,L2::evict_normal,L2::evict_first,L2::evict_unchanged>.b64 wide, 0.5;
  st.global.L2::cache_hint.u32 [G], B, wide; ld.global.L2::cache_hint.u32 D, [G], wide;
  atom.global.add.L2::cache_hint.u32 E, [G], C, wide; red.global.add.L2::cache_hint.u32 [G], C, wide
setp.eq.u32 P, thread, 5000; @P discard<.global,>.L2 [T], 128
createpolicy.range.global.L2::evict_last.b64 wide, [T], 256, 512; createpolicy.cvt.L2.b64 wide, wide; mov.b32 D, 0
cp.async.ca.<shared,shared::cta>.global [S], [G], <4,8,16>; cp.async.wait_all
st.global.u32 [G], B; cp.async.cg.shared.global<.L2::64B,.L2::128B,.L2::256B> [S], [G], 16; cp.async.commit_group; cp.async.wait_group 0
st.global.u32 [G], B; rem.u32 t, N, 17; cp.async.cg.shared.global [S], [G], 16, <t,0,6,A_pred>; cp.async.wait_all
createpolicy.fractional.L2::evict_last.b64 wide; cp.async.ca.shared.global.L2::cache_hint [S+8], [G], 8, wide; cp.async.wait_all

# Atomics, first alone and then contended
atom<.global,>.<add,min,max>.<u32,s32,u64> D, [G], B
atom.global.<min.s64,max.s64,inc.u32,dec.u32> D, [G], B
atom.global.<and,or,xor,exch>.<b32,b64> D, [G], B
atom.global.cas.<b16,b32,b64> D, [G], B, C
atom.global.cas.b16 D, [G+2], 0, C
atom.global.add.f32 D, [G], B
atom.shared.add.f32 D, [S], B
atom.global.add.f64 D, [G], B
atom.global.add.noftz.<f16,f16x2,bf16,bf16x2> D, [G], B
atom.shared.add.noftz.<f16,f16x2,bf16> D, [S], B
atom.<relaxed.cta,acquire.gpu,release.sys,acq_rel>.<shared,shared::cta>.<add.u32,max.s64,dec.u32,exch.b32> D, [S], B
red<.global,>.<add.u32,add.s32,add.u64,add.f32,add.f64,min.s32,max.s64,inc.u32,dec.u32,and.b32,or.b64,xor.b32> [G], B
red.<relaxed.cta.shared,release.gpu.shared::cta,sys.shared>.add.u32 [S], B
red.global.add.noftz.<f16,f16x2,bf16,bf16x2> [G], B
mov.u32 t, slots; st.shared.b32 [S], B; bar.sync 0; red.shared.<add.u32,min.s32,xor.b32> [t], A; bar.sync 0
mov.u32 t, slots; st.shared.b32 [S], 0; bar.sync 0; red.shared.add.noftz.f16x2 [t], A_smallf16; bar.sync 0

# Control and barriers
@A_pred bra SKIP; mov.b32 D, 1; bra.uni SKIP; trap; brkpt; exit; SKIP: mov.b32 E, 2
LIST: .branchtargets ONE, TWO, ONE, END; brx.idx A_few, LIST; ONE: add.u32 D, D, 1; TWO: add.u32 D, D, 2; END: mov.b32 E, 0
LIST: .branchtargets ONE, END; mov.u32 t, %ctaid.x; and.b32 t, t, 1; brx.idx.uni t, LIST; ONE: mov.b32 D, 1; END: mov.b32 E, 0
mov.b32 t, A_few; AGAIN: mad.lo.u32 D, D, 10, t; setp.ne.u32 P, t, 0; sub.u32 t, t, 1; @P bra AGAIN
<call,call.uni,@A_pred call> (D_b32), difference, (A_b32, B_b32)
.param .align 8 .b8 pair[16]; .param .align 8 .b8 back[16]; st.param.v2.b32 [pair], A2; st.param::func.b64 [pair+8], B;
  call (back), rotated, (pair); ld.param::func.b64 D, [back]; ld.param.v4.b8 E4, [back+8]; ld.param.s16 F_b32, [back+14]
mov.u64 wide, difference; mov.u64 spare, factorial; selp.b64 wide, wide, spare, A_pred;
  ANY: .callprototype (.reg .b32 _) _ (.reg .b32 _, .reg .b32 _); call (D_b32), wide, (A_few, B_b32), ANY
.reg .b64 top, bytes; stacksave.u64 top; alloca.u64 bytes, 24, 8; st.local.b64 [bytes+8], A; alloca.u64 wide, 16; st.local.b64 [wide+8], B;
  ld.local.b64 D, [bytes+8]; stackrestore.u64 top
setp.eq.u32 P, thread, 5000; @P <ret,ret.uni,exit,trap,brkpt>
st.shared.b32 [S], B; <bar.sync,bar.cta.sync,barrier.sync,barrier.cta.sync.aligned> <0,5>; mov.u32 t, slots; ld.shared.b32 D, [t+1600]; bar.sync 0
<bar.red,bar.cta.red,barrier.red,barrier.cta.red>.popc.u32 D, 1, <!,>A_pred
barrier.red.popc.aligned.u32 D, 3, A_pred
<membar.cta,membar.gl,membar.sys,fence.sc.cta,fence.acq_rel.gpu,fence.sys,fence.acquire.gpu,fence.release.gpu>; mov.b32 D, A
<membar,fence>.proxy.alias; mov.b32 D, A
<nanosleep.u32 20,pmevent 1,pmevent.mask 3>; mov.b32 D, A
mbarrier.init.<shared,shared::cta>.b64 [S], 2; mbarrier.arrive.shared.b64 wide, [S]; mbarrier.test_wait.shared.b64 P, [S], wide;
  mbarrier.arrive.release.cta.shared.b64 _, [S]; mbarrier.test_wait.acquire.cta.shared.b64 Q, [S], wide;
  mbarrier.inval.shared.b64 [S]; st.shared.b64 [S], 0
mbarrier.init.shared.b64 [S], 5; mbarrier.<arrive,arrive_drop>.noComplete.shared.b64 wide, [S], 4; mbarrier.pending_count.b64 D_b32, wide;
  mbarrier.test_wait.parity.shared.b64 P, [S], 0; mbarrier.arrive.shared.b64 wide, [S]; mbarrier.test_wait.parity.shared.b64 Q, [S], 0;
  mbarrier.arrive.shared.b64 wide, [S]; mbarrier.test_wait.shared.b64 E_pred, [S], wide; mbarrier.inval.shared.b64 [S]; st.shared.b64 [S], 0

# Warps
shfl.sync.<up,down,bfly,idx>.b32 D|P, C, B_lane, <0,31,0x1000,0x101f,0x1c1f,0x1805,A_random>, -1
shfl.sync.<down,bfly,idx>.b32 D, C, <1,16>, 31, -1
setp.ne.u32 Q, A_few, 3; vote.sync.<all,any,uni>.pred P, <!,>Q, -1
vote.sync.ballot.b32 D, <!,>A_pred, -1
vote.sync.ballot.b32 t, B_pred, -1; @!B_pred not.b32 t, t; vote.sync.ballot.b32 D, A_pred, t; vote.sync.all.pred P, B_pred, t
match.any.sync.b32 D, A_few, -1; cvt.u64.u32 wide, A_few; shl.b64 wide, wide, 31; match.any.sync.b64 E_b32, wide, -1
match.all.sync.b32 D|P, A_few, -1; match.all.sync.b64 E_b32|Q, B, -1
redux.sync.<add.s32,add.u32,min.s32,min.u32,max.s32,max.u32,and.b32,or.b32,xor.b32> D, C, -1
setp.eq.u32 Q, A_few, 1; vote.sync.ballot.b32 t, Q, -1; @Q shfl.sync.bfly.b32 D, C, 0, 31, t; @Q match.any.sync.b32 E, C_few, t
match.any.sync.b32 t, A_few, -1; redux.sync.<add.s32,min.u32,and.b32> D, C, t
bar.warp.sync -1; activemask.b32 D

# Video. The rows avoid the scalar forms in which the H100 departs from PTX's manual; docs/support.md names them.
<vadd,vsub,vabsdiff,vmin,vmax>.<u32,s32>.<u32.u32,s32.s32,u32.s32> D, A, B
<vadd,vsub,vabsdiff,vmin,vmax>.<s32.u32.u32,s32.s32.s32,s32.u32.s32,u32.s32.s32>.sat D, A, B
<vadd,vsub>.u32.u32.u32.sat D, A.h1, B.b0
<vadd,vsub,vabsdiff,vmin,vmax>.s32.s32.u32.<add,min,max> D, A.b3, B.h1, C
<vadd,vsub>.s32.s32.s32.sat.<add,min,max> D, A, B.b0, C
<vadd,vsub>.<u32,s32>.s32.s32 D.b1, A.h0, B.b2, C
vadd.s32.s32.s32 D.<b0,b2,b3>, A, B, C
vadd.s32.s32.s32 D.h0, A, B, C
<vshl,vshr>.<u32.u32,s32.s32,u32.s32>.u32<.sat,>.<clamp,wrap> D, B, N
<vshl,vshr>.u32.u32.u32.clamp.<add,min,max> D, B.h1, N.b0, C
vmad.s32.s32.s32<.sat,><.shr7,.shr15,> D, A, B.h0, C
vmad.<u32.u32.u32,s32.u32.s32><.po,> D, A, B.h0, C
vmad.s32.s32.s32<.sat,> D, -A.b1, B, C; vmad.s32.s32.u32 E, A, B, -C
vset.<u32.u32,s32.u32>.<eq,ne,lt,le,gt,ge> D, A, B.h0
vset.<s32.u32,u32.s32>.gt.min D, A, B, C
vset.s32.s32.lt.<add,min,max> D, A, B, C; vset.u32.u32.ge E.b2, A, B, C
<vadd2,vsub2,vavrg2,vabsdiff2,vmin2,vmax2>.<u32.u32.u32,s32.s32.s32,u32.s32.u32><.sat,.add,> D, A, B, C
<vadd4,vsub4,vavrg4,vabsdiff4,vmin4,vmax4>.<u32.u32.u32,s32.s32.s32,u32.s32.u32><.sat,.add,> D, A, B, C
vsub2.s32.s32.s32<.add,> D.<h0,h1>, A.h21, B.h03, C
vsub4.s32.s32.s32<.add,> D.<b0,b31,b320>, A.b7250, B.b1146, C
<vset2,vset4>.<u32.u32,s32.s32>.<eq,ne,lt,le,gt,ge><.add,> D, A, B, C

# Matrices
st.shared.b32 [S], B; bar.warp.sync -1; ldmatrix.sync.aligned.m8n8.x1<.trans,>.<shared,shared::cta>.b16 D1_b32, [S]; bar.warp.sync -1
st.shared.b64 [S], B; bar.warp.sync -1; ldmatrix.sync.aligned.m8n8.x2<.trans,>.shared.b16 D2_b32, [S]; bar.warp.sync -1
st.shared.b64 [S], B; bar.warp.sync -1; cvta.shared.u64 wide, S; ldmatrix.sync.aligned.m8n8.x4<.trans,>.b16 D4_b32, [wide]; bar.warp.sync -1
movmatrix.sync.aligned.m8n8.trans.b16 D_b32, A_random
mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 D2_b32, A2_smallf16, B1_smallf16, C2_smallf16
mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 D4, A4_smallf16, B2_smallf16, C4_smallf32
mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 D4, A4_smallbf16, B2_smallbf16, C4_smallf32
mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 D4, A2_smallf32, B1_smallf32, C4_smallf32
mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 D4, A4_smallf32, B2_smallf32, C4_smallf32
mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64<.rn,.rz,.rm,.rp> D2, A1, B1, C2
mma.sync.aligned.m8n8k4.<row,col>.<row,col>.f32.f16.f16.f32 D8, A2_smallf16, B2_smallf16, C8_smallf32
mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 D4_b32, A2_smallf16, B2_smallf16, C4_smallf16
mma.sync.aligned.m8n8k16.row.col<.satfinite,>.s32.s8.u8.s32 D2, A1_random, B1_random, C2
mma.sync.aligned.m16n8k16.row.col.s32.u8.s8.s32 D4, A2_random, B1_random, C4
mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 D4, A4_random, B2_random, C4
mma.sync.aligned.m8n8k32.row.col.s32.s4.u4.s32 D2, A1_random, B1_random, C2
mma.sync.aligned.m16n8k64.row.col.s32.u4.s4.s32 D4, A4_random, B2_random, C4
mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc D2, A1_random, B1_random, C2
mma.sync.aligned.m16n8k128.row.col.s32.b1.b1.s32.and.popc D4, A2_random, B1_random, C4
mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc D4, A4_random, B2_random, C4
wmma.load.a.sync.aligned.<row,col>.m16n16k16<.global,>.f16 D8_b32, [T], 24
wmma.load.b.sync.aligned.<row,col>.m16n16k16.f16 D8_b32, [T]
wmma.load.a.sync.aligned.<row,col>.<m32n8k16,m8n32k16>.f16 D8_b32, [T]
wmma.load.b.sync.aligned.<row,col>.<m32n8k16,m8n32k16>.f16 D8_b32, [T]
wmma.load.c.sync.aligned.<row,col>.<m16n16k16,m32n8k16,m8n32k16>.f16 D4_b32, [T]
wmma.load.c.sync.aligned.<row,col>.<m16n16k16,m32n8k16,m8n32k16>.<f32,s32> D8_b32, [T]
wmma.load.<a,b>.sync.aligned.<row,col>.m16n16k16.bf16 D4_b32, [T]
wmma.load.a.sync.aligned.row.m32n8k16.bf16 D8_b32, [T]; wmma.load.b.sync.aligned.row.m32n8k16.bf16 E2_b32, [T]
wmma.load.a.sync.aligned.row.m8n32k16.bf16 D2_b32, [T]; wmma.load.b.sync.aligned.row.m8n32k16.bf16 E8_b32, [T]
wmma.load.<a,b>.sync.aligned.<row,col>.m16n16k16.<s8,u8> D2_b32, [T]
wmma.load.a.sync.aligned.row.m32n8k16.s8 D4_b32, [T]; wmma.load.b.sync.aligned.col.m32n8k16.s8 E1_b32, [T]
wmma.load.a.sync.aligned.row.m8n32k16.s8 D1_b32, [T]; wmma.load.b.sync.aligned.col.m8n32k16.s8 E4_b32, [T]
wmma.load.<a,b>.sync.aligned.<row,col>.m16n16k8.tf32 D4_b32, [T]
wmma.load.<a,b>.sync.aligned.<row,col>.m8n8k4.f64 D1, [T]; wmma.load.c.sync.aligned.<row,col>.m8n8k4.f64 E2, [T]
wmma.load.<a.sync.aligned.row,b.sync.aligned.col>.<m8n8k32.s4,m8n8k32.u4,m8n8k128.b1> D1_b32, [T]
st.shared.b64 [S], B; bar.sync 0; wmma.load.a.sync.aligned.row.m16n16k16.<shared,shared::cta>.bf16 D4_b32, [slots]; bar.sync 0
wmma.store.d.sync.aligned.<row,col>.<m16n16k16,m32n8k16,m8n32k16>.global.f16 [W], A4_random
wmma.store.d.sync.aligned.<row,col>.<m16n16k16.f32,m32n8k16.s32,m8n32k16.f32,m16n16k8.f32> [W], A8_random
wmma.store.d.sync.aligned.<row,col>.<m8n8k32,m8n8k128>.s32 [W], A2_random, 16
wmma.store.d.sync.aligned.<row,col>.m8n8k4.f64 [W], A2
mov.b64 wide, S; bar.sync 0; setp.lt.u32 P, thread, 32; @P wmma.store.d.sync.aligned.row.m16n16k16.<shared,shared::cta>.f16 [slots], A4_random; bar.sync 0
wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 D8, A8_smallf16, B8_smallf16, C8_smallf32
wmma.mma.sync.aligned.col.row.m32n8k16.f16.f32 D4_b32, A8_smallf16, B8_smallf16, C8_smallf32
wmma.mma.sync.aligned.row.row.m8n32k16.f32.f16 D8, A8_smallf16, B8_smallf16, C4_smallf16
wmma.mma.sync.aligned.row.col.m16n16k16.f32.bf16.bf16.f32 D8, A4_smallbf16, B4_smallbf16, C8_smallf32
wmma.mma.sync.aligned.row.col.m16n16k8.f32.tf32.tf32.f32 D8, A4_smallf32, B4_smallf32, C8_smallf32
wmma.mma.sync.aligned.row.col.m16n16k16.s32.s8.s8.s32.satfinite D8, A2_random, B2_random, C8
wmma.mma.sync.aligned.row.col.m8n32k16.s32.u8.u8.s32 D8, A1_random, B4_random, C8
wmma.mma.sync.aligned.row.col.m8n8k32.s32.<s4.s4,u4.u4>.s32 D2, A1_random, B1_random, C2
wmma.mma.<xor,and>.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32 D2, A1_random, B1_random, C2
wmma.mma.sync.aligned.row.col.m8n8k4<.rn,.rz,.rm,.rp>.f64.f64.f64.f64 D2, A1, B1, C2
mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 D4, A2_smallf16, B2_smallf16, C4_smallf32, A_sparse, <0,3>
mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32 D4, A4_smallbf16, B4_smallbf16, C4_smallf32, A_sparse, 1
mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 D4, A2_random, B2_random, C4, A_sparse, 1
mma.sp.sync.aligned.m16n8k64.row.col.s32.u8.s8.s32 D4, A4_random, B4_random, C4, A_sparse, 0
selp.b32 t, 0x4e44ee4e, 0x44e4e4ee, A_pred; mma.sp.sync.aligned.m16n8k16.row.col.f32.tf32.tf32.f32 D4, A4_smallf32, B4_smallf32, C4_smallf32, t, 1
mma.sp.sync.aligned.m16n8k64.row.col.s32.s4.u4.s32 D4, A2_random, B2_random, C4, A_sparse, 0

# Textures and surfaces
tex<.base,>.1d.v4.<f32,u32,s32>.s32 D4_f32, [I_1d, {thread}]
tex.2d.v4.f32.f32 D4|P, [I_2d, {A_smallf32, B_smallf32}]
tex.level.2d.v4.f32.f32 D4, [I_2d, {A_smallf32, B_smallf32}], 0.0
tex.grad.2d.v4.f32.f32 D4, [I_2d, {A_smallf32, B_smallf32}], {0.0, 0.0}, {0.0, 0.0}
tex.3d.v4.f32.f32 D4, [I_3d, A4_smallf32]
tex.a1d.v4.f32.f32 D4, [I_a1d, {A_few, A_smallf32}]
tex.a2d.v4.f32.f32 D4, [I_a2d, {A_few, A_smallf32, B_smallf32, B_smallf32}]
tex.cube.v4.f32.f32 D4, [I_cube, {A_smallf32, 2.3, -1.1, 0.0}]
tex.acube.v4.f32.f32 D4, [I_acube, {1, 0.7, A_smallf32, 1.6}]
tld4.<r,g,b,a>.2d.v4.<f32,u32,s32>.f32 D4_f32, [I_2d, {A_smallf32, B_smallf32}]
shl.b32 t, thread, 4; sust.b.1d<.wb,.cg,.cs,.wt>.v4.b32.trap [U_1d, {t}], A4; membar.gl; suld.b.1d.cv.v4.b32.trap D4, [U_1d, {t}]
shl.b32 t, thread, 4; sust.b.2d.v2.b64.clamp [U_2d, {t, 1}], A2; membar.gl; suld.b.2d.cg.v2.b64.clamp D2, [U_2d, {t, 1}]
shl.b32 t, thread, 4; sust.b.3d.<b8,b16>.zero [U_3d, {t, 1, 2, 0}], A; membar.gl; suld.b.3d.cg.b16.zero D, [U_3d, {t, 1, 2, 0}]
shl.b32 t, thread, 4; sust.b.a1d.b32.zero [U_a1d, {1, t}], A; membar.gl; suld.b.a1d.cg.v4.b8.zero D4, [U_a1d, {1, t}]
shl.b32 t, thread, 4; sust.b.a2d.b32.zero [U_a2d, {3, t, 1, 0}], A; suld.b.a2d.<ca,cs>.b32.zero D, [U_a2d, {2, t, A_few, 0}]
)table"
