// Code that refers to places in every way. The tests put instructions where it says HERE.
IS_GFX125 = .amdgcn.gfx_generation_number == 12 && .amdgcn.gfx_generation_minor == 5
.macro address_of name, kind=rel32, wide=rel64
  s_getpc_b64 s[4:5]
.if IS_GFX125
  s_add_nc_u64 s[4:5], s[4:5], \name@\wide+4
.else
  s_add_u32 s4, s4, \name@\kind@lo+4
  s_addc_u32 s5, s5, \name@\kind@hi+12
.endif
.endm
.macro begin name
  .p2align 8
  .protected \name
  .globl \name
  .type \name, @function
\name:
.endm
.macro finish name
  .size \name, . - \name
.endm

.text
begin before
  address_of variable
  address_of after
  s_endpgm
finish before

begin first
  s_cbranch_scc0 .Lfar
  s_cbranch_scc1 here
  s_getpc_b64 s[6:7]
.Lfrom:
  s_add_i32 s8, .Lfar - .Lfrom - 4, 4
  s_add_u32 s6, s6, s8
  s_addc_u32 s7, s7, 0
.Lback:
  address_of table
here:
  // HERE
  s_cbranch_vccz .Lback
  s_cbranch_vccnz here
.if IS_GFX125
  s_add_pc_i64 .Lback - .Lpast
.Lpast:
.endif
  address_of table
  address_of variable
  address_of outside, gotpcrel32, gotpcrel
  s_call_b64 s[30:31], helper
  .rept 30
    v_nop
  .endr
.Lfar:
  s_endpgm
finish first

.p2align 2
.type helper, @function
helper:
  address_of before
  s_setpc_b64 s[30:31]
finish helper

begin after
  address_of table
  address_of helper
  s_endpgm
finish after

.rodata
table:
  .long 1, 2, 3
.irp name, before, first, after
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 32
  .end_amdhsa_kernel
.endr

.data
variable:
  .quad helper, here, variable, outside
