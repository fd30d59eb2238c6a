#include "isa/products.h"

/* The main sources are the processor table of LLVM's AMDGPUUsage and ROCm's GPU specifications. */
static const struct {
    const char *target;
    const char *products;
} rows[] = {
    {"gfx803", "RX 460,RX 470,RX 480,RX 570,RX 580,RX 590,MI6,MI8"},
    {"gfx900", "MI25,RX Vega 56,RX Vega 64,Vega 10"},
    {"gfx902", "Ryzen 2200G,Ryzen 2400G,Raven"},
    {"gfx906", "MI50,MI60,Radeon VII,Vega 20"},
    {"gfx908", "MI100,Arcturus"},
    {"gfx90a", "MI200,MI210,MI250,MI250X,Aldebaran"},
    {"gfx90c", "Ryzen 4600G,Ryzen 4700G,Ryzen 5600G,Ryzen 5700G,Renoir,Cezanne"},
    {"gfx942", "MI300,MI300A,MI300X,MI308X,MI325,MI325X"},
    {"gfx950", "MI350,MI350X,MI355,MI355X"},
    {"gfx1010", "RX 5600,RX 5600 XT,RX 5700,RX 5700 XT,Pro W5700,Navi 10"},
    {"gfx1011", "Pro V520,Navi 12"},
    {"gfx1012", "RX 5300,RX 5500,RX 5500 XT,Pro W5500,Navi 14"},
    {"gfx1013", "BC-250"},
    {"gfx1030", "RX 6800,RX 6800 XT,RX 6900 XT,RX 6950 XT,Pro W6800,Pro V620,Navi 21"},
    {"gfx1031", "RX 6700,RX 6700 XT,RX 6750 GRE,RX 6750 XT,RX 6700M,RX 6800M,Navi 22"},
    {"gfx1032", "RX 6600,RX 6600 XT,RX 6650 XT,Pro W6600,Navi 23"},
    {"gfx1033", "Steam Deck,Van Gogh"},
    {"gfx1034", "RX 6400,RX 6500 XT,Navi 24"},
    {"gfx1035", "Radeon 660M,Radeon 680M,Rembrandt"},
    {"gfx1036", "Raphael,Granite Ridge"},
    {"gfx1100", "RX 7900,RX 7900 GRE,RX 7900 XT,RX 7900 XTX,Pro W7800,Pro W7900,Navi 31"},
    {"gfx1101", "RX 7700,RX 7700 XT,RX 7800 XT,Pro W7700,Pro V710,Navi 32"},
    {"gfx1102",
     "RX 7600,RX 7600 XT,RX 7600M,RX 7600M XT,RX 7600S,RX 7700S,Pro W7500,Pro W7600,Navi 33"},
    {"gfx1103", "Radeon 740M,Radeon 760M,Radeon 780M,Phoenix"},
    {"gfx1150", "Radeon 880M,Radeon 890M,Strix Point"},
    {"gfx1151", "Radeon 8040S,Radeon 8050S,Radeon 8060S,Strix Halo"},
    {"gfx1152", "Radeon 840M,Radeon 860M,Krackan Point"},
    {"gfx1200", "RX 9060,RX 9060 XT,Navi 44"},
    {"gfx1201", "RX 9070,RX 9070 GRE,RX 9070 XT,AI Pro R9700,Navi 48"},
};

struct key {
    char text[48];
};

/* Only the letters and digits, without the brands before and after them. */
static struct key key_of(struct text name) {
    static const char *const brands[] = {"amd", "radeon", "instinct", "tm", "ai", "pro", "rx"};
    struct key whole = {""};
    struct key key = {""};
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < sizeof whole.text - 1; i++)
        if (is_letter(name.start[i]) || is_digit(name.start[i]))
            whole.text[length++] = to_lower(name.start[i]);
    struct text rest = {whole.text, length};
    for (size_t i = 0; i < COUNT_OF(brands); i++)
        if (text_starts_with(rest, brands[i]))
            rest = text_between(rest.start + strlen(brands[i]), text_end(rest));
    const char *const suffix = strstr(rest.start, "graphics");
    memcpy(key.text, rest.start, suffix ? (size_t)(suffix - rest.start) : rest.length);
    return key;
}

bool products_next(struct text *rest, struct text *product) {
    const char *const comma = strchrnul(rest->start, ',');
    *product = text_between(rest->start, comma);
    *rest = text_between(*comma ? comma + 1 : comma, text_end(*rest));
    return product->length != 0;
}

struct text products_of(const char *target) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(rows[i].target, target) == 0)
            return text_of(rows[i].products);
    return text_of("");
}

const char *product_target(struct text name) {
    const struct key wanted = key_of(name);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (struct text rest = text_of(rows[i].products), product; products_next(&rest, &product);)
            if (strcmp(key_of(product).text, wanted.text) == 0)
                return rows[i].target;
    return NULL;
}

struct text product_nearest(struct text name) {
    const struct key wanted = key_of(name);
    struct text nearest = text_of("");
    unsigned fewest = MIN((unsigned)strlen(wanted.text) / 3, 2) + 1;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (struct text rest = text_of(rows[i].products), product;
             products_next(&rest, &product);) {
            const unsigned slips = text_distance(text_of(wanted.text), key_of(product).text);
            if (slips < fewest) {
                fewest = slips;
                nearest = product;
            }
        }
    }
    return nearest;
}
