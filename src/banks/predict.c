#include "banks/predict.h"

/* Lanes share a word in one cycle, except that atomics must take turns. */
static bool lanes_share_words(const struct lds_access *access) {
    return !access_is_atomic(access);
}

void bank_queue(const struct lds_access *access, const struct phase *phase, unsigned banks,
                unsigned bank, struct bank_queue *queue) {
    const bool shares = lanes_share_words(access);
    const unsigned size = opcode_behaviour(access->insn.op)->bytes;
    const uint64_t offset = access_offset(access, phase->part);
    uint64_t words[MAX_LANES];
    queue->length = 0;
    for (uint64_t left = phase->lanes; left; left &= left - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(left);
        const uint64_t address = access->addresses[lane] + offset;
        const uint64_t first = address / BANK_BYTES;
        const uint64_t word = first + (bank + banks - first % banks) % banks;
        unsigned at = shares ? 0 : queue->length;
        if (word * BANK_BYTES >= address + size)
            continue;
        while (at < queue->length && words[at] != word)
            at++;
        if (at == queue->length)
            queue->lanes[queue->length++] = 0;
        words[at] = word;
        queue->lanes[at] |= UINT64_C(1) << lane;
    }
}

/* The longest of the phase's bank queues. The search for a layout asks this thousands of times, so
 * it goes over the lanes once, and not once for each bank. */
static unsigned phase_ways(const struct lds_access *access, const struct phase *phase,
                           unsigned banks) {
    const bool shares = lanes_share_words(access);
    const unsigned size = access_size(access);
    const uint64_t offset = access_offset(access, phase->part);
    uint32_t words[MOST_BANKS][MAX_LANES];
    uint8_t lengths[MOST_BANKS] = {0};
    unsigned ways = 0;
    for (uint64_t left = phase->lanes; left; left &= left - 1) {
        const uint64_t address = access->addresses[__builtin_ctzll(left)] + offset;
        const uint32_t first = (uint32_t)(address / BANK_BYTES);
        const uint32_t count = divide_up((uint32_t)(address % BANK_BYTES) + size, BANK_BYTES);
        for (uint32_t word = first; word < first + MIN(count, banks); word++) {
            const unsigned bank = word % banks;
            unsigned at = shares ? 0 : lengths[bank];
            while (at < lengths[bank] && words[bank][at] != word)
                at++;
            if (at == lengths[bank])
                words[bank][lengths[bank]++] = word;
            ways = MAX(ways, lengths[bank]);
        }
    }
    return ways;
}

static void add_phase(const struct lds_access *access, struct phase phase,
                      struct prediction *prediction) {
    phase.ways = phase_ways(access, &phase, prediction->banks);
    prediction->cycles += phase.ways;
    prediction->ways = MAX(prediction->ways, phase.ways);
    prediction->phases[prediction->phase_count++] = phase;
}

void predict(const struct lds_access *access, const struct phase_table *table,
             struct prediction *prediction) {
    prediction->banks = table->banks;
    prediction->cycles = prediction->ways = prediction->phase_count = 0;
    for (unsigned part = 0; part < access_parts(access); part++) {
        for (unsigned first = 0; first < access->isa.wave; first += table->isa.wave) {
            for (unsigned i = 0; i < table->phase_count; i++) {
                const uint64_t lanes = table->phases[i] << first & access->active;
                if (lanes)
                    add_phase(access, (struct phase){lanes, part}, prediction);
            }
        }
    }
}

static struct conflict conflict_on(const struct lds_access *access, const struct phase *phase,
                                   unsigned banks, unsigned bank) {
    struct bank_queue queue;
    bank_queue(access, phase, banks, bank, &queue);
    struct conflict conflict = {bank, bank, queue.length};
    for (unsigned i = 0; i < queue.length; i++)
        conflict.lanes |= queue.lanes[i];
    return conflict;
}

bool next_conflict(const struct lds_access *access, const struct phase *phase, unsigned banks,
                   struct conflict *conflict) {
    unsigned bank = conflict->ways ? conflict->last_bank + 1 : 0;
    while (bank < banks && (*conflict = conflict_on(access, phase, banks, bank)).ways < 2)
        bank++;
    if (bank == banks)
        return false;
    while (++bank < banks) {
        const struct conflict next = conflict_on(access, phase, banks, bank);
        if (next.lanes != conflict->lanes || next.ways != conflict->ways)
            break;
        conflict->last_bank = bank;
    }
    return true;
}
