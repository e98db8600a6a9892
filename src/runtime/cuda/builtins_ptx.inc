// Generated from transfer/builtins.cl by scripts/embed-builtins.sh. Do not edit.
R"builtins(
.version 6.0
.target sm_50
.address_size 64
.visible .entry yoke_builtin_copy(
.param .u64 yoke_builtin_copy_param_0,
.param .u64 yoke_builtin_copy_param_1,
.param .align 8 .b8 yoke_builtin_copy_param_2[96]
)
{
.reg .pred %p<10>;
.reg .b16 %rs<3>;
.reg .b32 %r<16>;
.reg .b64 %rd<63>;
mov.u32 %r1, %ctaid.x;
mov.u32 %r2, %ntid.x;
mul.wide.s32 %rd3, %r1, %r2;
mov.u32 %r3, %tid.x;
cvt.s64.s32 %rd59, %r3;
add.s64 %rd60, %rd3, %rd59;
ld.param.u64 %rd6, [yoke_builtin_copy_param_2+8];
setp.ge.u64 %p1, %rd60, %rd6;
@%p1 bra $L__BB0_19;
ld.param.u64 %rd33, [yoke_builtin_copy_param_1];
ld.param.u64 %rd32, [yoke_builtin_copy_param_0];
mov.b64 %rd34, yoke_builtin_copy_param_2;
mov.u64 %rd1, %rd34;
cvt.s64.s32 %rd2, %r2;
ld.param.u64 %rd7, [%rd1+16];
ld.param.u64 %rd8, [%rd1];
ld.param.u64 %rd9, [%rd1+24];
ld.param.u64 %rd35, [%rd1+32];
add.s64 %rd10, %rd32, %rd35;
ld.param.u64 %rd11, [%rd1+48];
ld.param.u64 %rd12, [%rd1+40];
ld.param.u64 %rd36, [%rd1+56];
add.s64 %rd13, %rd33, %rd36;
ld.param.u64 %rd14, [%rd1+72];
ld.param.u64 %rd15, [%rd1+64];
add.s64 %rd37, %rd8, -2;
shl.b64 %rd38, %rd8, 63;
shr.u64 %rd39, %rd37, 1;
or.b64 %rd16, %rd38, %rd39;
mov.u32 %r4, %nctaid.x;
cvt.s64.s32 %rd40, %r4;
mul.lo.s64 %rd17, %rd40, %rd2;
cvt.u32.u64 %r5, %rd7;
cvt.u32.u64 %r8, %rd9;
setp.gt.s64 %p4, %rd16, 2;
setp.eq.s64 %p7, %rd16, 0;
setp.eq.s64 %p8, %rd16, 1;
setp.eq.s64 %p5, %rd16, 3;
bra.uni $L__BB0_2;
$L__BB0_17:
ld.global.cs.u8 %rs2, [%rd29];
st.global.u8 [%rd28], %rs2;
$L__BB0_18:
add.s64 %rd60, %rd60, %rd17;
add.s64 %rd59, %rd59, %rd17;
add.s64 %rd58, %rd3, %rd59;
setp.lt.u64 %p9, %rd58, %rd6;
@%p9 bra $L__BB0_2;
bra.uni $L__BB0_19;
$L__BB0_2:
.pragma "nounroll";
add.s64 %rd20, %rd3, %rd59;
or.b64 %rd41, %rd20, %rd7;
and.b64 %rd42, %rd41, -4294967296;
setp.ne.s64 %p2, %rd42, 0;
@%p2 bra $L__BB0_4;
bra.uni $L__BB0_3;
$L__BB0_4:
div.u64 %rd61, %rd20, %rd7;
bra.uni $L__BB0_5;
$L__BB0_3:
cvt.u32.u64 %r6, %rd20;
div.u32 %r7, %r6, %r5;
cvt.u64.u32 %rd61, %r7;
$L__BB0_5:
mul.lo.s64 %rd43, %rd61, %rd7;
sub.s64 %rd44, %rd60, %rd43;
mul.lo.s64 %rd24, %rd44, %rd8;
or.b64 %rd45, %rd61, %rd9;
and.b64 %rd46, %rd45, -4294967296;
setp.ne.s64 %p3, %rd46, 0;
@%p3 bra $L__BB0_7;
bra.uni $L__BB0_6;
$L__BB0_7:
div.u64 %rd62, %rd61, %rd9;
bra.uni $L__BB0_8;
$L__BB0_6:
cvt.u32.u64 %r9, %rd61;
div.u32 %r10, %r9, %r8;
cvt.u64.u32 %rd62, %r10;
$L__BB0_8:
mul.lo.s64 %rd47, %rd62, %rd9;
sub.s64 %rd48, %rd61, %rd47;
mul.lo.s64 %rd49, %rd11, %rd62;
add.s64 %rd50, %rd10, %rd49;
mul.lo.s64 %rd51, %rd12, %rd48;
add.s64 %rd52, %rd50, %rd51;
add.s64 %rd28, %rd52, %rd24;
mul.lo.s64 %rd53, %rd14, %rd62;
add.s64 %rd54, %rd13, %rd53;
mul.lo.s64 %rd55, %rd15, %rd48;
add.s64 %rd56, %rd54, %rd55;
add.s64 %rd29, %rd56, %rd24;
@%p4 bra $L__BB0_12;
@%p7 bra $L__BB0_16;
@%p8 bra $L__BB0_11;
bra.uni $L__BB0_17;
$L__BB0_11:
ld.global.cs.u32 %r11, [%rd29];
st.global.u32 [%rd28], %r11;
bra.uni $L__BB0_18;
$L__BB0_12:
@%p5 bra $L__BB0_15;
setp.ne.s64 %p6, %rd16, 7;
@%p6 bra $L__BB0_17;
ld.global.cs.v4.u32 {%r12, %r13, %r14, %r15}, [%rd29];
st.global.v4.u32 [%rd28], {%r12, %r13, %r14, %r15};
bra.uni $L__BB0_18;
$L__BB0_16:
ld.global.cs.u16 %rs1, [%rd29];
st.global.u16 [%rd28], %rs1;
bra.uni $L__BB0_18;
$L__BB0_15:
ld.global.cs.u64 %rd57, [%rd29];
st.global.u64 [%rd28], %rd57;
bra.uni $L__BB0_18;
$L__BB0_19:
ret;
}
.visible .entry yoke_builtin_fill(
.param .u64 yoke_builtin_fill_param_0,
.param .u64 yoke_builtin_fill_param_1,
.param .align 8 .b8 yoke_builtin_fill_param_2[96]
)
{
.reg .pred %p<10>;
.reg .b16 %rs<3>;
.reg .b32 %r<12>;
.reg .b64 %rd<55>;
mov.u32 %r2, %ctaid.x;
mov.u32 %r3, %ntid.x;
mul.wide.s32 %rd3, %r2, %r3;
mov.u32 %r4, %tid.x;
cvt.s64.s32 %rd51, %r4;
add.s64 %rd52, %rd3, %rd51;
ld.param.u64 %rd6, [yoke_builtin_fill_param_2+8];
setp.ge.u64 %p1, %rd52, %rd6;
@%p1 bra $L__BB1_19;
ld.param.u64 %rd31, [yoke_builtin_fill_param_0];
mov.b64 %rd32, yoke_builtin_fill_param_2;
mov.u64 %rd1, %rd32;
cvt.s64.s32 %rd2, %r3;
ld.param.u64 %rd7, [%rd1+16];
ld.param.u64 %rd8, [%rd1];
ld.param.u64 %rd9, [%rd1+24];
ld.param.u64 %rd33, [%rd1+32];
add.s64 %rd10, %rd31, %rd33;
ld.param.u64 %rd11, [%rd1+48];
ld.param.u64 %rd12, [%rd1+40];
add.s64 %rd34, %rd8, -2;
shl.b64 %rd35, %rd8, 63;
shr.u64 %rd36, %rd34, 1;
or.b64 %rd13, %rd35, %rd36;
ld.param.u64 %rd15, [%rd1+80];
cvt.u16.u64 %rs1, %rd15;
cvt.u32.u64 %r1, %rd15;
ld.param.u64 %rd16, [%rd1+88];
mov.u32 %r5, %nctaid.x;
cvt.s64.s32 %rd37, %r5;
mul.lo.s64 %rd17, %rd37, %rd2;
cvt.u32.u64 %r6, %rd7;
cvt.u32.u64 %r9, %rd9;
setp.gt.s64 %p4, %rd13, 2;
setp.eq.s64 %p7, %rd13, 0;
setp.eq.s64 %p8, %rd13, 1;
setp.eq.s64 %p5, %rd13, 3;
bra.uni $L__BB1_2;
$L__BB1_17:
st.global.u8 [%rd28], %rs1;
$L__BB1_18:
add.s64 %rd52, %rd52, %rd17;
add.s64 %rd51, %rd51, %rd17;
add.s64 %rd50, %rd3, %rd51;
setp.lt.u64 %p9, %rd50, %rd6;
@%p9 bra $L__BB1_2;
bra.uni $L__BB1_19;
$L__BB1_2:
.pragma "nounroll";
add.s64 %rd20, %rd3, %rd51;
or.b64 %rd38, %rd20, %rd7;
and.b64 %rd39, %rd38, -4294967296;
setp.ne.s64 %p2, %rd39, 0;
@%p2 bra $L__BB1_4;
bra.uni $L__BB1_3;
$L__BB1_4:
div.u64 %rd53, %rd20, %rd7;
bra.uni $L__BB1_5;
$L__BB1_3:
cvt.u32.u64 %r7, %rd20;
div.u32 %r8, %r7, %r6;
cvt.u64.u32 %rd53, %r8;
$L__BB1_5:
mul.lo.s64 %rd40, %rd53, %rd7;
sub.s64 %rd41, %rd52, %rd40;
mul.lo.s64 %rd24, %rd41, %rd8;
or.b64 %rd42, %rd53, %rd9;
and.b64 %rd43, %rd42, -4294967296;
setp.ne.s64 %p3, %rd43, 0;
@%p3 bra $L__BB1_7;
bra.uni $L__BB1_6;
$L__BB1_7:
div.u64 %rd54, %rd53, %rd9;
bra.uni $L__BB1_8;
$L__BB1_6:
cvt.u32.u64 %r10, %rd53;
div.u32 %r11, %r10, %r9;
cvt.u64.u32 %rd54, %r11;
$L__BB1_8:
mul.lo.s64 %rd44, %rd54, %rd9;
sub.s64 %rd45, %rd53, %rd44;
mul.lo.s64 %rd46, %rd11, %rd54;
add.s64 %rd47, %rd10, %rd46;
mul.lo.s64 %rd48, %rd12, %rd45;
add.s64 %rd49, %rd47, %rd48;
add.s64 %rd28, %rd49, %rd24;
@%p4 bra $L__BB1_12;
@%p7 bra $L__BB1_16;
@%p8 bra $L__BB1_11;
bra.uni $L__BB1_17;
$L__BB1_11:
st.global.u32 [%rd28], %r1;
bra.uni $L__BB1_18;
$L__BB1_12:
@%p5 bra $L__BB1_15;
setp.ne.s64 %p6, %rd13, 7;
@%p6 bra $L__BB1_17;
st.global.v2.u64 [%rd28], {%rd15, %rd16};
bra.uni $L__BB1_18;
$L__BB1_16:
st.global.u16 [%rd28], %rs1;
bra.uni $L__BB1_18;
$L__BB1_15:
st.global.u64 [%rd28], %rd15;
bra.uni $L__BB1_18;
$L__BB1_19:
ret;
}
.visible .entry yoke_builtin_scatter(
.param .u64 yoke_builtin_scatter_param_0,
.param .u64 yoke_builtin_scatter_param_1,
.param .align 8 .b8 yoke_builtin_scatter_param_2[96]
)
{
.reg .pred %p<10>;
.reg .b16 %rs<3>;
.reg .b32 %r<23>;
.reg .b64 %rd<32>;
mov.u32 %r7, %ctaid.x;
mov.u32 %r8, %ntid.x;
mul.wide.s32 %rd17, %r7, %r8;
mov.u32 %r9, %tid.x;
cvt.s64.s32 %rd18, %r9;
add.s64 %rd31, %rd17, %rd18;
ld.param.u64 %rd19, [yoke_builtin_scatter_param_2+8];
shl.b64 %rd4, %rd19, 5;
setp.ge.u64 %p1, %rd31, %rd4;
@%p1 bra $L__BB2_8;
ld.param.u64 %rd15, [yoke_builtin_scatter_param_1];
ld.param.u64 %rd14, [yoke_builtin_scatter_param_0];
ld.param.u64 %rd16, [yoke_builtin_scatter_param_2+56];
add.s64 %rd1, %rd15, %rd16;
cvt.s64.s32 %rd2, %r8;
mov.u32 %r10, %nctaid.x;
cvt.s64.s32 %rd20, %r10;
mul.lo.s64 %rd5, %rd20, %rd2;
bra.uni $L__BB2_2;
$L__BB2_7:
add.s64 %rd31, %rd31, %rd5;
setp.lt.u64 %p9, %rd31, %rd4;
@%p9 bra $L__BB2_2;
bra.uni $L__BB2_8;
$L__BB2_2:
.pragma "nounroll";
shr.u64 %rd21, %rd31, 1;
and.b64 %rd22, %rd21, 9223372036854775792;
add.s64 %rd7, %rd1, %rd22;
ld.global.cs.u64 %rd23, [%rd7];
ld.global.cs.u32 %r1, [%rd7+12];
add.s64 %rd8, %rd14, %rd23;
cvt.u32.u64 %r11, %rd8;
or.b32 %r12, %r1, %r11;
or.b32 %r13, %r12, 16;
neg.s32 %r14, %r13;
and.b32 %r2, %r13, %r14;
cvt.u32.u64 %r15, %rd31;
and.b32 %r16, %r15, 31;
mul.lo.s32 %r22, %r2, %r16;
setp.ge.u32 %p2, %r22, %r1;
@%p2 bra $L__BB2_7;
ld.global.cs.u32 %rd24, [%rd7+8];
add.s64 %rd9, %rd15, %rd24;
cvt.u64.u32 %rd25, %r2;
add.s64 %rd26, %rd25, -2;
shl.b64 %rd27, %rd25, 63;
shr.u64 %rd28, %rd26, 1;
or.b64 %rd10, %rd27, %rd28;
shl.b32 %r4, %r2, 5;
bra.uni $L__BB2_4;
$L__BB2_15:
ld.global.cs.u8 %rs2, [%rd13];
st.global.u8 [%rd12], %rs2;
$L__BB2_16:
add.s32 %r22, %r22, %r4;
setp.lt.u32 %p8, %r22, %r1;
@%p8 bra $L__BB2_4;
bra.uni $L__BB2_7;
$L__BB2_4:
.pragma "nounroll";
cvt.u64.u32 %rd29, %r22;
add.s64 %rd12, %rd8, %rd29;
add.s64 %rd13, %rd9, %rd29;
setp.gt.s64 %p3, %rd10, 2;
@%p3 bra $L__BB2_11;
setp.eq.s64 %p6, %rd10, 0;
@%p6 bra $L__BB2_6;
setp.eq.s64 %p7, %rd10, 1;
@%p7 bra $L__BB2_10;
bra.uni $L__BB2_15;
$L__BB2_10:
ld.global.cs.u32 %r17, [%rd13];
st.global.u32 [%rd12], %r17;
bra.uni $L__BB2_16;
$L__BB2_11:
setp.eq.s64 %p4, %rd10, 3;
@%p4 bra $L__BB2_14;
setp.ne.s64 %p5, %rd10, 7;
@%p5 bra $L__BB2_15;
ld.global.cs.v4.u32 {%r18, %r19, %r20, %r21}, [%rd13];
st.global.v4.u32 [%rd12], {%r18, %r19, %r20, %r21};
bra.uni $L__BB2_16;
$L__BB2_6:
ld.global.cs.u16 %rs1, [%rd13];
st.global.u16 [%rd12], %rs1;
bra.uni $L__BB2_16;
$L__BB2_14:
ld.global.cs.u64 %rd30, [%rd13];
st.global.u64 [%rd12], %rd30;
bra.uni $L__BB2_16;
$L__BB2_8:
ret;
}
)builtins"
