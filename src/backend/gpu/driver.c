#include "backend/gpu/driver.h"

#include <stdio.h>

static const struct {
    cop_status status;
    const char *text;
    const char *remedy;
} troubles[] = {
    [TROUBLE_OTHER] = {COP_UNAVAILABLE, "the GPU runtime failed",
                       "try the other backend; 'cop doctor' says what is installed"},
    [TROUBLE_NO_GPU] = {COP_UNAVAILABLE, "the runtime cannot use the GPU",
                        "'cop doctor' says what is missing"},
    [TROUBLE_NO_RESOURCES] = {COP_UNAVAILABLE, "the runtime is out of memory or queues",
                              "use fewer rows, or stop other programs on the GPU"},
    [TROUBLE_WRONG_TARGET] =
        {COP_UNSUPPORTED, "the runtime finds no code that this GPU can run",
         "compare 'cop inspect' with 'cop doctor'; a new GPU needs a new ROCm"},
    [TROUBLE_BAD_OBJECT] = {COP_UNSUPPORTED, "the runtime rejects the code object",
                            "'cop inspect' checks it"},
    [TROUBLE_NO_KERNEL] = {COP_UNSUPPORTED, "the runtime cannot find the kernel's symbol",
                           "'cop inspect' checks the symbols"},
    [TROUBLE_TOO_LARGE] = {COP_UNSUPPORTED,
                           "the GPU lacks the LDS or the registers for the workgroup",
                           "use a smaller --lds or --group"},
    [TROUBLE_MEMORY_FAULT] = {COP_FAULT, "the probe caused a memory fault",
                              "check its addresses and their alignment; --backend model may name "
                              "the line"},
    [TROUBLE_ILLEGAL_INSTRUCTION] = {COP_FAULT, "the probe faulted, as on an illegal instruction",
                                     "check its raw words with 'cop decode'"},
    [TROUBLE_EXCEPTION] = {COP_FAULT, "the probe faulted with a hardware exception",
                           "--backend model may name the line"},
};

bool driver_check(const struct runtime_code *codes, const char *call, int code,
                  cop_message *error) {
    if (!code)
        return true;
    while (codes->code && codes->code != code)
        codes++;
    char number[16]; /* as the headers write it */
    snprintf(number, sizeof number, code >= 0x1000 ? "%#x" : "%u", (unsigned)code);
    return fail(error, troubles[codes->trouble].status, "%s (%s gave %s)\n%s",
                troubles[codes->trouble].text, call, number, troubles[codes->trouble].remedy);
}

void driver_add_device(struct gpu_survey *survey, const char *name, const char *architecture,
                       uint32_t max_lds) {
    if (survey->device_count == MAX_DEVICES)
        return;
    struct device *const device = &survey->devices[survey->device_count++];
    char processor[sizeof device->architecture];
    cop_message unused;
    snprintf(device->name, sizeof device->name, "%s", *name ? name : architecture);
    snprintf(device->architecture, sizeof device->architecture, "%s", architecture);
    snprintf(processor, sizeof processor, "%.*s", (int)strcspn(architecture, ":"), architecture);
    device->max_lds = max_lds;
    /* A newer runtime may add a suffix that cop does not know. */
    if (!target_id_parse(architecture, &device->target, &unused) &&
        !target_id_parse(processor, &device->target, &unused))
        device->target = (struct target_id){0};
}
