#include "comgr_peer.h"

#include "base/file.h"

#include <amd_comgr.h>
#include <dlfcn.h>

struct peer {
    void *library;
    const char *source;
};

static void *find(const struct peer *peer, const char *name) {
    void *const function = dlsym(peer->library, name);
    require(function, name);
    return function;
}

#define CALL(name, ...)                                                                            \
    require((__extension__(__typeof__(&amd_comgr_##name))                                          \
                 find(peer, "amd_comgr_" #name))(__VA_ARGS__) == AMD_COMGR_STATUS_SUCCESS,         \
            #name)

static void build(void *context) {
    const struct peer *const peer = context;
    amd_comgr_data_t source;
    amd_comgr_data_set_t sets[3];
    amd_comgr_action_info_t action;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        CALL(create_data_set, &sets[i]);
    CALL(create_data, AMD_COMGR_DATA_KIND_SOURCE, &source);
    CALL(set_data, source, strlen(peer->source), peer->source);
    CALL(set_data_name, source, "peer.s");
    CALL(data_set_add, sets[0], source);
    CALL(create_action_info, &action);
    CALL(action_info_set_isa_name, action, "amdgcn-amd-amdhsa--" TARGET);
    CALL(do_action, AMD_COMGR_ACTION_ASSEMBLE_SOURCE_TO_RELOCATABLE, action, sets[0], sets[1]);
    CALL(do_action, AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE, action, sets[1], sets[2]);
    CALL(destroy_action_info, action);
    CALL(release_data, source);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        CALL(destroy_data_set, sets[i]);
}

struct timing time_comgr(void) {
    struct buffer source = {0};
    cop_message error;
    require(file_read("peer.s", SIZE_MAX, &source, &error), "reading peer.s");
    struct peer peer = {dlopen("libamd_comgr.so", RTLD_NOW), buffer_text(&source)};
    require(peer.library, "opening libamd_comgr.so");
    build(&peer); /* the first call pays for starting LLVM */
    const struct timing timing = time_function(build, &peer, 21, 1);
    buffer_free(&source);
    return timing;
}
