/* Encodes an instruction, then patches it into a code object, all in memory. */
#include <cop/cop.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool encode(const char *target, const char *line, cop_message *error) {
    cop_codec *codec = NULL;
    const bool ok = cop_codec_open(target, 0, &codec, error) == COP_OK &&
                    cop_encode_line(codec, line, strlen(line), error) == COP_OK &&
                    cop_encode_end(codec, error) == COP_OK;
    const uint32_t *words;
    for (size_t count; ok && (count = cop_encode_next(codec, &words));) {
        const char *text;
        for (size_t i = 0; i < count; i++)
            printf("%08" PRIx32 " ", words[i]);
        cop_decode(codec, words, count, &text);
        printf(" %s\n", text);
    }
    cop_codec_close(codec);
    return ok;
}

static bool patch(const char *target, const char *body, cop_message *error) {
    cop_probe *const probe = cop_probe_new();
    cop_patcher *const patcher = cop_patcher_new();
    const void *object;
    size_t size;
    *error = (cop_message){.status = COP_NO_MEMORY, .text = "out of memory"};
    const bool ok = probe && patcher && cop_probe_set(probe, "target", target, error) == COP_OK &&
                    cop_probe_set(probe, "lds", "8192", error) == COP_OK &&
                    cop_probe_set_body(probe, body, strlen(body), error) == COP_OK &&
                    cop_patch(patcher, probe, &object, &size, error) == COP_OK;
    /* These bytes are what hipModuleLoadData takes. They last until the next patch. */
    if (ok)
        printf("an %.3s code object of %zu bytes\n", (const char *)object + 1, size);
    cop_patcher_free(patcher);
    cop_probe_free(probe);
    return ok;
}

int main(int count, char **words) {
    cop_message error;
    if (count != 3) {
        fputs("usage: encode_and_patch TARGET INSTRUCTION\n", stderr);
        return 2;
    }
    if (encode(words[1], words[2], &error) && patch(words[1], words[2], &error))
        return 0;
    fprintf(stderr, "error: %s\n%s\n", error.text, error.remedy);
    return 1;
}
