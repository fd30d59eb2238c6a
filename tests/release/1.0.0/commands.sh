# Each command's output and status are in output.txt, as release 1.0.0 gave them. That release also
# wrote the objects and the records here, and shipped the three programs. None of them may change.
# shellcheck shell=bash
show() {
    echo "\$ cop $*"
    cop "$@" 2>/dev/null
    echo "status $?"
}
export COP_BACKEND=model
show run gfx1100.co --rows rows.csv --format hex
show run gfx942-fill.co --rows rows.csv --format csv
show patch --target gfx1201 --insn 'ds_store_b32 v1, v4' --insn 'ds_load_u8 v10, v1 offset:3' \
    --run --rows rows.csv --format hex
show patch --in gfx1100.co --insn 'v_mov_b32 v10, v5' -o "$1/again.co" | sed 1d
show run - --rows rows.csv --format hex <"$1/again.co"
show encode --target gfx90a --insn 'ds_read_b128 a[4:7], v1 offset:16' --insn 's_waitcnt lgkmcnt(0)'
show decode --target gfx1100 - <<<'d8d4041f 0a000004'
show encode --target gfx1100 --insn 'ds_load_b32 v10'
