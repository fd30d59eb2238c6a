#include "backend/gpu/worker.h"

#include "backend/gpu/serve.h"

#include <signal.h>
#include <stdio.h>

/* What a worker was doing when it died or went still. */
struct activity {
    const char *words;
    cop_status death;
    const char *remedy;
};

static const char ask_doctor[] = "try the other backend; 'cop doctor' says what is installed";
static const char ask_model[] =
    "check its addresses and raw words; --backend model may name the line";
static const struct activity starting = {"starting", COP_UNAVAILABLE, ask_doctor};
static const struct activity activities[] = {
    [OPERATION_LOAD] = {"loading the code object", COP_UNSUPPORTED, "'cop inspect' checks it"},
    [OPERATION_PUT] = {"copying the input", COP_UNAVAILABLE, ask_doctor},
    [OPERATION_LAUNCH] = {"running the probe", COP_FAULT, ask_model},
    [OPERATION_GET] = {"copying the results", COP_FAULT, ask_model},
};

static bool refuse_death(struct worker *worker, const struct activity *activity,
                         const struct ending *ending, cop_message *error) {
    const int number = ending->signal;
    char how[64] = "";
    worker->was_interrupted =
        number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
    if (number)
        snprintf(how, sizeof how, " (%s)", strsignal(number));
    if (worker->was_interrupted)
        return fail(error, COP_UNAVAILABLE, "the run was interrupted%s", how);
    return fail(error, activity->death, "%s%s died%s while %s%s%s\n%s",
                activity->death == COP_FAULT ? "the probe faulted: " : "", worker->driver->title,
                how, activity->words, *ending->last_words ? ", saying: " : "", ending->last_words,
                activity->remedy);
}

/* Ends an exchange. If the transfer is done, `error` holds the worker's answer. */
static bool conclude(struct worker *worker, const struct activity *activity, enum transfer transfer,
                     cop_message *error) {
    worker->was_interrupted = false;
    if (transfer == TRANSFER_DONE && error->status == COP_OK)
        return true;
    const struct ending ending = process_stop(&worker->process);
    if (transfer == TRANSFER_BROKEN)
        return refuse_death(worker, activity, &ending, error);
    if (transfer == TRANSFER_LATE && activity == &activities[OPERATION_LAUNCH])
        return fail(error, COP_TIMEOUT,
                    "timeout: the probe did not end within %g s, so its process was killed\ncheck "
                    "that its loops end and its barriers are met, or raise --timeout",
                    worker->timeout);
    if (transfer == TRANSFER_LATE)
        return fail(
            error, COP_UNAVAILABLE,
            "%s hung for %g s while %s\nthe GPU may need a reset; if it is only slow, raise "
            "--timeout",
            worker->driver->title, worker->timeout + worker->grace, activity->words);
    return false;
}

bool worker_start(struct worker *worker, struct gpu_survey *survey, cop_message *error) {
    const double patience = worker->timeout + worker->grace;
    *survey = (struct gpu_survey){0};
    if (!process_start(&worker->process, serve, worker->driver, error))
        return false;
    enum transfer transfer = socket_receive(worker->process.socket, error, sizeof *error, patience);
    if (transfer == TRANSFER_DONE)
        transfer = socket_receive(worker->process.socket, survey, sizeof *survey, patience);
    return conclude(worker, &starting, transfer, error);
}

static bool exchange(struct worker *worker, struct request request, const void *first,
                     const void *second, cop_message *error) {
    const void *const parts[] = {first, second};
    const int socket = worker->process.socket;
    const double patience = worker->timeout + worker->grace;
    process_clear_log(&worker->process);
    enum transfer transfer = socket_send(socket, &request, sizeof request, patience);
    for (size_t i = 0; i < COUNT_OF(parts) && transfer == TRANSFER_DONE; i++)
        transfer = socket_send(socket, parts[i], request.sizes[i], patience);
    /* A worker that stopped reading may have said why. */
    if (transfer != TRANSFER_LATE)
        transfer =
            socket_receive(socket, error, sizeof *error,
                           request.operation == OPERATION_LAUNCH ? worker->timeout : patience);
    return conclude(worker, &activities[request.operation], transfer, error);
}

bool worker_load(struct worker *worker, uint32_t device, const struct buffer *image,
                 const struct buffer *names, cop_message *error) {
    const struct request request = {OPERATION_LOAD, device, {image->size, names->size}};
    return exchange(worker, request, image->data, names->data, error);
}

bool worker_put(struct worker *worker, const struct buffer *input, const struct buffer *output,
                bool is_coarse, cop_message *error) {
    const struct request request = {OPERATION_PUT, 0, {input->size, output->size}, is_coarse};
    return exchange(worker, request, input->data, output->data, error);
}

bool worker_launch(struct worker *worker, const struct launch *launches, size_t count,
                   cop_message *error) {
    const struct request request = {OPERATION_LAUNCH, 0, {count * sizeof *launches, 0}};
    return exchange(worker, request, launches, NULL, error);
}

bool worker_get(struct worker *worker, struct buffer *output, cop_message *error) {
    return exchange(worker, (struct request){.operation = OPERATION_GET}, NULL, NULL, error) &&
           conclude(worker, &activities[OPERATION_GET],
                    socket_receive(worker->process.socket, output->data, output->size,
                                   worker->timeout + worker->grace),
                    error);
}
