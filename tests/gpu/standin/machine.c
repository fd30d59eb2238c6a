#include "machine.h"

#include "model/model.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_GPUS = 16, MOST_ALLOCATIONS = 16, STEP_LIMIT = 500000 };

static struct allocation {
    uint8_t *start;
    uint8_t *causes;
    size_t size;
    bool for_kernargs;
    uint32_t allowed; /* a bit for each GPU */
} allocations[MOST_ALLOCATIONS];

static const char *variable(const char *name) {
    const char *const value = getenv(name);
    return value ? value : "";
}

static void log_event(const char *event) {
    const int log = open(variable("STANDIN_LOG"), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log < 0)
        return;
    machine_require(dprintf(log, "%s\n", event) > 0, "the log has room");
    close(log);
}

void machine_require(bool condition, const char *rule) {
    if (condition)
        return;
    fprintf(stderr, "stand-in: broken rule: %s\n", rule);
    abort();
}

void machine_abort(void) {
    puts("The runtime chatters on standard output.");
    fflush(stdout);
    fputs("Memory access fault by GPU node-1 (stand-in).\n", stderr);
    abort();
}

unsigned machine_enter(const char *function) {
    const char *const failure = variable("STANDIN_FAIL");
    const size_t length = strlen(function);
    log_event(function);
    if (strncmp(failure, function, length) != 0 || failure[length] != '=')
        return 0;
    const char *const how = failure + length + 1;
    if (strcmp(how, "abort") == 0)
        machine_abort();
    if (strcmp(how, "exit") == 0)
        exit(EXIT_FAILURE);
    while (strcmp(how, "hang") == 0)
        pause();
    return (unsigned)strtoul(how, NULL, 0);
}

static size_t keep_listed(struct gpu *gpus, size_t count, const char *list) {
    struct gpu all[MOST_GPUS];
    size_t kept = 0;
    memcpy(all, gpus, sizeof all);
    for (char *end; is_digit(*list) && kept < count; list = end + (*end == ',')) {
        const size_t number = strtoul(list, &end, 10);
        if (number >= count)
            break;
        gpus[kept++] = all[number];
    }
    return kept;
}

size_t machine_start(const char *filter, struct gpu **found) {
    static struct gpu gpus[MOST_GPUS];
    size_t count = 0;
    cop_message unused;
    log_event("start");
    machine_require(strcmp(variable("HSA_HOTSWAP_DISABLE"), "1") == 0, "rewriting is off");
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strcspn stops at the terminator. */
    for (const char *rest = variable("STANDIN_GPUS"); *rest && count < MOST_GPUS; count++) {
        struct gpu *const gpu = &gpus[count];
        const size_t length = strcspn(rest, ",");
        gpu->number = (unsigned)count;
        snprintf(gpu->name, sizeof gpu->name, "Stand-in %zu", count);
        snprintf(gpu->architecture, sizeof gpu->architecture, "%.*s", (int)length, rest);
        const bool is_known = target_id_parse(gpu->architecture, &gpu->target, &unused);
        gpu->lds = getenv("STANDIN_LDS") ? (uint32_t)strtoul(variable("STANDIN_LDS"), NULL, 0)
                   : is_known            ? gpu->target.target->family->max_lds
                                         : 65536;
        rest += length + strspn(rest + length, ",");
    }
    if (getenv("ROCR_VISIBLE_DEVICES"))
        count = keep_listed(gpus, count, variable("ROCR_VISIBLE_DEVICES"));
    *found = gpus;
    return filter ? keep_listed(gpus, count, filter) : count;
}

void *machine_allocate(size_t size, bool for_kernargs) {
    struct allocation *slot = allocations;
    while (slot->start)
        machine_require(++slot < allocations + MOST_ALLOCATIONS, "memory is freed");
    *slot = (struct allocation){aligned_alloc(64, round_up(size, 64)), calloc(size, 1), size,
                                for_kernargs, 0};
    machine_require(slot->start && slot->causes, "the host has memory");
    return memset(slot->start, 0x5a, size);
}

static struct allocation *allocation_at(const void *address) {
    for (struct allocation *it = allocations; it < allocations + MOST_ALLOCATIONS; it++)
        if (it->start && (uintptr_t)address - (uintptr_t)it->start < it->size)
            return it;
    return NULL;
}

bool machine_allow(const void *address, const struct gpu *gpu) {
    struct allocation *const allocation = allocation_at(address);
    if (allocation)
        allocation->allowed |= 1U << gpu->number;
    return allocation != NULL;
}

bool machine_free(void *address) {
    struct allocation *const allocation = allocation_at(address);
    if (!allocation || allocation->start != address)
        return false;
    free(allocation->start);
    free(allocation->causes);
    *allocation = (struct allocation){0};
    return true;
}

size_t machine_reach(const void *address, const struct gpu *gpu, bool for_kernargs) {
    const struct allocation *const it = allocation_at(address);
    const bool is_open = it && (it->allowed >> gpu->number & 1) && it->for_kernargs >= for_kernargs;
    return is_open ? (size_t)(it->start + it->size - (const uint8_t *)address) : 0;
}

static bool is_trapped(const struct module *module, const struct kernel *kernel, const char *how) {
    const uint8_t *const code = module->object.bytes + kernel->code_at;
    char *end;
    for (const char *trap = variable("STANDIN_TRAPS"), *next; (next = strchr(trap, ' '));
         trap = next + 1) {
        const uint32_t word = (uint32_t)strtoul(trap, &end, 16);
        if (!text_is(text_between(end + 1, next), how))
            continue;
        for (size_t at = 0; at < kernel->code_size; at += 4)
            if (load32(code + at) == word)
                return true;
    }
    return false;
}

static bool feature_fits(enum feature_state object, enum feature_state gpu) {
    return object == FEATURE_ABSENT || object == FEATURE_ANY || gpu == FEATURE_ANY || object == gpu;
}

enum load_result machine_load(struct module *module, const void *image, size_t size,
                              const struct gpu *gpu, unsigned newest_version) {
    const struct code_object *const object = &module->object;
    cop_message unused;
    log_event("load");
    machine_require(!module->copy, "the last module was unloaded");
    if (!code_object_open(&module->object, image, size, &unused) ||
        object->header.e_type != ET_DYN || object->version > newest_version)
        return BAD_OBJECT;
    machine_require(object->has_symtab, "the object has a .symtab");
    const struct target *const target = object->target.target;
    if ((target->generic ? target->family != gpu->target.target->family
                         : target != gpu->target.target) ||
        !feature_fits(object->target.xnack, gpu->target.xnack) ||
        !feature_fits(object->target.sramecc, gpu->target.sramecc))
        return WRONG_TARGET;
    for (size_t i = 0; i < code_object_kernel_count(object); i++) {
        const struct kernel *const kernel = code_object_kernel(object, i);
        if (!kernel->descriptor_at || !kernel->code_at || kernel->descriptor_address % 64 ||
            kernel->code_address % 256 || is_trapped(module, kernel, "reject"))
            return BAD_OBJECT;
    }
    module->gpu = gpu;
    module->copy = malloc(size);
    machine_require(module->copy, "the host has memory");
    memcpy(module->copy, image, size);
    return LOADED;
}

void machine_unload(struct module *module) {
    machine_require(module->copy &&
                        memcmp(module->copy, module->object.bytes, module->object.size) == 0,
                    "the image lasts until it is unloaded");
    code_object_close(&module->object);
    free(module->copy);
    module->copy = NULL;
}

const struct kernel *machine_find(const struct module *module, const char *name, bool by_symbol) {
    for (size_t i = 0; i < code_object_kernel_count(&module->object); i++) {
        const struct kernel *const kernel = code_object_kernel(&module->object, i);
        if (text_compare(by_symbol ? kernel->symbol : kernel->name, text_of(name)) == 0)
            return kernel;
    }
    return NULL;
}

/* As on a GPU, a kernel can reach all the rest of each allocation. */
static enum run_result execute(const struct model_kernel *kernel, const struct gpu *gpu,
                               uint32_t groups, uint32_t lanes, const void *kernargs) {
    static struct model *model;
    uint8_t *buffers[2];
    cop_message error;
    memcpy((void *)buffers, kernargs, sizeof buffers);
    const struct allocation *const output = allocation_at(buffers[1]);
    const struct model_dispatch dispatch = {
        .groups = groups,
        .lanes = lanes,
        .input = buffers[0],
        .input_size = machine_reach(buffers[0], gpu, false),
        .output = buffers[1],
        .output_causes = output ? output->causes + (buffers[1] - output->start) : NULL,
        .output_size = machine_reach(buffers[1], gpu, false),
    };
    if (!dispatch.input_size || !dispatch.output_size)
        return MEMORY_FAULT;
    model = model ? model : model_new();
    machine_require(model, "the host has memory");
    model_load(model, kernel);
    if (model_run(model, &dispatch, &error))
        return FINISHED;
    return error.status == COP_FAULT     ? MEMORY_FAULT
           : error.status == COP_TIMEOUT ? NEVER_ENDS
                                         : ILLEGAL_INSTRUCTION;
}

enum run_result machine_run(const struct module *module, const struct kernel *kernel,
                            uint32_t groups, uint32_t lanes, uint32_t lds, const void *kernargs) {
    static const struct {
        const char *how;
        enum run_result result;
    } traps[] = {{"fault", MEMORY_FAULT},
                 {"illegal", ILLEGAL_INSTRUCTION},
                 {"hang", NEVER_ENDS},
                 {"vanish", FINISHED}};
    const struct gpu *const gpu = module->gpu;
    char event[32];
    snprintf(event, sizeof event, "launch on %u", gpu->number);
    log_event(event);
    machine_require(module->copy && groups && lanes, "a launch has a module and lanes");
    struct model_kernel loaded = {.target = gpu->target,
                                  .descriptor =
                                      descriptor_load(module->copy + kernel->descriptor_at),
                                  .code = module->copy + kernel->code_at,
                                  .code_size = kernel->code_size,
                                  .step_limit = STEP_LIMIT};
    const struct isa isa = {gpu->target.target,
                            descriptor_wave(gpu->target.target, &loaded.descriptor)};
    loaded.code = machine_plant_faults(isa, loaded.code, loaded.code_size);
    loaded.descriptor.lds = lds; /* the launch alone allocates */
    if (lds > gpu->lds || lanes > descriptor_max_group(gpu->target.target, &loaded.descriptor))
        return TOO_LARGE;
    if (is_trapped(module, kernel, "abort"))
        machine_abort();
    for (size_t i = 0; i < COUNT_OF(traps); i++)
        if (is_trapped(module, kernel, traps[i].how))
            return traps[i].result;
    const enum run_result result = execute(&loaded, gpu, groups, lanes, kernargs);
    if (result == FINISHED && is_trapped(module, kernel, "corrupt"))
        *((uint8_t *const *)kernargs)[1] ^= 1;
    return result;
}
