"""Puts a signature into a layout, which gives a form: struct form and struct item of form.h."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from layouts import BIT_OPTIONS, Bits, Formats, Layout, Place, mask_of, spread
from registers import COUNTS
from tables import Operand, Row, Signatures, Traits

HALVES = {"b16", "i16", "f16", "bf16"}
FLOATS = {"f16", "bf16", "f32", "f64"}
SOURCES = {"src0", "src1", "src2"}
STYLES = {"flag", "decimal", "hex", "signed", "signed_hex", "short", "word", "list", "omod"}
STYLES |= {"bound_ctrl", "label", "hex16", "unsigned16", "decimal16", "any16"}
FLAGS = {"required", "always", "wraps", "any_order", "optional", "hidden", "strict"}
FLAGS |= {"with_result", "no_comma", "repeats", "scattered", "unsupported"}
VECTORS = {"vgpr", "agpr"}
# For each coding, the operand that a field of 0 stands for, and how far its value is moved up.
FIRST_CODES = {"vgpr": ("REG_V0", 0), "sdwa": ("REG_V0", 0), "paired": ("REG_V0", 1)}
FIRST_CODES |= {"source": ("0", 0), "pair": ("0", 1), "quad": ("0", 2), "sdwa_mask": ("0", 0)}
FIRST_CODES |= {"vcc": ("REG_VCC", 0), "constant": ("LITERAL", 0)}


@dataclass(frozen=True)
class Item:
    """`members` are the initialisers of struct item, but for the bits and the name."""

    name: str
    bits: Bits
    members: tuple[tuple[str, str], ...]
    covers: int
    field: str = ""
    takes_literal: bool = False
    is_intricate: bool = False  # a register that is not simple, or has bits such as neg


@dataclass(frozen=True)
class Form:
    format: str
    extension: str
    words: int
    suffixes: tuple[str, ...]
    wave: int
    is_second: bool
    is_ambiguous: bool
    opcode: Bits
    opcode_bias: int
    key: Bits
    rules: tuple[str, ...]
    operands: tuple[Item, ...]
    modifiers: tuple[Item, ...]
    template: int  # the words with every operand 0 and every modifier left out
    fixed: int  # the bits that mark the encoding
    checked: int  # those, and all others that must be as in the template
    stray: int  # the bits that may differ from it, though no text says so

    def words_with(self, code: int) -> int:
        return self.template | spread(code + self.opcode_bias, self.opcode)

    def flags(self) -> set[str]:
        holds = {
            "second_half": self.is_second,
            "dual": "dual" in self.rules,
            "intricate": self.stray or self.words > 2 or any(i.is_intricate for i in self.operands),
            "own_rules": set(self.rules) - {"constant_bus"},
            "ambiguous": self.is_ambiguous,
            "wave32": self.wave != 64,
            "wave64": self.wave != 32,
        }
        return {name for name, is_so in holds.items() if is_so}

    def parts(self) -> tuple[tuple[Item, ...], ...]:
        return self.operands, self.modifiers

    def literal_fields(self) -> list[Bits]:
        """Where a code may announce a further word."""
        return [item.bits for item in self.operands if item.bits and item.takes_literal]


def bit_set(prefix: str, names: set[str] | frozenset[str]) -> str:
    return " | ".join(prefix + name.upper() for name in sorted(names)) or "0"


def first_piece(bits: Bits) -> Bits:
    return tuple(bit for _, bit in takewhile(lambda b: b[1] - b[0] == bits[0], enumerate(bits)))


def for_wave(text: str, traits: Traits) -> str:
    """N/M is N in wave32 and M in wave64."""
    return text.split("/")[-1 if "wave64" in traits else 0]


def value_item(name: str, style: str, place: Place, sources: int, traits: Traits) -> Item:
    options, bits = place.options, place.bits
    if "positive" in options:
        bits, style = bits[:-1], {"signed_hex": "hex", "signed": "decimal"}.get(style, style)
    entries = int(options.get("entries", sources + ("with_result" in options)))
    mask = 2 ** len(bits) - 1
    if style == "list":
        mask &= 2**sources - 1 | 8 if "with_result" in options else 2**entries - 1
    given = options.get("mask", str(mask))
    mask = int(for_wave(traits[given[1:]] if given.startswith("$") else given, traits))
    if style != "list":
        bits = bits[: mask.bit_length()]
    field = options.get("field", name)
    members = {
        "coding": "CODING_VALUE",
        "flags": bit_set("ITEM_", FLAGS & options.keys()),
        "field": "FIELD_" + field.upper(),
        "style": "STYLE_" + style.upper() if style in STYLES else "STYLE_SYMBOLIC",
        "symbolic": "0" if style in STYLES else "SYMBOLIC_" + style.upper(),
        "initial": options.get("default", "0"),
        "entries": str(entries) if style == "list" else "0",
        "mask": str(mask) if style == "list" else "0",
    }
    return Item(name, bits, tuple(members.items()), spread(mask, bits), field)


def register_count(operand: Operand, traits: Traits) -> str:
    if not operand.count:
        return "2" if operand.type in ("b64", "i64", "f64", "pk_f32") else "1"
    if operand.count[0].isdigit():
        return for_wave(operand.count, traits)
    return bit_set("IMAGE_", set(operand.count.split("|")))


class FormMaker:
    def __init__(self, formats: Formats, signatures: Signatures) -> None:
        self.formats = formats
        self.signatures = signatures
        self._form = cache(self._make_form)

    def forms(self, row: Row, member: str) -> Iterator[Form]:
        if row.format not in self.formats.forms:
            raise row.line.error(f"formats.txt has no forms for {row.format}")
        operands = row.signature.operands
        traits = {k: v for k, v in row.traits_on(member).items() if k in self.formats.traits}
        traits |= {operand.role: "" for operand in operands}
        if operands and operands[0].role == "dst" and operands[0].type in FLOATS | {"pk_f16"}:
            traits["float_result"] = ""
        if any("vgpr" in o.kinds and register_count(o, {}) != "1" for o in operands):
            traits["wide"] = ""
        for steps, own in self.formats.choices(row.format, member, traits):
            for spelling in self._spellings(row, member):
                try:
                    form = self._form(steps, frozenset((own | spelling).items()), operands)
                except KeyError as missing:
                    raise row.line.error(f"{row.format} has no place for {missing}") from None
                if form:
                    yield form

    def _spellings(self, row: Row, member: str) -> list[Traits]:
        """From gfx11 a 16-bit operand is v0.l or v0. The one that LLVM prints comes first."""
        named = self.formats.targets.named
        traits = row.traits_on(member)
        has_halves = any(operand.type in HALVES for operand in row.signature.operands)
        if member in named["gfx9"] | named["gfx10"] or not has_halves or "no_true16" in traits:
            return [{}]
        both: list[Traits] = [{"fake16": ""}, {"true16": ""}]
        return (
            both[1:] if "only_true16" in traits else both[:: -1 if member in named["gfx11"] else 1]
        )

    def _make_form(
        self, steps: int, given: frozenset[tuple[str, str]], signature: tuple[Operand, ...]
    ) -> Form | None:
        traits = dict(given)
        layout = self.formats.layout(steps, traits)
        if "never" in layout.settings or ("true16" in traits and "halves" not in layout.settings):
            return None
        sources = sum(operand.role in SOURCES for operand in signature)
        modifiers = []
        for name, style, place in sorted(
            layout.modifiers, key=lambda m: "first" not in m[2].options
        ):
            modifiers.append(value_item(name, style, place, sources, traits))
            layout.template |= spread(int(place.options.get("default", 0)), place.bits)
        selected = sum(item.covers for item in modifiers if item.name == "op_sel")
        operands = [
            self._register_item(operand, layout, traits, selected)
            if operand.kinds
            else value_item(operand.role, operand.type, layout.places[operand.role], 0, traits)
            for operand in signature
            if "none" not in layout.places[operand.role].options
        ]
        return finish_form(layout, operands, modifiers)

    def _accepts(self, operand: Operand, layout: Layout) -> frozenset[str]:
        place = layout.places[operand.role]
        coding = place.options["coding"]
        refused = [*layout.lists["refuse"], *place.options.get("without", "").split(",")]
        kinds = operand.kinds - self.signatures.kinds(refused)
        if operand.role != "src0":
            kinds -= {"lds_direct"}
        if coding in ("vgpr", "paired"):
            kinds &= VECTORS | {"off"}
        if coding == "source" and len(place.bits) < 9:
            kinds -= VECTORS
        if kinds >= VECTORS and len(place.bits) != (9 if coding == "vgpr" else 10):
            kinds -= {"agpr"}
        if "only_off" in place.options:
            return frozenset(["off"])
        return frozenset(["vcc"]) if coding == "vcc" else kinds

    def _register_item(self, operand: Operand, layout: Layout, traits: Traits, op_sel: int) -> Item:
        place, role = layout.places[operand.role], self.signatures.roles[operand.role]
        options, bits = dict(place.options), place.bits
        kinds = self._accepts(operand, layout)
        flags = FLAGS & options.keys()
        uses = {"written" if role.is_written else "read"}
        uses |= {"read", "written"} if "+" in operand.marks else set()
        if not kinds >= VECTORS and options["coding"] in ("vgpr", "source"):
            bits = bits[: 8 if options["coding"] == "vgpr" else 9]  # no bit chooses the file
            flags |= {"agpr"} if "agpr" in kinds else set()

        takes_signs = "~" in operand.marks or (operand.type in FLOATS and not operand.count)
        takes_signs &= not {"!", "^"} & set(operand.marks) and not role.is_written
        unused = ["sext"] if takes_signs else ["neg", "abs"] + ["sext"] * ("!" in operand.marks)
        if takes_signs and ("neg" in options or "constant_bus" in layout.lists["rule"]):
            flags |= {"takes_signs"}
        is_half = operand.type in HALVES and not operand.count and "halves" in layout.settings
        if is_half and traits.keys() & {"true16", "fake16"} and "high" not in options:
            flags |= {"half_in_number"}
        if is_half and "true16" in traits and "vgpr" in kinds:
            uses |= {"half"}
        elif not (is_half and "high" in options and op_sel >> int(options["high"]) & 1):
            unused.append("high")
        extra = {
            name: int(options[name]) for name in BIT_OPTIONS if name in options.keys() - unused
        }

        sizing = "lane_mask" if operand.type == "mask" else options.get("size", "fixed")
        if "mixed_formats" in traits and operand.role in ("src0", "src1"):
            sizing = "matrix"
        count = register_count(operand, traits)
        has_flag_bits = bool(extra.keys() - {"when"})
        members = {
            "coding": "CODING_" + options["coding"].upper(),
            "flags": bit_set("ITEM_", flags),
            "accepts": bit_set("KIND_", kinds),
            "slot": "SLOT_" + role.slot.upper(),
            "type": "TYPE_" + operand.type.upper(),
            "uses": bit_set("OPERAND_", uses),
            "sizing": "SIZING_" + sizing.upper(),
            "constants": "CONSTANTS_" + operand.constants.upper() if operand.constants else "0",
            "off": options.get("off", "0") if "off" in kinds else "0",
        } | {name: str(bit) for name, bit in extra.items()}
        flags |= {"switched"} if "when" in extra else set()
        first_code, scale = FIRST_CODES[options["coding"]]
        if "agpr" in flags and options["coding"] == "vgpr":
            first_code, flags = "REG_A0", flags - {"agpr"}
        if options["coding"] == "constant" and operand.type == "f64":
            first_code = "LITERAL64"
        low_bits = first_piece(bits)
        is_on_bus = "constant_bus" in layout.lists["rule"] and not role.is_written
        is_simple = (
            options["coding"] not in ("sdwa", "sdwa_mask", "paired")
            and low_bits == bits
            and sizing in ("fixed", "lane_mask")
            and "off" not in kinds
            and operand.constants != "doubled"
            and "agpr" not in kinds
            and int(count) in COUNTS
            and not flags - {"takes_signs"}
        )
        members |= {
            "flags": bit_set("ITEM_", flags),
            "first_code": first_code,
            "scale": str(scale),
            "low_mask": hex(2 ** len(low_bits) - 1),
            "is_simple": str(int(is_simple)),
            "has_flag_bits": str(int(has_flag_bits)),
            "counts": f"{{{count}, {2 if sizing == 'lane_mask' else count}}}",
            "bus_kinds": "BUS_KINDS" if is_on_bus else "0",
        }
        covers = mask_of(tuple(extra.values())) | (0 if kinds == {"off"} else mask_of(bits))
        if kinds == {"off"}:
            layout.template &= ~mask_of(bits)
            layout.template |= spread(int(members["off"]), bits)
        return Item(
            role.description,
            bits,
            tuple(members.items()),
            covers,
            takes_literal="literal" in kinds,
            is_intricate=has_flag_bits or not is_simple,
        )


def finish_form(layout: Layout, operands: list[Item], modifiers: list[Item]) -> Form:
    settings, masks = layout.settings, layout.masks
    words = int(settings["words"][0])
    covered = mask_of(layout.opcode) | masks["other"]
    for item in operands + modifiers:
        covered |= item.covers
    stray = masks["ignored"] & ~covered & ~masks["fixed"]
    template = layout.template
    for item in operands:
        template &= ~item.covers | masks["fixed"]
    return Form(
        format=settings["format"][0],
        extension=settings.get("extension", ("NONE",))[0],
        words=words,
        suffixes=settings["suffix"],
        wave=int(settings.get("wave", ("0",))[0]),
        is_second="second" in settings,
        is_ambiguous="ambiguous" in settings,
        opcode=layout.opcode,
        opcode_bias=layout.opcode_bias,
        key=layout.key or layout.opcode,
        rules=tuple(sorted(layout.lists["rule"])),
        operands=tuple(operands),
        modifiers=tuple(modifiers),
        template=template,
        fixed=masks["fixed"],
        checked=(2 ** (32 * words) - 1) & ~covered & ~stray | masks["fixed"],
        stray=stray,
    )
