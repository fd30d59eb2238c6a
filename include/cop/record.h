/* A record: a probe with its result. The same shape is a result, a line of a sweep and a test case.
 */
#ifndef COP_RECORD_H
#define COP_RECORD_H

#include <cop/probe.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread may use a record at a time. What its functions return lasts until it is next filled.
 */
typedef struct cop_record cop_record;

/* Values of 32 bits. Bit n of undefined[i] is set where byte n of words[i] is undefined (in a test
 * case: may be anything), and that byte is then 0. */
typedef struct cop_values {
    const uint32_t *words;
    const uint8_t *undefined;
    size_t count;
} cop_values;

/* Returns an empty record, or NULL without memory. */
cop_record *cop_record_new(void);

/* Frees the record. NULL is allowed. */
void cop_record_free(cop_record *record);

/* Fills the record from `length` bytes that hold one JSON object: a record or a hw-oracle report.
 */
cop_status cop_record_parse(cop_record *record, const char *json, size_t length,
                            cop_message *error);

/* Gives the record as one line of JSON, with its line feed and a terminator. */
cop_status cop_record_format(cop_record *record, const char **json, size_t *length,
                             cop_message *error);

/* Returns the record's probe, which may be changed; run it again before formatting the record. In a
 * result, every setting that the target has is given. */
cop_probe *cop_record_probe(cop_record *record);

/* Returns the text under "id", "backend", "device", "runtime" or "evidence"; NULL if the record has
 * none. */
const char *cop_record_text(const cop_record *record, const char *key);

/* Returns why the probe gave no result, or NULL if it gave one. */
const cop_message *cop_record_error(const cop_record *record);

/* Returns the results row by row, and sets `*columns` to the registers in a row: from v10 up, or
 * as "outputs" lists them. */
cop_values cop_record_out(const cop_record *record, size_t *columns);

/* Returns the correctly rounded values of the results that hardware only approximates, which
 * cop_record_out gives as undefined. The shape is the same, with all other values undefined. There
 * are none if no result is approximate. */
cop_values cop_record_about(const cop_record *record);

/* Returns the words of LDS after the body, one workgroup's after another; none without a dump. */
cop_values cop_record_lds(const cop_record *record);

/* Return the warnings on the body, and the notes that say why values are undefined: from index 0,
 * and NULL after the last. */
const cop_message *cop_record_warning(const cop_record *record, size_t index);
const cop_message *cop_record_note(const cop_record *record, size_t index);

/* Gives the record a result of your own: `columns` values for each row of its probe, so set the
 * rows first. `values->undefined` may be NULL. Of an earlier result, only its names are kept. */
cop_status cop_record_set_out(cop_record *record, const cop_values *values, size_t columns,
                              cop_message *error);

/* Sets the text under "id", "backend", "device" or "runtime". NULL takes it away. */
cop_status cop_record_set_text(cop_record *record, const char *key, const char *text,
                               cop_message *error);

/* Gives a result the names of the record that it ran again, by which 'cop diff' pairs and shows the
 * two: the id, a sweep's variables, and the instruction that a sweep made the body for. */
cop_status cop_record_copy_names(cop_record *record, const cop_record *original,
                                 cop_message *error);

typedef enum cop_verdict { COP_SAME = 0, COP_DIFFERENT = 1, COP_NOTHING_COMPARED = 2 } cop_verdict;

/* Counts of values. They are all 0 if either record has an error. */
typedef struct cop_comparison {
    uint64_t compared;
    uint64_t differing;
    uint64_t uncompared; /* those that the expected record leaves open */
    uint64_t row;        /* of the first that differs; with `in_lds`, its word of LDS */
    uint32_t column;
    uint32_t in_lds;
} cop_comparison;

/* Compares as 'cop check' does: an expected number differs from an undefined value, and errors are
 * the same if their kinds are. An approximate value may lie up to `ulps` from the other record's;
 * if that is negative, it counts as undefined. The records' probes are not compared. Measuring
 * that distance needs memory; without it, the verdict is COP_NOTHING_COMPARED. */
cop_verdict cop_record_compare(const cop_record *expected, const cop_record *result, int64_t ulps,
                               cop_comparison *comparison);

/* Writes one or more records to a file, a line each. A regular file appears whole or not at all,
 * and keeps its permissions. The path "-" is standard output. */
cop_status cop_records_write(const char *path, const cop_record *const *records, size_t count,
                             cop_message *error);

/* Reads a file of records one at a time, in memory that grows with the longest record only. One
 * thread may use it at a time. */
typedef struct cop_reader cop_reader;

/* Opens a file of records or of hw-oracle reports. The path "-" is standard input. */
cop_status cop_reader_open(const char *path, cop_reader **reader, cop_message *error);

/* Closes the file and frees the reader. NULL is allowed. */
void cop_reader_close(cop_reader *reader);

/* Fills `record` with the next one, and returns the line on which that starts, from 1. Returns 0 at
 * the end, with `error->status` COP_OK, and on an error, after which the reader can only be closed.
 * A file without any record is an error. */
uint32_t cop_reader_next(cop_reader *reader, cop_record *record, cop_message *error);

#ifdef __cplusplus
}
#endif
#endif
