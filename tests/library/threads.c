/* Uses separate handles from separate threads, for ThreadSanitizer to watch. It is a program of its
 * own so that the threads also race for the library's first use, when it builds its tables. */
#include <cop/cop.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, ROUNDS = 12 };

#define REQUIRE(condition) require(condition, #condition)

static const char *const targets[] = {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"};
static const char swap[] = "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)";

static pthread_barrier_t start;
static cop_probe *common_probe; /* which any number of threads may read */

static void require(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", condition);
        abort();
    }
}

static void encode_and_decode(const char *target) {
    cop_codec *codec;
    cop_message error;
    const uint32_t *words;
    const char *text;
    REQUIRE(cop_codec_open(target, 0, &codec, &error) == COP_OK);
    REQUIRE(cop_encode_line(codec, "ds_swizle_b32", strlen("ds_swizle_b32"), &error) != COP_OK);
    REQUIRE(cop_encode_line(codec, swap, strlen(swap), &error) == COP_OK);
    REQUIRE(cop_encode_next(codec, &words) == 2);
    REQUIRE(cop_decode(codec, words, 2, &text) == 2 && strcmp(text, swap) == 0);
    cop_codec_close(codec);
}

static void patch(cop_patcher *patcher, const cop_probe *probe) {
    cop_message error;
    const void *object;
    size_t size;
    REQUIRE(cop_patch(patcher, probe, &object, &size, &error) == COP_OK);
    REQUIRE(memcmp(object, "\177ELF", 4) == 0);
}

static void check_swapped(const cop_record *record, uint32_t first, uint32_t second) {
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    REQUIRE(columns == 1 && out.words[0] == second && out.words[1] == first);
}

/* Each thread has values of its own, so that a result from another would show. */
static void run_and_reread(cop_runner *runner, const char *target, uint32_t value) {
    cop_record *const record = cop_record_new();
    cop_record *const reread = cop_record_new();
    cop_message error;
    const char *json;
    size_t length;
    char rows[64];
    REQUIRE(record && reread);
    cop_probe *const probe = cop_record_probe(record);
    snprintf(rows, sizeof rows, "%u\n1.5\n", value);
    REQUIRE(cop_probe_set(probe, "target", target, &error) == COP_OK);
    REQUIRE(cop_probe_set_body(probe, swap, strlen(swap), &error) == COP_OK);
    REQUIRE(cop_probe_parse_rows(probe, rows, strlen(rows), &error) == COP_OK);
    REQUIRE(cop_run(runner, probe, record) == COP_OK);
    REQUIRE(cop_record_format(record, &json, &length, &error) == COP_OK);
    REQUIRE(cop_record_parse(reread, json, length, &error) == COP_OK);
    check_swapped(reread, value, 0x3fc00000);
    REQUIRE(cop_run(runner, common_probe, record) == COP_OK);
    check_swapped(record, 0xa0000000, 0xa0000001);
    cop_record_free(reread);
    cop_record_free(record);
}

static void *work(void *argument) {
    const uint32_t thread = *(const uint32_t *)argument;
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    cop_runner *runner;
    cop_message error;
    pthread_barrier_wait(&start);
    cop_patcher *const patcher = cop_patcher_new();
    REQUIRE(patcher && cop_runner_open(&options, &runner, &error) == COP_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const char *const target = targets[(thread + round) % (sizeof targets / sizeof *targets)];
        encode_and_decode(target);
        patch(patcher, common_probe);
        run_and_reread(runner, target, thread * ROUNDS + round);
    }
    cop_runner_close(runner);
    cop_patcher_free(patcher);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    uint32_t numbers[THREADS];
    cop_message error;
    common_probe = cop_probe_new();
    REQUIRE(common_probe && cop_probe_set(common_probe, "target", "gfx90a", &error) == COP_OK);
    REQUIRE(cop_probe_set_body(common_probe, swap, strlen(swap), &error) == COP_OK);
    REQUIRE(pthread_barrier_init(&start, NULL, THREADS) == 0);
    for (uint32_t i = 0; i < THREADS; i++) {
        numbers[i] = i;
        REQUIRE(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    cop_probe_free(common_probe);
    printf("%d threads agree over %d rounds\n", THREADS, ROUNDS);
    return 0;
}
