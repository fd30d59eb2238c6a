/* Why a byte is undefined, in words that name the line. */
#include "model/machine.h"

struct words {
    const char *what;
    const char *remedy;
};

/* The causes whose words need no more than the place. */
static const struct words plain_causes[CAUSE_BRANCH + 1] = {
    [CAUSE_UNWRITTEN_MEMORY] = {"reads a part of the output that was never written",
                                "store to it first"},
    [CAUSE_UNPASSED_ARGUMENT] = {"reads beyond the two arguments that the kernel is given",
                                 "take the value from the input"},
    [CAUSE_INDEX_BEYOND] = {"indexes a register beyond those that the kernel allocates",
                            "lower M0, or raise --vgprs or --sgprs"},
    [CAUSE_BARRIER_TIMING] =
        {"reads a count of a barrier that another wave may or may not have changed yet",
         "order the waves with another barrier, or measure it on a GPU"},
    [CAUSE_LANES_RACE] =
        {"has several lanes race on one address, in an order that the hardware does not promise",
         "give each lane its own address, or leave one lane active"},
    [CAUSE_MEMORY_RACE] =
        {"races with another wave on global memory",
         "put a wait and a barrier between them, or give each wave its own addresses"},
    [CAUSE_PARTIAL_TRANSPOSE] = {"transposes while some lanes are inactive",
                                 "set every bit of EXEC first"},
    [CAUSE_SRC2_FORM] = {"sets bit 15 of a src2 offset, and what that does is not known",
                         "measure it on a GPU"},
    [CAUSE_LONE_WAVE] = {"signals in a workgroup of one wave, where LLVM has SCC kept and AMD's "
                         "manual has it cleared",
                         "use more rows, or measure it on a GPU"},
    [CAUSE_ODD_ARRIVAL] = {"takes more from a barrier in LDS than its phase has left, or finds a "
                           "count of 2^28 or more, and sources differ on that",
                           "measure it on a GPU"},
    [CAUSE_HARDWARE_STATE] = {"reads a state of the hardware that the model does not have",
                              "run it on a GPU"},
};

#define say(format, ...) message_format(note, COP_OK, "%s " format, __VA_ARGS__)

/* The wait that the load at a pc needs. */
static struct wait_text wait_for_load(const struct model *model, uint32_t pc) {
    uint32_t words[INSN_MAX_WORDS];
    const size_t count = fetch_code(model, pc, words);
    struct insn load;
    if (!insn_decode(model->isa, words, count, &load) || opcode_unit(load.op) != UNIT_VMEM)
        return ds_wait_text(model->isa.target, 0);
    return target_in(model->isa.target, FROM_GFX12) ? (struct wait_text){"s_wait_loadcnt 0"}
                                                    : (struct wait_text){"s_waitcnt vmcnt(0)"};
}

static const char *doubt_text(enum doubt doubt) {
    switch (doubt) {
#define DOUBT(name, what)                                                                          \
    case DOUBT_##name: return what;
#include "model/doubts.def"
#undef DOUBT
    default: return "does something that is not known";
    }
}

/* What is not known of the hardware. */
static void explain_unknown(const struct model *model, const struct cause *cause, const char *place,
                            cop_message *note) {
    const struct target *const target = model->isa.target;
    switch (cause->kind) {
    case CAUSE_MISALIGNED:
        say("uses a misaligned address where the hardware needs an aligned one, and what that does "
            "is not known\nuse a multiple of %u, "
            "or measure it on a GPU",
            place, cause->detail);
        break;
    case CAUSE_LDS_EDGE:
        say("reaches past the %u bytes of LDS, but not past the %u that the hardware may round "
            "them up to\nraise --lds",
            place, model->lds.size, model->lds.rounded_size);
        break;
    case CAUSE_STRADDLING:
        say("starts within LDS and ends beyond it, and no manual says what %s does then\nraise "
            "--lds, or measure it on a GPU",
            place, target->name);
        break;
    case CAUSE_SRAM_ECC:
        say("loads half a register; the other half is kept without SRAM ECC and cleared with "
            "it\nstate which, with --target %s:sramecc+ or :sramecc-",
            place, target->name);
        break;
    case CAUSE_DISPUTED_FLOAT:
        say("meets a denormal or two NaNs, on which measurements of gfx103x and AMD's emulator "
            "disagree, and %s is unmeasured\nmeasure it on a GPU",
            place, target->name);
        break;
    case CAUSE_DOUBT: say("%s\nmeasure it on a GPU", place, doubt_text(cause->detail)); break;
    default: break;
    }
}

/* What the body does wrong, or else what is not known. */
static void explain_mistake(const struct model *model, const struct cause *cause, const char *place,
                            cop_message *note) {
    const struct target *const target = model->isa.target;
    switch (cause->kind) {
    case CAUSE_UNWRITTEN_LDS:
        if (model->kernel->has_body && !statement_at(model, cause->pc))
            say("shows LDS that was never written\n--lds-fill gives all of it a value", "the dump");
        else
            say("reads LDS that was never written\nstore to it first, or use --lds-fill", place);
        break;
    case CAUSE_UNWRITTEN_REGISTER:
        say("reads %s, which was never written\nset it first", place,
            operand_name(target, (struct operand){(uint16_t)cause->detail, 1}).text);
        break;
    case CAUSE_READ_EARLY:
    case CAUSE_OVERWRITTEN_EARLY:
        say("%s a register that %s is still loading\nwait for it first, as with '%s'", place,
            cause->kind == CAUSE_READ_EARLY ? "reads" : "overwrites",
            place_of(model, cause->detail).text, wait_for_load(model, cause->detail).text);
        break;
    case CAUSE_SCALAR_EARLY:
        say("uses a register that %s has yet to write\nput 's_wait_kmcnt 0' between them", place,
            place_of(model, cause->detail).text);
        break;
    case CAUSE_SCC_OVERWRITTEN:
        say("comes too late: SCC was overwritten while %s had yet to write it\nput "
            "'s_wait_kmcnt 0' before SCC is written again",
            place, place_of(model, cause->detail).text);
        break;
    case CAUSE_COPY_EARLY:
        say("loads into LDS, and those bytes are %s before a wait covers it\nwait for it first, as "
            "with '%s'",
            place, cause->detail ? "written again" : "read",
            target_in(target, GFX125X) ? "s_wait_asynccnt 0" : "s_waitcnt vmcnt(0)");
        break;
    case CAUSE_WAVES_RACE:
        say("races with another wave's write at %s\nput a wait and a barrier between them", place,
            place_of(model, cause->detail).text);
        break;
    default: explain_unknown(model, cause, place, note); break;
    }
}

static void explain_misuse(enum misuse misuse, const char *place, cop_message *note) {
    static const struct words texts[] = {
        [MISUSE_UNINITIALISED] = {"uses a named barrier that may not be initialised",
                                  "put s_barrier_init and the workgroup's barrier before it"},
        [MISUSE_COUNT] = {"finds a named barrier with too few members",
                          "set bits 22:16 of M0 to the number of waves that signal"},
        [MISUSE_UNORDERED] = {"races with another wave's use of a named barrier",
                              "put the workgroup's barrier after s_barrier_init, and let no more "
                              "waves signal at once than the barrier has members"},
        [MISUSE_NOT_JOINED] = {"waits for a named barrier without having joined one",
                               "put s_barrier_join before the signal"},
        [MISUSE_MISSED_ROUND] = {"waits for a named barrier whose completion the wave may miss",
                                 "join before the barrier can complete, and wait before it can "
                                 "complete again"},
        [MISUSE_EARLY_LEAVE] = {"leaves a named barrier that still holds the wave's signal",
                                "put s_barrier_wait before it"},
        [MISUSE_ASYNC_ARRIVAL] = {"overlaps an asynchronous arrival with another use of LDS or a "
                                  "barrier",
                                  "put 's_wait_dscnt 0' before the arrival, and 's_wait_asynccnt "
                                  "0' after it"},
    };
    say("%s, so all of the workgroup's results are undefined\n%s", place, texts[misuse].what,
        texts[misuse].remedy);
}

void model_explain(const struct model *model, uint8_t number, cop_message *note) {
    if (number == CAUSE_NEVER_STORED) {
        message_format(note, COP_OK, "the kernel ended without storing some results");
        return;
    }
    if (number == CAUSE_APPROXIMATE) {
        message_format(note, COP_OK, "the hardware only approximates some results");
        return;
    }
    const struct cause *const cause = causes_find(&model->causes, number);
    if (!cause) {
        message_format(note, COP_OK, "more values are undefined, for causes too many to list");
        return;
    }
    const struct place place = place_of(model, cause->pc);
    if (cause->kind == CAUSE_BRANCH) {
        cop_message reason;
        model_explain(model, (uint8_t)cause->detail, &reason);
        say("depends on an undefined value for where to go, so all of the workgroup's results are "
            "undefined: %s\n%s",
            place.text, reason.text, reason.remedy);
    } else if (cause->kind == CAUSE_MISUSE) {
        explain_misuse((enum misuse)cause->detail, place.text, note);
    } else if (plain_causes[cause->kind].what) {
        say("%s\n%s", place.text, plain_causes[cause->kind].what, plain_causes[cause->kind].remedy);
    } else {
        explain_mistake(model, cause, place.text, note);
    }
    point_at(model, cause->pc, note);
}
