/* A stand-in for libamdhip64 of the version STANDIN_ROCM. */
#include "machine.h"

#include "backend/gpu/hip_api.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK_CONSTANT(ours, theirs, value) _Static_assert((int)(ours) == (int)(theirs), #theirs);
#define CHECK_FUNCTION(name, ...)                                                                  \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), unsigned(__VA_ARGS__)), #name);
HIP_CONSTANTS(CHECK_CONSTANT)
HIP_FUNCTIONS(CHECK_FUNCTION)

/* Where each of the two layouts has gcnArchName. The header has one of them. */
#undef hipGetDeviceProperties
#if HIP_VERSION_MAJOR >= 6
_Static_assert(offsetof(hipDeviceProp_t, gcnArchName) == HIP_ARCHITECTURE_AT_R0600, "the layout");
#else
_Static_assert(offsetof(hipDeviceProp_t, gcnArchName) == HIP_ARCHITECTURE_AT, "the layout");
_Static_assert(__builtin_types_compatible_p(__typeof__(hipGetDeviceProperties),
                                            hip_properties_function),
               "hipGetDeviceProperties");
#endif
_Static_assert(offsetof(hipDeviceProp_t, name) == 0, "the name comes first");
_Static_assert(sizeof(hipDeviceProp_t) <= HIP_PROPERTIES_ROOM, "the properties fit");

static struct gpu *gpus;
static size_t gpu_count;
static const struct gpu *current;
static struct module loaded;
static enum run_result state; /* of the stream; all but FINISHED stick */
static bool is_busy;          /* until a query has seen that */

hipError_t hipInit(unsigned flags) {
    ENTER();
    const char *const filter = getenv("HIP_VISIBLE_DEVICES");
    gpu_count = machine_start(filter ? filter : getenv("CUDA_VISIBLE_DEVICES"), &gpus);
    current = gpus;
    return flags ? hipErrorInvalidValue : gpu_count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipRuntimeGetVersion(int *version) {
    ENTER();
    *version = STANDIN_ROCM * 10000000 + 2 * 100000 + 345;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
    ENTER();
    *count = (int)gpu_count;
    return gpu_count ? hipSuccess : hipErrorNoDevice;
}

static hipError_t describe(char *properties, size_t size, size_t architecture_at, int device) {
    if ((size_t)device >= gpu_count)
        return hipErrorInvalidDevice;
    memset(properties, 0x7f, size);
    snprintf(properties, 256, "%s", gpus[device].name);
    snprintf(properties + architecture_at, 256, "%s", gpus[device].architecture);
    return hipSuccess;
}

/* The sizes and offsets are those of ROCm's libraries. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    ENTER();
    return describe((char *)properties, 792, 396, device);
}

#if STANDIN_ROCM >= 6
hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_t *properties, int device) {
    ENTER();
    return describe((char *)properties, 1472, 1160, device);
}
#endif

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    ENTER();
    if ((size_t)device >= gpu_count || attribute != hipDeviceAttributeMaxSharedMemoryPerBlock)
        return hipErrorInvalidValue;
    *value = (int)gpus[device].lds;
    return hipSuccess;
}

hipError_t hipSetDevice(int device) {
    ENTER();
    if ((size_t)device >= gpu_count)
        return hipErrorInvalidDevice;
    current = &gpus[device];
    return hipSuccess;
}

/* An image ends with its section table, or with a section that starts after that. */
static size_t image_size(const uint8_t *image) {
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    size_t last = header.e_shoff;
    size_t end = last + header.e_shnum * sizeof(Elf64_Shdr);
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, image + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type != SHT_NOBITS && section.sh_offset > last) {
            last = section.sh_offset;
            end = last + section.sh_size;
        }
    }
    return end;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    ENTER();
    enum load_result result =
        machine_load(&loaded, image, image_size(image), current, STANDIN_ROCM == 5 ? 4 : 6);
    for (size_t i = 0; result == LOADED && i < code_object_kernel_count(&loaded.object); i++) {
        const struct kernel *const kernel = code_object_kernel(&loaded.object, i);
        if (!kernel->metadata || !kernel->has_function_symbol || !kernel->descriptor_is_global)
            result = BAD_OBJECT;
    }
    *module = (hipModule_t)&loaded;
    return result == LOADED    ? hipSuccess
           : STANDIN_ROCM == 5 ? hipErrorSharedObjectInitFailed
                               : hipErrorNoBinaryForGpu;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    ENTER();
    *function = (hipFunction_t)machine_find((struct module *)module, name, false);
    return *function ? hipSuccess : hipErrorNotFound;
}

hipError_t hipModuleUnload(hipModule_t module) {
    ENTER();
    machine_unload((struct module *)module);
    return hipSuccess;
}

hipError_t hipMalloc(void **address, size_t size) {
    ENTER();
    *address = machine_allocate(size, false);
    machine_allow(*address, current);
    return hipSuccess;
}

hipError_t hipFree(void *address) {
    ENTER();
    return machine_free(address) ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
    ENTER();
    machine_require(!is_busy, "a copy, which cannot time out, does not wait for a kernel");
    if ((kind != hipMemcpyHostToDevice && kind != hipMemcpyDeviceToHost) ||
        machine_reach(kind == hipMemcpyHostToDevice ? to : from, current, false) < size)
        return hipErrorInvalidValue;
    memcpy(to, from, size);
    return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups, unsigned groups_y,
                                 unsigned groups_z, unsigned lanes, unsigned lanes_y,
                                 unsigned lanes_z, unsigned more_lds, hipStream_t stream,
                                 void **parameters, void **extras) {
    ENTER();
    const struct kernel *const kernel = (const struct kernel *)function;
    if (groups_y * groups_z * lanes_y * lanes_z != 1 || stream || parameters ||
        extras[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || extras[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE ||
        extras[4] != HIP_LAUNCH_PARAM_END || loaded.gpu != current ||
        *(size_t *)extras[3] < kernel->meta[META_KERNARG_SIZE].value)
        return hipErrorInvalidValue;
    if (lanes > kernel->meta[META_MAX_GROUP].value)
        return hipErrorLaunchFailure;
    is_busy = true;
    if (state == FINISHED)
        state = machine_run(&loaded, kernel, groups, lanes,
                            (uint32_t)kernel->meta[META_LDS].value + more_lds, extras[1]);
    return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t stream) {
    ENTER();
    const bool was_busy = is_busy;
    is_busy = false;
    if (stream)
        return hipErrorInvalidValue;
    if (was_busy || state == NEVER_ENDS)
        return hipErrorNotReady;
    if (state != FINISHED && STANDIN_ROCM < 7)
        machine_abort();
    return state == FINISHED       ? hipSuccess
           : state == MEMORY_FAULT ? hipErrorIllegalAddress
                                   : hipErrorLaunchFailure;
}
