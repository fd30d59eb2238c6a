/* Reading and patching other people's code objects, alone, in offload bundles or in host files. */
#ifndef COP_INSPECT_H
#define COP_INSPECT_H

#include <cop/probe.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file and its members. A code object on its own is a file with one member. One thread may use a
 * file, and the objects opened from it, at a time. */
typedef struct cop_file cop_file;

/* One member, parsed and checked. */
typedef struct cop_object cop_object;

/* Stands for no member, or no kernel. */
#define COP_NONE ((size_t)-1)

/* Opens a code object, a plain or compressed offload bundle, or a host program or library with a
 * .hip_fatbin section. The file is mapped, and must not shrink while it is open. The path "-" is
 * standard input. */
cop_status cop_file_open(const char *path, cop_file **file, cop_message *error);

/* The same for bytes in memory, which must outlast the file. */
cop_status cop_file_open_memory(const void *bytes, size_t size, cop_file **file,
                                cop_message *error);

/* Frees the file. Close its objects first. NULL is allowed. */
void cop_file_close(cop_file *file);

/* Returns a member's ID, such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", from index 0, and NULL
 * after the last. The empty entries that bundles keep for the host are not members. */
const char *cop_file_member(const cop_file *file, size_t member);

/* Finds the one member that is for `target` and has `kernel`; either may be NULL. It is an error if
 * there are none, or several. */
cop_status cop_file_find(cop_file *file, const char *target, const char *kernel, size_t *member,
                         cop_message *error);

/* Gives a member's bytes, decompressed. They last until the next call that takes this file. */
cop_status cop_file_extract(cop_file *file, size_t member, const void **bytes, size_t *size,
                            cop_message *error);

/* Parses a member and looks for faults. One that is not a code object of version 4, 5 or 6 is
 * refused, and the message says what it is. */
cop_status cop_object_open(cop_file *file, size_t member, cop_object **object, cop_message *error);

/* Frees the object, and all the text that it has returned. NULL is allowed. */
void cop_object_close(cop_object *object);

/* Returns the target with its suffixes, such as "gfx90a:xnack-". A GPU that cop does not know is
 * named "unknown". */
const char *cop_object_target(const cop_object *object);

/* Returns the code object version: 4, 5 or 6. */
unsigned cop_object_version(const cop_object *object);

/* Returns a kernel's name, from index 0, and NULL after the last. */
const char *cop_object_kernel(const cop_object *object, size_t kernel);

/* Returns a number of a kernel's, or -1 if it has none by that name. A name that starts with a dot
 * is a key of the metadata, such as ".vgpr_count". The others are the descriptor's: "lds",
 * "scratch", "kernarg_size", "wave", "vgprs", "agprs", "sgprs", and modes such as "denorm32". */
int64_t cop_object_get(const cop_object *object, size_t kernel, const char *name);

/* Returns a finding, from index 0, and NULL after the last; it lasts until the next call. Its
 * status is COP_FAULT if the object will not load or will misbehave, and COP_OK for a note. Unless
 * `kernel` is NULL, it is set to the kernel concerned, or to COP_NONE for the whole object. */
const cop_message *cop_object_finding(cop_object *object, size_t index, size_t *kernel);

/* Where a patch goes. Zero fields take their defaults. */
typedef struct cop_file_patch_options {
    size_t size;        /* sizeof(cop_file_patch_options) */
    const char *kernel; /* by default the only one, or else "probe" */
    const char *sled;   /* a name, or a number from 0; by default the only one */
    size_t member;      /* with has_member; by default the one with the probe's target and kernel */
    uint64_t at;        /* with has_at: overwrite the instructions this many bytes from the entry */
    uint32_t has_member;
    uint32_t has_at;
    uint32_t force;    /* change the wave size of compiled code, or overwrite a kernel's end */
    uint32_t reserved; /* must be 0 */
    uint64_t insert; /* with has_at: put the body before that instruction, and overwrite nothing */
} cop_file_patch_options;

/* Makes a copy of the whole file in which one kernel has the probe's body, if it has one, and the
 * settings that the probe gives. Register counts rise as the body needs. `options` may be NULL. The
 * copy lasts until the file's next patch; the file itself does not change. */
cop_status cop_file_patch(cop_file *file, const cop_probe *probe,
                          const cop_file_patch_options *options, const void **copy, size_t *size,
                          cop_message *error);

/* Returns the last patch's warnings, from index 0, and NULL after the last. */
const cop_message *cop_file_warning(const cop_file *file, size_t index);

#ifdef __cplusplus
}
#endif
#endif
