#include "cli/codec/blocks.h"

#include "base/file.h"
#include "base/input_limits.h"
#include "base/parallel.h"
#include "isa/codec.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

/* A block and its output fit a core's own cache. Beyond four threads, writing is the limit. */
enum { BLOCK = 1 << 17, WORTH_THREADS = 1 << 15, MOST_WORKERS = 4 };

struct relay {
    struct codec_steps steps;

    pthread_mutex_t reading;
    struct lines input;
    uint64_t blocks_read;

    struct turns turns; /* one for each block; they end at the first fault */

    /* These belong to the worker whose turn it is. */
    struct codec_stream *stream;
    cop_message read_error; /* its status is COP_OK while there is none */
    int write_error;        /* an errno */
};

struct worker {
    _Alignas(128) struct codec_block block; /* away from the other workers' cache lines */
    uint64_t turn;
    struct relay *relay;
};

static bool read_block(struct worker *worker) {
    struct relay *const relay = worker->relay;
    pthread_mutex_lock(&relay->reading);
    /* A read from an idle pipe cannot be cancelled, so first see whether earlier blocks fail. */
    if (poll(&(struct pollfd){relay->input.descriptor, POLLIN}, 1, 0) != 1)
        turns_await(&relay->turns, relay->blocks_read);
    const bool has_more = !relay->input.ended && !relay->turns.have_ended;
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
    if (ferror(stdout) || block->lines.failed || stream->output.failed)
        turns_end(&relay->turns);
}

static void convert_block(struct worker *worker) {
    struct relay *const relay = worker->relay;
    const struct lines unread = worker->block.lines;
    buffer_clear(&worker->block.output);
    relay->steps.ahead(&worker->block);
    if (turns_await(&relay->turns, worker->turn))
        finish_block(relay, &worker->block, &unread);
    turns_pass(&relay->turns);
}

/* The first worker has read a block already. */
static void work(void *workers, size_t number) {
    struct worker *const worker = (struct worker *)workers + number;
    if (number == 0)
        convert_block(worker);
    while (read_block(worker))
        convert_block(worker);
}

static void unequip(struct worker *worker) {
    cop_codec_close(worker->block.codec);
    buffer_free(&worker->block.lines.window);
    buffer_free(&worker->block.output);
    buffer_free(&worker->block.words);
}

/* Takes the memory that most files need now, so that a worker which cannot get it never starts. */
static bool equip(struct worker *worker, struct relay *relay) {
    worker->relay = relay;
    worker->block.codec = codec_open_alike(relay->stream->codec);
    return worker->block.codec && buffer_reserve(&worker->block.lines.window, BLOCK) &&
           buffer_reserve(&worker->block.output, (size_t)4 * BLOCK);
}

static void share_the_rest(struct worker workers[MOST_WORKERS]) {
    const size_t wanted = MIN(parallel_cores(), MOST_WORKERS);
    size_t count = 1;
    /* A pipe of the usual size would stall the workers at every block. */
    fcntl(workers->relay->input.descriptor, F_SETPIPE_SZ, MOST_WORKERS * BLOCK);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, MOST_WORKERS * BLOCK);
    /* Each thread's heap would otherwise reserve 72 MiB of addresses, which count against ulimit
     * -v. */
    mallopt(M_ARENA_MAX, 1);
    while (count < wanted && equip(&workers[count], workers->relay))
        count++;
    parallel_run(count, work, workers);
}

static void run_workers(struct relay *relay) {
    struct worker workers[MOST_WORKERS] = {0};
    const bool is_equipped = equip(workers, relay);
    relay->stream->output.failed = !is_equipped;
    while (is_equipped && read_block(workers)) {
        if (workers->block.lines.whole.length >= WORTH_THREADS)
            share_the_rest(workers);
        else
            convert_block(workers);
    }
    for (size_t i = 0; i < MOST_WORKERS; i++)
        unequip(&workers[i]);
}

void codec_blocks_feed(struct codec_stream *stream, const char *path, struct codec_steps steps) {
    struct relay relay = {.steps = steps,
                          .reading = PTHREAD_MUTEX_INITIALIZER,
                          .turns = TURNS_INITIALIZER,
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
    if (relay.write_error) /* main reports errno, which was set on another thread */
        errno = relay.write_error;
}
