/* A program whose own names are also used inside libcop. Each must keep to its own. */
#include <cop/cop.h>
#include <string.h>

int targets = 1;

int buffer_append(void) {
    return 2;
}

int file_read(void) {
    return 3;
}

int main(void) {
    static const uint32_t words[] = {0xd8340000, 0x00000401};
    cop_codec *codec;
    cop_message error;
    const char *text;
    if (cop_codec_open("gfx1100", 0, &codec, &error) != COP_OK)
        return 1;
    cop_decode(codec, words, 2, &text);
    const int differs = strcmp(text, "ds_store_b32 v1, v4");
    cop_codec_close(codec);
    return differs || targets + buffer_append() + file_read() != 6;
}
