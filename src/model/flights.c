#include "model/flights.h"

#include "model/lds/copies.h"
#include "model/registers.h"

/* Loops over each unfinished access that has this register as its result. */
#define FOR_EACH_FLIGHT(flight, flights, code)                                                     \
    for (uint32_t at_ = (flights)->oldest; at_ != (flights)->next; at_++)                          \
        if ((flight) = &(flights)->items[at_ % QUEUE_LENGTH],                                      \
            operands_overlap((flight)->result, (struct operand){(uint16_t)(code), 1}))

uint8_t early_scalar_cause(struct model *model, unsigned code, enum cause_kind kind) {
    const struct flight *flight;
    kind = target_in(model->isa.target, FROM_GFX12) ? CAUSE_SCALAR_EARLY : kind;
    FOR_EACH_FLIGHT (flight, &model->wave->flights[QUEUE_SCALAR], code)
        return cause_here(model, kind, flight->pc);
    return 0;
}

struct scalar early_scc(struct model *model) {
    return (struct scalar){0, 1, cause_here(model, CAUSE_SCALAR_EARLY, model->wave->scc_flight.pc)};
}

/* Gives this cause to all that a load has yet to write in these lanes. */
static void mark_flight(const struct flight *flight, uint8_t cause, lane_mask lanes,
                        uint32_t *causes) {
    FOR_EACH_LANE (lane, flight->lanes & lanes)
        causes[lane] = (causes[lane] & ~flight->bytes) | (all_bytes(cause) & flight->bytes);
}

void mark_read_early(struct model *model, unsigned code, uint32_t *causes) {
    const struct flight *flight;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        FOR_EACH_FLIGHT (flight, &model->wave->flights[queue], code)
            mark_flight(flight, cause_here(model, CAUSE_READ_EARLY, flight->pc), model->all_lanes,
                        causes);
}

void mark_overwritten_early(struct model *model, unsigned code, uint32_t bytes, enum queue writer,
                            lane_mask lanes, uint32_t *causes) {
    const struct target *const target = model->isa.target;
    const uint32_t disturbed = halves_are_apart(target, writer == QUEUE_COUNT) ? bytes : UINT32_MAX;
    const struct flight *flight;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        if (queue == writer && (queue != QUEUE_LOADS || loads_write_in_order(target)))
            continue;
        FOR_EACH_FLIGHT (flight, &model->wave->flights[queue], code)
            if (flight->bytes & disturbed)
                mark_flight(flight, cause_here(model, CAUSE_OVERWRITTEN_EARLY, flight->pc), lanes,
                            causes);
    }
}

void start_flight(struct model *model, enum queue queue, struct operand result, uint32_t bytes) {
    struct flights *const flights = &model->wave->flights[queue];
    flights->items[flights->next++ % QUEUE_LENGTH] =
        (struct flight){result, read_exec(model).active, bytes, model->wave->pc};
    for (unsigned i = 0; i < result.count; i++)
        model->wave->awaited[result.code + i]++;
    land_flights(model, queue, QUEUE_LENGTH - 1); /* the hardware's counter holds no more */
}

/* While a write of SCC is in flight, SCC has these unknown bits. No instruction writes two, so
 * land_scc can tell if one came in between, and the many writers of SCC need no check. */
enum { SCC_UNTOUCHED = 3 };

void start_scc_flight(struct model *model, struct scalar value, int32_t barrier) {
    struct wave *const wave = model->wave;
    wave->scc_flight = (struct scc_flight){true, barrier, wave->pc,
                                           wave->scc_flight.active ? early_scc(model) : value};
    wave->scc = (struct scalar){0, SCC_UNTOUCHED, CAUSE_UNWRITTEN};
}

void land_scc(struct model *model) {
    struct wave *const wave = model->wave;
    wave->scc =
        wave->scc.unknown == SCC_UNTOUCHED
            ? wave->scc_flight.value
            : (struct scalar){0, 1, cause_here(model, CAUSE_SCC_OVERWRITTEN, wave->scc_flight.pc)};
    wave->scc_flight.active = false;
}

/* The manuals add the register to the count, in six bits. An undefined one promises nothing. */
__attribute__((noinline)) static struct counts counts_with_register(struct model *model,
                                                                    const struct insn *insn) {
    const struct scalar added = scalar_bits(read_scalar(model, insn->operands[SLOT_SOURCE0]), 0, 6);
    if (added.unknown)
        return counts_any();
    return counts_of_wait(model->isa.target, insn_mnemonic(insn),
                          insn_field(insn, FIELD_IMMEDIATE) + (unsigned)added.value);
}

void execute_wait(struct model *model, const struct decoded *decoded) {
    struct wave *const wave = model->wave;
    const struct insn *const insn = &decoded->prepared.insn;
    const struct counts counts =
        insn->operands[SLOT_SOURCE0].count ? counts_with_register(model, insn) : decoded->counts;
    land_flights(model, QUEUE_DS, counts.most[COUNTER_DS]);
    land_flights(model, QUEUE_LOADS, counts.most[COUNTER_LOAD]);
    if (wave->copies.oldest != wave->copies.next)
        land_copies(model, counts.most[COUNTER_ASYNC]);
    if (counts.most[COUNTER_KM] == 0) { /* scalar loads finish in any order */
        land_flights(model, QUEUE_SCALAR, 0);
        if (wave->scc_flight.active)
            land_scc(model);
    }
    wave->async_arrivals = MIN(wave->async_arrivals, counts.most[COUNTER_ASYNC]);
}
