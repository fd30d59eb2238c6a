#include "cli/commands/codec_blocks.h"

#include "base/file.h"
#include "base/input_limits.h"
#include "isa/codec.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* A block and its output fit a core's own cache. Beyond four threads, writing is the limit. */
enum { BLOCK = 1 << 17, WORTH_THREADS = 1 << 15, MOST_WORKERS = 4 };

struct relay {
    struct codec_steps steps;

    pthread_mutex_t reading;
    struct lines input;
    uint64_t blocks_read;

    pthread_mutex_t counting;
    pthread_cond_t turn_passed;
    uint64_t blocks_done;

    /* These belong to the worker whose turn it is. */
    struct codec_stream *stream;
    cop_message read_error; /* its status is COP_OK while there is none */
    int write_error;        /* an errno */
    _Atomic bool is_stopped;
};

struct worker {
    _Alignas(128) struct codec_block block; /* away from the other workers' cache lines */
    uint64_t turn;
    struct relay *relay;
    pthread_t thread;
};

static void await_turn(struct relay *relay, uint64_t turn) {
    pthread_mutex_lock(&relay->counting);
    while (relay->blocks_done != turn)
        pthread_cond_wait(&relay->turn_passed, &relay->counting);
    pthread_mutex_unlock(&relay->counting);
}

static bool read_block(struct worker *worker) {
    struct relay *const relay = worker->relay;
    pthread_mutex_lock(&relay->reading);
    /* Nothing could call it back from an idle pipe, so first see whether earlier blocks fail. */
    if (poll(&(struct pollfd){relay->input.descriptor, POLLIN}, 1, 0) != 1)
        await_turn(relay, relay->blocks_read);
    const bool has_more = !relay->input.ended && !relay->is_stopped;
    if (has_more) {
        lines_take_block(&relay->input, &worker->block.lines, &worker->block.error);
        worker->turn = relay->blocks_read++;
    }
    pthread_mutex_unlock(&relay->reading);
    return has_more;
}

/* `unread` is the block's lines as they were before the work ahead. */
static void finish_block(struct relay *relay, struct codec_block *block,
                         const struct lines *unread) {
    struct codec_stream *const stream = relay->stream;
    if (!block->output.failed && relay->steps.adopt(stream, block))
        codec_output_write(&block->output);
    else
        block->lines = *unread;
    stream->output.failed |= block->output.failed || block->words.failed;
    stream->line += block->lines.number;
    for (struct text line;
         !stream->output.failed && lines_next(&block->lines, &line, &block->error);) {
        stream->line++;
        relay->steps.line(stream, line);
    }
    codec_output_write(&stream->output);
    /* After every block, so that a person who types a line sees its answer. */
    if (fflush(stdout) != 0 || ferror(stdout))
        relay->write_error = errno;
    if (block->lines.failed) {
        relay->read_error = block->error;
        relay->read_error.line = block->error.line ? stream->line + 1 : 0;
    }
    relay->is_stopped = ferror(stdout) || block->lines.failed || stream->output.failed;
}

static void convert_block(struct worker *worker) {
    struct relay *const relay = worker->relay;
    const struct lines unread = worker->block.lines;
    buffer_clear(&worker->block.output);
    relay->steps.ahead(&worker->block);
    await_turn(relay, worker->turn);
    if (!relay->is_stopped)
        finish_block(relay, &worker->block, &unread);
    pthread_mutex_lock(&relay->counting);
    relay->blocks_done++;
    pthread_mutex_unlock(&relay->counting);
    pthread_cond_broadcast(&relay->turn_passed);
}

static void *work(void *worker) {
    while (read_block(worker))
        convert_block(worker);
    return NULL;
}

static void unequip(struct worker *worker) {
    cop_codec_close(worker->block.codec);
    buffer_free(&worker->block.lines.window);
    buffer_free(&worker->block.output);
    buffer_free(&worker->block.words);
}

/* With the memory that most files need, so that a worker that could not get it never starts. */
static bool equip(struct worker *worker, struct relay *relay) {
    worker->relay = relay;
    worker->block.codec = codec_open_alike(relay->stream->codec);
    return worker->block.codec && buffer_reserve(&worker->block.lines.window, BLOCK) &&
           buffer_reserve(&worker->block.output, (size_t)4 * BLOCK);
}

/* Returns how many there are, with the caller. Those that cannot start are done without. */
static size_t start_workers(struct worker workers[MOST_WORKERS]) {
    cpu_set_t cores;
    const int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    pthread_attr_t attributes;
    size_t count = 1;
    /* A pipe of the usual size would stall them at every block. */
    fcntl(workers->relay->input.descriptor, F_SETPIPE_SZ, MOST_WORKERS * BLOCK);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, MOST_WORKERS * BLOCK);
    /* Each would otherwise reserve 72 MiB of addresses, which count against ulimit -v. */
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MIB);
    for (; count < (size_t)MIN(wanted, MOST_WORKERS); count++) {
        if (!equip(&workers[count], workers->relay) ||
            pthread_create(&workers[count].thread, &attributes, work, &workers[count]) != 0) {
            unequip(&workers[count]);
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    return count;
}

static void run_workers(struct relay *relay) {
    struct worker workers[MOST_WORKERS] = {0};
    size_t count = 1;
    bool has_tried_threads = false;
    const bool is_equipped = equip(workers, relay);
    relay->stream->output.failed = !is_equipped;
    while (is_equipped && read_block(workers)) {
        if (!has_tried_threads && workers->block.lines.whole.length >= WORTH_THREADS) {
            count = start_workers(workers);
            has_tried_threads = true;
        }
        convert_block(workers);
    }
    for (size_t i = 1; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < count; i++)
        unequip(&workers[i]);
}

void codec_blocks_feed(struct codec_stream *stream, const char *path, struct codec_steps steps) {
    struct relay relay = {.steps = steps,
                          .reading = PTHREAD_MUTEX_INITIALIZER,
                          .counting = PTHREAD_MUTEX_INITIALIZER,
                          .turn_passed = PTHREAD_COND_INITIALIZER,
                          .stream = stream};
    stream->name = input_name(path);
    if (lines_open(&relay.input, path, LIMIT_LINE, &relay.read_error))
        run_workers(&relay);
    lines_close(&relay.input);
    steps.end(stream);
    codec_output_write(&stream->output);
    if (relay.read_error.status) {
        report_error(relay.read_error.line ? &(struct source){.name = stream->name} : NULL,
                     &relay.read_error);
        stream->has_errors = true;
    }
    if (relay.write_error) /* main tells it, and another thread may have met it */
        errno = relay.write_error;
}
