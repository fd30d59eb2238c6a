#include "backend/gpu/serve.h"

#include "backend/gpu/hsa_system.h"
#include "backend/gpu/process.h"

#include <math.h>
#include <stdlib.h>

struct server {
    const struct driver *driver;
    void *state;
    int socket;
    bool has_module;
    struct buffer parts[OPERATION_GET + 1][2]; /* the last of each kind of request */
};

static bool start(struct server *server, struct gpu_survey *survey, cop_message *error) {
    if (rocr_is_started())
        return fail(error, COP_UNAVAILABLE,
                    "this program has started ROCm itself, so cop's worker process cannot\nrun "
                    "probes from a process that does not use HIP or HSA");
    /* For some gfx1250 chips, the loader would replace DS instructions with others. */
    if (setenv("HSA_HOTSWAP_DISABLE", "1", true) != 0 ||
        !(server->state = calloc(1, server->driver->state_size)))
        return out_of_memory(error);
    void *const library = library_open(server->driver, survey, error);
    return library && server->driver->start(server->state, library, survey, error);
}

static bool load(struct server *server, uint32_t device, cop_message *error) {
    const struct buffer *const parts = server->parts[OPERATION_LOAD];
    const char *name = parts[1].data;
    if (!server->driver->load(server->state, device, &parts[0], error))
        return false;
    server->has_module = true;
    for (uint32_t kernel = 0; name < (const char *)parts[1].data + parts[1].size; kernel++) {
        const char *const symbol = name + strlen(name) + 1;
        if (!server->driver->find(server->state, kernel, name, symbol, error))
            return false;
        name = symbol + strlen(symbol) + 1;
    }
    return true;
}

static bool perform(struct server *server, const struct request *request, cop_message *error) {
    const struct driver *const driver = server->driver;
    struct buffer *const parts = server->parts[request->operation];
    /* The old image is about to be overwritten. */
    if (request->operation == OPERATION_LOAD && server->has_module &&
        !driver->unload(server->state, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(request->sizes); i++) {
        if (!buffer_resize(&parts[i], request->sizes[i]))
            return out_of_memory(error);
        if (socket_receive(server->socket, parts[i].data, parts[i].size, INFINITY) != TRANSFER_DONE)
            return fail(error, COP_UNAVAILABLE, "a request was cut short");
    }
    switch (request->operation) {
    case OPERATION_LOAD: return load(server, request->device, error);
    case OPERATION_PUT:
        return driver->put(server->state, &parts[0], &parts[1], request->is_coarse, error);
    case OPERATION_LAUNCH:
        return driver->launch(server->state, parts[0].data, parts[0].size / sizeof(struct launch),
                              error);
    default: return driver->get(server->state, &server->parts[OPERATION_PUT][1], error);
    }
}

static bool answer(const struct server *server, const void *bytes, size_t size) {
    return socket_send(server->socket, bytes, size, INFINITY) == TRANSFER_DONE;
}

/* Nothing is released, since the process ends on return. */
void serve(int socket, const void *driver) {
    struct server server = {.driver = driver, .socket = socket};
    const struct buffer *const output = &server.parts[OPERATION_PUT][1];
    struct gpu_survey survey = {0};
    struct request request;
    cop_message error = {0};
    bool ok = start(&server, &survey, &error);
    ok = answer(&server, &error, sizeof error) && answer(&server, &survey, sizeof survey) && ok;
    while (ok && socket_receive(socket, &request, sizeof request, INFINITY) == TRANSFER_DONE) {
        ok = perform(&server, &request, &error);
        ok = answer(&server, &error, sizeof error) && ok &&
             (request.operation != OPERATION_GET || answer(&server, output->data, output->size));
    }
} /* NOLINT(clang-analyzer-unix.Malloc) */
