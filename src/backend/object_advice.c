#include "backend/object_advice.h"

#include "isa/reach.h"

#include <stdio.h>

/* Only patching changes an object's LDS. */
static void advise_on_reach(cop_message *message) {
    const size_t length = strlen(message->remedy);
    if (is_warning_of_reach(message) && strstr(message->remedy, "--lds"))
        snprintf(message->remedy + length, sizeof message->remedy - length,
                 " in 'cop patch', or a smaller --group");
}

void advise_on_object(const struct program *program, bool was_placed, cop_record *record) {
    cop_message *const error = &record->error;
    const char *remedy = NULL;
    advise_on_reach(error);
    for (size_t i = 0; i < messages_count(&record->warnings); i++)
        advise_on_reach((cop_message *)record->warnings.items.data + i);
    if (program->argument_count > 2)
        messages_add(
            &record->warnings, 0, 0,
            "the kernel takes %u arguments, but cop passes only two pointers, for the input and "
            "the output\nrun a kernel that follows the probe convention",
            program->argument_count);
    if (!was_placed && error->status == COP_UNSUPPORTED)
        remedy = "use --backend model, or build the object for that GPU";
    else if (error->status == COP_FAULT && program->argument_count > 2)
        remedy = "only the first two arguments are set";
    else if (error->status == COP_FAULT && !program->is_cop_probe &&
             strstr(error->text, "memory fault"))
        remedy = "a lane has 16 bytes at the first argument, and 64 at the second";
    if (remedy)
        snprintf(error->remedy, sizeof error->remedy, "%s", remedy);
}
