/* The part of HIP that cop uses, which is the same in ROCm 5, 6 and 7. The stand-in in tests/gpu
 * checks all of it against hip_runtime_api.h. */
#ifndef BACKEND_GPU_HIP_API_H
#define BACKEND_GPU_HIP_API_H

#include <stddef.h>

/* X(our name, HIP's, value) */
#define HIP_CONSTANTS(X)                                                                           \
    X(HIP_OUT_OF_MEMORY, hipErrorOutOfMemory, 2)                                                   \
    X(HIP_INVALID_CONFIGURATION, hipErrorInvalidConfiguration, 9)                                  \
    X(HIP_NO_DEVICE, hipErrorNoDevice, 100)                                                        \
    X(HIP_INVALID_DEVICE, hipErrorInvalidDevice, 101)                                              \
    X(HIP_INVALID_IMAGE, hipErrorInvalidImage, 200)                                                \
    X(HIP_NO_BINARY, hipErrorNoBinaryForGpu, 209)                                                  \
    X(HIP_INVALID_FILE, hipErrorInvalidKernelFile, 218)                                            \
    X(HIP_INIT_FAILED, hipErrorSharedObjectInitFailed, 303)                                        \
    X(HIP_NOT_FOUND, hipErrorNotFound, 500)                                                        \
    X(HIP_NOT_READY, hipErrorNotReady, 600)                                                        \
    X(HIP_ILLEGAL_ADDRESS, hipErrorIllegalAddress, 700)                                            \
    X(HIP_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources, 701)                                     \
    X(HIP_LAUNCH_FAILURE, hipErrorLaunchFailure, 719)                                              \
    X(HIP_ATTRIBUTE_LDS, hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                            \
    X(HIP_TO_DEVICE, hipMemcpyHostToDevice, 1)                                                     \
    X(HIP_TO_HOST, hipMemcpyDeviceToHost, 2)

#define HIP_DEFINE_CONSTANT(ours, theirs, value) ours = (value),
enum { HIP_CONSTANTS(HIP_DEFINE_CONSTANT) };

/* The marks in a launch's list of extras. */
#define HIP_EXTRA_BUFFER ((void *)1)
#define HIP_EXTRA_SIZE ((void *)2)
#define HIP_EXTRA_END ((void *)3)

/* A device's properties start with its name. Where gcnArchName lies depends on the function. */
enum { HIP_PROPERTIES_ROOM = 4096, HIP_ARCHITECTURE_AT = 396, HIP_ARCHITECTURE_AT_R0600 = 1160 };

struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;
struct hipDeviceProp_t;

/* X(name, parameters...). Each returns an error code. Enums are unsigned. */
#define HIP_FUNCTIONS(X)                                                                           \
    X(hipInit, unsigned)                                                                           \
    X(hipRuntimeGetVersion, int *)                                                                 \
    X(hipGetDeviceCount, int *)                                                                    \
    X(hipDeviceGetAttribute, int *, unsigned, int)                                                 \
    X(hipSetDevice, int)                                                                           \
    X(hipModuleLoadData, struct ihipModule_t **, const void *)                                     \
    X(hipModuleGetFunction, struct ihipModuleSymbol_t **, struct ihipModule_t *, const char *)     \
    X(hipModuleUnload, struct ihipModule_t *)                                                      \
    X(hipMalloc, void **, size_t)                                                                  \
    X(hipFree, void *)                                                                             \
    X(hipMemcpy, void *, const void *, size_t, unsigned)                                           \
    X(hipModuleLaunchKernel, struct ihipModuleSymbol_t *, unsigned, unsigned, unsigned, unsigned,  \
      unsigned, unsigned, unsigned, struct ihipStream_t *, void **, void **)                       \
    X(hipStreamQuery, struct ihipStream_t *)

#define HIP_DECLARE_FUNCTION(name, ...) unsigned (*(name))(__VA_ARGS__);
struct hip_api {
    HIP_FUNCTIONS(HIP_DECLARE_FUNCTION)
};

typedef unsigned hip_properties_function(struct hipDeviceProp_t *properties, int device);

#endif
