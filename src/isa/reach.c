#include "isa/reach.h"

#include <inttypes.h>
#include <stdio.h>

void warn_of_reach(struct messages *warnings, const struct target *target,
                   const struct statement *statement, uint32_t lane, uint64_t end, uint32_t lds) {
    char remedy[64] = "check the address";
    if (end <= target->family->max_lds)
        snprintf(remedy, sizeof remedy, "use --lds %" PRIu64 " or more", end);
    messages_add(warnings, statement->line, statement->column,
                 "lane %u reaches LDS byte %" PRIu64 ", beyond the %u bytes allocated\n%s", lane,
                 end - 1, lds, remedy);
}

bool is_warning_of_reach(const cop_message *message) {
    return strstr(message->text, " reaches LDS byte ") != NULL;
}
