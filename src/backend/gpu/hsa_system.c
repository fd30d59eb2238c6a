#include "backend/gpu/hsa_system.h"

#include <dlfcn.h>
#include <stdio.h>

enum { MOST_HANDLES = 256 };

struct handles {
    struct rocr_handle items[MOST_HANDLES];
    size_t count;
};

bool rocr_check(const char *call, unsigned status, cop_message *error) {
    static const struct runtime_code codes[] = {
        {ROCR_INVALID_ALLOCATION, TROUBLE_NO_RESOURCES},
        {ROCR_OUT_OF_RESOURCES, TROUBLE_NO_RESOURCES},
        {ROCR_INCOMPATIBLE, TROUBLE_WRONG_TARGET},
        {ROCR_INVALID_ISA, TROUBLE_WRONG_TARGET},
        {ROCR_INVALID_ISA_NAME, TROUBLE_WRONG_TARGET},
        {ROCR_INVALID_CODE_OBJECT, TROUBLE_BAD_OBJECT},
        {ROCR_INVALID_SYMBOL_NAME, TROUBLE_NO_KERNEL},
        {0},
    };
    return driver_check(codes, call, (int)status, error);
}

static unsigned collect(struct rocr_handle handle, void *list) {
    struct handles *const handles = list;
    if (handles->count < MOST_HANDLES)
        handles->items[handles->count++] = handle;
    return 0;
}

/* Finds an agent's first pool in a segment; a global one must allocate, and have the flag. */
static bool find_pool(const struct rocr_system *system, rocr_agent agent, unsigned segment,
                      uint32_t flag, rocr_pool *found, cop_message *error) {
    struct handles pools = {0};
    if (!ROCR_CALL(system, hsa_amd_agent_iterate_memory_pools, agent, collect, &pools))
        return false;
    for (size_t i = 0; i < pools.count && !found->handle; i++) {
        const rocr_pool pool = pools.items[i];
        unsigned its_segment;
        uint32_t flags = 0;
        bool allocates = false;
        if (!ROCR_CALL(system, hsa_amd_memory_pool_get_info, pool, ROCR_POOL_SEGMENT, &its_segment))
            return false;
        if (its_segment != segment)
            continue;
        if (segment == ROCR_SEGMENT_GLOBAL &&
            (!ROCR_CALL(system, hsa_amd_memory_pool_get_info, pool, ROCR_POOL_FLAGS, &flags) ||
             !ROCR_CALL(system, hsa_amd_memory_pool_get_info, pool, ROCR_POOL_ALLOCATES,
                        &allocates)))
            return false;
        if (segment != ROCR_SEGMENT_GLOBAL || (allocates && (flags & flag)))
            *found = pool;
    }
    return true;
}

static bool add_gpu(struct rocr_system *system, rocr_agent agent, struct gpu_survey *survey,
                    cop_message *error) {
    char product[128] = "";
    char isa_name[256] = "";
    rocr_isa isa;
    rocr_pool lds_pool = {0};
    uint32_t length;
    size_t lds = 0;
    if (!ROCR_CALL(system, hsa_agent_get_info, agent, ROCR_AGENT_PRODUCT, product) ||
        !ROCR_CALL(system, hsa_agent_get_info, agent, ROCR_AGENT_ISA, &isa) ||
        !ROCR_CALL(system, hsa_isa_get_info_alt, isa, ROCR_ISA_NAME_LENGTH, &length) ||
        (length < sizeof isa_name &&
         !ROCR_CALL(system, hsa_isa_get_info_alt, isa, ROCR_ISA_NAME, isa_name)) ||
        !find_pool(system, agent, ROCR_SEGMENT_GLOBAL, ROCR_FLAG_COARSE_GRAINED,
                   &system->coarse_pools[survey->device_count], error) ||
        !find_pool(system, agent, ROCR_SEGMENT_GROUP, 0, &lds_pool, error) ||
        (lds_pool.handle &&
         !ROCR_CALL(system, hsa_amd_memory_pool_get_info, lds_pool, ROCR_POOL_SIZE, &lds)))
        return false;
    const char *const architecture = strstr(isa_name, "gfx"); /* after the triple */
    system->gpus[survey->device_count] = agent;
    driver_add_device(survey, product, architecture ? architecture : isa_name, (uint32_t)lds);
    return true;
}

static bool add_agent(struct rocr_system *system, rocr_agent agent, struct gpu_survey *survey,
                      cop_message *error) {
    unsigned type;
    if (!ROCR_CALL(system, hsa_agent_get_info, agent, ROCR_AGENT_DEVICE, &type))
        return false;
    if (type == ROCR_DEVICE_GPU && survey->device_count < MAX_DEVICES)
        return add_gpu(system, agent, survey, error);
    return type != ROCR_DEVICE_CPU ||
           (find_pool(system, agent, ROCR_SEGMENT_GLOBAL, ROCR_FLAG_KERNARG, &system->kernarg_pool,
                      error) &&
            find_pool(system, agent, ROCR_SEGMENT_GLOBAL, ROCR_FLAG_FINE_GRAINED,
                      &system->buffer_pool, error));
}

/* The build's name is like "1.14.0-local-build", quotes included. Without one, the version from the
 * file's name stays. */
static void name_version(const struct rocr_system *system, struct gpu_survey *survey) {
    const char *build = NULL;
    if (system->api.hsa_system_get_info(ROCR_SYSTEM_BUILD, (void *)&build) != 0 || !build)
        return;
    build += *build == '"';
    if (is_digit(*build))
        snprintf(survey->runtime, sizeof survey->runtime, "HSA %.*s",
                 (int)strspn(build, "0123456789."), build);
}

#define BINDING(result, name, ...) {#name, offsetof(struct rocr_api, name)},

bool rocr_start(struct rocr_system *system, void *library, struct gpu_survey *survey,
                cop_message *error) {
    static const struct binding bindings[] = {ROCR_FUNCTIONS(BINDING)};
    struct handles agents = {0};
    if (!library_bind(library, bindings, COUNT_OF(bindings), &system->api, error))
        return false;
    if (rocr_check("hsa_init", system->api.hsa_init(), error)) {
        name_version(system, survey);
        if (!ROCR_CALL(system, hsa_iterate_agents, collect, &agents))
            return false;
    }
    for (size_t i = 0; i < agents.count; i++)
        if (!add_agent(system, agents.items[i], survey, error))
            return false;
    if (!survey->device_count) {
        library_explain_no_gpu(&hsa_driver, library_device_file(), error);
        return false;
    }
    return (system->kernarg_pool.handle && system->buffer_pool.handle) ||
           fail(error, COP_UNAVAILABLE,
                "HSA offers no host memory that a GPU can share\nuse --backend hip");
}

bool rocr_is_started(void) {
    static const struct binding binding = {"hsa_system_get_info",
                                           offsetof(struct rocr_api, hsa_system_get_info)};
    void *const library = dlopen(hsa_driver.files[0], RTLD_LAZY | RTLD_NOLOAD);
    struct rocr_api api;
    cop_message unused;
    uint16_t major;
    return library && library_bind(library, &binding, 1, &api, &unused) &&
           api.hsa_system_get_info(ROCR_SYSTEM_VERSION_MAJOR, &major) == 0;
}
