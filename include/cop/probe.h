/* A probe: a body, its settings and its input rows. It is the question that a record answers. */
#ifndef COP_PROBE_H
#define COP_PROBE_H

#include <cop/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any number of threads may read a probe while none changes it. */
typedef struct cop_probe cop_probe;

/* Returns an empty probe with no setting given, or NULL without memory. */
cop_probe *cop_probe_new(void);

/* Frees the probe. NULL is allowed. */
void cop_probe_free(cop_probe *probe);

/* Gives one setting, spelled as on the command line: "target", "wave", "lds", "denorm32",
 * "denorm16", "round32", "round16", "ieee", "dx10-clamp", "fp16-overflow", "lds-fill" (the name of
 * a pattern), "lds-dump", "vgprs", "group", "outs", "strict", "inputs", "outputs", "coarse" or
 * "edge-rows". Either case, and '_' for '-', will do. A NULL value takes the setting back. What
 * depends on the target is checked when patching. */
cop_status cop_probe_set(cop_probe *probe, const char *name, const char *value, cop_message *error);

/* Copies in the body: `length` bytes of assembly, an instruction a line. It allocates only for a
 * body longer than any before. */
cop_status cop_probe_set_body(cop_probe *probe, const char *text, size_t length,
                              cop_message *error);

/* Copies in `count` rows of four values each. With none, the probe has the default rows. */
cop_status cop_probe_set_rows(cop_probe *probe, const uint32_t *values, size_t count,
                              cop_message *error);

/* The same for rows of `width` values. Give "inputs" first. Rows that are shorter than that list
 * get zeros, and a longer one is refused unless it ends in zeros. */
cop_status cop_probe_set_wide_rows(cop_probe *probe, const uint32_t *values, size_t count,
                                   size_t width, cop_message *error);

/* Reads the rows from the text of a rows file. */
cop_status cop_probe_parse_rows(cop_probe *probe, const char *text, size_t length,
                                cop_message *error);

/* Returns the warnings on the text that cop_probe_parse_rows last read, from index 0, and NULL
 * after the last. */
const cop_message *cop_probe_warning(const cop_probe *probe, size_t index);

/* Copies in bytes that follow each workgroup's padded rows in its input. */
cop_status cop_probe_set_extra(cop_probe *probe, const void *bytes, size_t size,
                               cop_message *error);

/* Has LDS start with these bytes, and zeros after them. */
cop_status cop_probe_set_fill(cop_probe *probe, const void *bytes, size_t size, cop_message *error);

/* Returns the body, which lasts until it is changed. */
const char *cop_probe_body(const cop_probe *probe);

/* Returns the target's name without its suffixes, or NULL if none is given. */
const char *cop_probe_target(const cop_probe *probe);

/* Returns a numeric setting, such as "wave" or "denorm32"; -1 if it is not given or not known. */
int32_t cop_probe_get(const cop_probe *probe, const char *name);

/* Returns the number of rows: those given, or else those of one wave. */
size_t cop_probe_row_count(const cop_probe *probe);

/* Copies a row's first four values, given or default. A row past the last is zeros, as padding is.
 */
void cop_probe_row(const cop_probe *probe, size_t row, uint32_t values[4]);

/* Returns all the rows, given or default, and sets `*width` to the values in each. They last until
 * the probe is changed. */
const uint32_t *cop_probe_rows(const cop_probe *probe, size_t *width);

/* Writes the name of the register in a column of the result, such as "v10" or "vcc_lo". Returns 0,
 * and writes nothing, past the last. */
int cop_probe_output_name(const cop_probe *probe, size_t column, char name[16]);

#ifdef __cplusplus
}
#endif
#endif
