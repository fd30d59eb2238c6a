/* HIP's module API behind the driver interface. */
#include "backend/gpu/hip_api.h"
#include "backend/gpu/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

struct device_memory {
    void *address;
    size_t size;
};

struct hip {
    struct hip_api api;
    struct ihipModule_t *module;
    struct ihipModuleSymbol_t *kernels[MOST_KERNELS];
    struct device_memory input;
    struct device_memory output;
};

static const struct runtime_code codes[] = {
    {HIP_OUT_OF_MEMORY, TROUBLE_NO_RESOURCES},
    {HIP_INVALID_CONFIGURATION, TROUBLE_TOO_LARGE},
    {HIP_NO_DEVICE, TROUBLE_NO_GPU},
    {HIP_INVALID_DEVICE, TROUBLE_NO_GPU},
    {HIP_INVALID_IMAGE, TROUBLE_BAD_OBJECT},
    {HIP_NO_BINARY, TROUBLE_WRONG_TARGET},
    {HIP_INVALID_FILE, TROUBLE_BAD_OBJECT},
    {HIP_INIT_FAILED, TROUBLE_BAD_OBJECT},
    {HIP_NOT_FOUND, TROUBLE_NO_KERNEL},
    {HIP_ILLEGAL_ADDRESS, TROUBLE_MEMORY_FAULT},
    {HIP_OUT_OF_RESOURCES, TROUBLE_TOO_LARGE},
    {HIP_LAUNCH_FAILURE, TROUBLE_ILLEGAL_INSTRUCTION},
    {0},
};

#define CALL(name, ...) driver_check(codes, #name, (int)hip->api.name(__VA_ARGS__), error)
#define BINDING(name, ...) {#name, offsetof(struct hip_api, name)},

static bool add_device(const struct hip *hip, void *library, int index, struct gpu_survey *survey,
                       cop_message *error) {
    static const char newer[] = "hipGetDevicePropertiesR0600";
    const bool is_newer = dlsym(library, newer) != NULL;
    const struct binding binding = {is_newer ? newer : "hipGetDeviceProperties", 0};
    _Alignas(16) char properties[HIP_PROPERTIES_ROOM] = "";
    const char *const architecture =
        properties + (is_newer ? HIP_ARCHITECTURE_AT_R0600 : HIP_ARCHITECTURE_AT);
    hip_properties_function *get_properties;
    int lds;
    if (!library_bind(library, &binding, 1, (void *)&get_properties, error) ||
        !driver_check(codes, binding.name,
                      (int)get_properties((struct hipDeviceProp_t *)properties, index), error) ||
        !CALL(hipDeviceGetAttribute, &lds, HIP_ATTRIBUTE_LDS, index))
        return false;
    if (strncmp(architecture, "gfx", 3) != 0)
        return fail(error, COP_UNAVAILABLE,
                    "%s names no AMD target for device %d\nuse --backend hsa", binding.name, index);
    driver_add_device(survey, properties, architecture, (uint32_t)lds);
    return true;
}

static bool start(void *state, void *library, struct gpu_survey *survey, cop_message *error) {
    static const struct binding bindings[] = {HIP_FUNCTIONS(BINDING)};
    struct hip *const hip = state;
    int count = 0;
    int version;
    if (!library_bind(library, bindings, COUNT_OF(bindings), &hip->api, error))
        return false;
    if (!CALL(hipInit, 0) || !CALL(hipGetDeviceCount, &count) || count <= 0) {
        library_explain_no_gpu(&hip_driver, library_device_file(), error);
        return false;
    }
    if (!CALL(hipRuntimeGetVersion, &version))
        return false;
    snprintf(survey->runtime, sizeof survey->runtime, "HIP %d.%d.%d", version / 10000000,
             version / 100000 % 100, version % 100000);
    for (int i = 0; i < count; i++)
        if (!add_device(hip, library, i, survey, error))
            return false;
    return true;
}

static bool load(void *state, uint32_t device, const struct buffer *image, cop_message *error) {
    struct hip *const hip = state;
    return CALL(hipSetDevice, (int)device) && CALL(hipModuleLoadData, &hip->module, image->data);
}

static bool find(void *state, uint32_t kernel, const char *name, const char *symbol,
                 cop_message *error) {
    struct hip *const hip = state;
    (void)symbol;
    return CALL(hipModuleGetFunction, &hip->kernels[kernel], hip->module, name);
}

static bool release(const struct hip *hip, struct device_memory *memory, cop_message *error) {
    void *const address = memory->address;
    *memory = (struct device_memory){0};
    return !address || CALL(hipFree, address);
}

static bool unload(void *state, cop_message *error) {
    struct hip *const hip = state;
    return release(hip, &hip->input, error) && release(hip, &hip->output, error) &&
           CALL(hipModuleUnload, hip->module);
}

static bool copy_in(const struct hip *hip, struct device_memory *memory, const struct buffer *bytes,
                    cop_message *error) {
    if (memory->size < bytes->size) {
        if (!release(hip, memory, error) || !CALL(hipMalloc, &memory->address, bytes->size))
            return false;
        memory->size = bytes->size;
    }
    return CALL(hipMemcpy, memory->address, bytes->data, bytes->size, HIP_TO_DEVICE);
}

static bool put(void *state, const struct buffer *input, const struct buffer *output,
                bool is_coarse, cop_message *error) {
    struct hip *const hip = state;
    (void)is_coarse; /* hipMalloc always gives the GPU's own memory */
    return copy_in(hip, &hip->input, input, error) && copy_in(hip, &hip->output, output, error);
}

/* HIP fills in a kernel's hidden arguments, but reads as many others as the metadata lists. */
static bool submit(const struct hip *hip, const struct launch *launch, cop_message *error) {
    void *arguments[MOST_KERNARG_BYTES / sizeof(void *)] = {
        (char *)hip->input.address + launch->input_at,
        (char *)hip->output.address + launch->output_at};
    size_t size = launch->kernarg_size;
    void *extras[] = {HIP_EXTRA_BUFFER, (void *)arguments, HIP_EXTRA_SIZE, &size, HIP_EXTRA_END};
    return CALL(hipModuleLaunchKernel, hip->kernels[launch->kernel], launch->groups, 1, 1,
                launch->lanes, 1, 1, launch->more_lds, NULL, NULL, extras);
}

static bool launch_all(void *state, const struct launch *launches, size_t count,
                       cop_message *error) {
    enum { FIRST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000 };
    const struct hip *const hip = state;
    unsigned code;
    for (size_t i = 0; i < count; i++)
        if (!submit(hip, &launches[i], error))
            return false;
    for (long pause = FIRST_PAUSE_NS; (code = hip->api.hipStreamQuery(NULL)) == HIP_NOT_READY;
         pause = MIN(2 * pause, LONGEST_PAUSE_NS))
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
    return driver_check(codes, "hipStreamQuery", (int)code, error);
}

static bool get(void *state, struct buffer *output, cop_message *error) {
    const struct hip *const hip = state;
    return CALL(hipMemcpy, output->data, hip->output.address, output->size, HIP_TO_HOST);
}

const struct driver hip_driver = {
    .title = "HIP",
    .variable = "COP_HIP_LIBRARY",
    .files = (const char *const[]){"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                   "libamdhip64.so", NULL},
    .package = "libamdhip64-dev",
    .state_size = sizeof(struct hip),
    .start = start,
    .load = load,
    .find = find,
    .unload = unload,
    .put = put,
    .launch = launch_all,
    .get = get,
};
