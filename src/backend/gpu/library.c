#include "backend/gpu/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_ROCM_PATH "/opt/rocm"
#define WSL_DEVICE_FILE "/dev/dxg"

enum { REASON_SIZE = 256 };

/* NULL for a variable that is unset or empty. */
static const char *setting(const char *name) {
    const char *const value = secure_getenv(name);
    return value && *value ? value : NULL;
}

const char *library_device_file(void) {
    const bool is_wsl = access(KERNEL_DEVICE_FILE, F_OK) != 0 && access(WSL_DEVICE_FILE, F_OK) == 0;
    return is_wsl ? WSL_DEVICE_FILE : KERNEL_DEVICE_FILE;
}

static bool is_on_library_path(const char *file) {
    for (const char *rest = setting("LD_LIBRARY_PATH"); rest && *rest; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", (int)length, rest, file);
        if (access(path, F_OK) == 0)
            return true;
        rest += length;
    }
    return false;
}

bool library_is_promising(const struct driver *driver) {
    for (const char *const *file = driver->files; *file; file++)
        if (is_on_library_path(*file))
            return true;
    /* An emulator is preloaded in place of the kernel's driver. */
    return setting(driver->variable) || setting("LD_PRELOAD") ||
           access(library_device_file(), F_OK) == 0;
}

/* Keeps the reason of a library that is there but does not load, as when it lacks another. */
static void *try_file(const char *folder, const char *file, char reason[REASON_SIZE]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, file);
    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *const why = library ? NULL : dlerror();
    const bool is_absent =
        why && strncmp(why, path, strlen(path)) == 0 && strstr(why, strerror(ENOENT));
    if (why && !is_absent && !*reason)
        snprintf(reason, REASON_SIZE, "%s", why);
    return library;
}

/* `folder` ends in a slash, or is empty for the loader's path. */
static void *try_folder(const struct driver *driver, const char *folder, char reason[REASON_SIZE]) {
    void *library = NULL;
    for (const char *const *file = driver->files; *file && !library; file++)
        library = try_file(folder, *file, reason);
    return library;
}

static int newest_first(const void *a, const void *b) {
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

/* A full ROCm keeps its libraries in lib, and a lean one in core/lib or core-VERSION/lib. */
static void *try_installation(const struct driver *driver, const char *root,
                              char reason[REASON_SIZE]) {
    static const char *const patterns[] = {"lib/", "lib64/", "core/lib/", "core?*/lib/"};
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(patterns) && !library; i++) {
        char pattern[PATH_MAX];
        glob_t found;
        snprintf(pattern, sizeof pattern, "%s/%s", root, patterns[i]);
        if (glob(pattern, GLOB_NOCHECK, NULL, &found) != 0)
            continue;
        qsort((void *)found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, newest_first);
        for (size_t j = 0; j < found.gl_pathc && !library; j++)
            library = try_folder(driver, found.gl_pathv[j], reason);
        globfree(&found);
    }
    return library;
}

/* A library in ROCM_PATH that does not load is an error, since the user chose that one. */
static void *search(const struct driver *driver, cop_message *error) {
    const char *const chosen = setting("ROCM_PATH");
    const char *const first = driver->files[0];
    const int stem = (int)(strcspn(first, ".") + strlen(".so"));
    char reason[REASON_SIZE] = "";
    void *library = chosen ? try_installation(driver, chosen, reason) : NULL;
    if (!library && !*reason)
        library = try_folder(driver, "", reason);
    if (!library && !chosen)
        library = try_installation(driver, DEFAULT_ROCM_PATH, reason);
    if (library)
        return library;
    if (*reason)
        message_format(error, COP_UNAVAILABLE,
                       "cannot load the %s library: %s\nrepair ROCm, or name another library in %s",
                       driver->title, reason, driver->variable);
    else
        message_format(error, COP_UNAVAILABLE,
                       "no GPU can be used without the %s library: %.*s is neither on the loader's "
                       "path nor in %s/lib\ninstall ROCm (Debian: %s), or name the library in %s",
                       driver->title, stem, first, chosen ? chosen : DEFAULT_ROCM_PATH,
                       driver->package, driver->variable);
    return NULL;
}

/* Without a GPU a runtime may not tell its version, but the name of its file does. */
static void describe(const struct driver *driver, void *library, struct gpu_survey *survey) {
    struct link_map *map;
    char path[PATH_MAX];
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0)
        return;
    const char *const file = realpath(map->l_name, path) ? path : map->l_name;
    const char *const version = strstr(file, ".so.");
    snprintf(survey->library, sizeof survey->library, "%.*s", (int)sizeof survey->library - 1,
             file);
    snprintf(survey->runtime, sizeof survey->runtime, "%s%s%.40s", driver->title,
             version ? " " : "", version ? version + 4 : "");
}

void *library_open(const struct driver *driver, struct gpu_survey *survey, cop_message *error) {
    const char *const named = setting(driver->variable);
    void *const library = named ? dlopen(named, RTLD_NOW | RTLD_LOCAL) : search(driver, error);
    if (library)
        describe(driver, library, survey);
    else if (named)
        message_format(error, COP_UNAVAILABLE,
                       "cannot load the %s library that %s names: %s\ncorrect or unset %s",
                       driver->title, driver->variable, dlerror(), driver->variable);
    return library;
}

bool library_bind(void *library, const struct binding *bindings, size_t count, void *functions,
                  cop_message *error) {
    for (size_t i = 0; i < count; i++) {
        const void *const function = dlsym(library, bindings[i].name);
        if (!function)
            return fail(error, COP_UNAVAILABLE,
                        "the runtime's library lacks %s\nuse the library of ROCm 5 or later",
                        bindings[i].name);
        memcpy((char *)functions + bindings[i].at, (const void *)&function, sizeof function);
    }
    return true;
}

const char *library_hip_filter(void) {
    /* One that is set but empty hides every GPU. */
    return getenv("HIP_VISIBLE_DEVICES")    ? "HIP_VISIBLE_DEVICES"
           : getenv("CUDA_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES"
                                            : NULL;
}

static void explain_permission(const struct driver *driver, const char *file,
                               const struct stat *status, cop_message *error) {
    const struct group *const group = getgrgid(status->st_gid);
    const bool group_may = (status->st_mode & (S_IRGRP | S_IWGRP)) == (S_IRGRP | S_IWGRP);
    char name[64];
    if (group)
        snprintf(name, sizeof name, "%s", group->gr_name);
    else
        snprintf(name, sizeof name, "%u", (unsigned)status->st_gid);
    if (group_may)
        message_format(error, COP_UNAVAILABLE,
                       "%s finds no GPU: you have no permission to use %s, which the group %s "
                       "grants\nrun 'sudo usermod -aG %s $USER' and log in again; give a container "
                       "--group-add %u",
                       driver->title, file, name, name, (unsigned)status->st_gid);
    else
        message_format(error, COP_UNAVAILABLE,
                       "%s finds no GPU: you have no permission to use %s, and no group grants "
                       "it\nhave a udev rule give it the group render and the mode 0660",
                       driver->title, file);
}

void library_explain_no_gpu(const struct driver *driver, const char *device_file,
                            cop_message *error) {
    const char *const filter = getenv("ROCR_VISIBLE_DEVICES") ? "ROCR_VISIBLE_DEVICES"
                               : driver == &hip_driver        ? library_hip_filter()
                                                              : NULL;
    const cop_message own = *error;
    struct stat status;
    const bool exists = stat(device_file, &status) == 0;
    char hidden[128] = "";
    if (filter)
        snprintf(hidden, sizeof hidden, ", and %s is '%.64s'", filter, getenv(filter));
    if (!exists)
        message_format(error, COP_UNAVAILABLE,
                       "%s finds no GPU: there is no %s%s\nload the amdgpu driver, give a "
                       "container --device %s --device /dev/dri, or use --backend model",
                       driver->title, device_file, hidden, device_file);
    else if (faccessat(AT_FDCWD, device_file, R_OK | W_OK, AT_EACCESS) != 0)
        explain_permission(driver, device_file, &status, error);
    else if (filter)
        message_format(error, COP_UNAVAILABLE, "%s finds no GPU%s\ncorrect or unset that variable",
                       driver->title, hidden);
    else if (strcmp(basename(device_file), basename(WSL_DEVICE_FILE)) == 0)
        message_format(error, COP_UNAVAILABLE,
                       "%s finds no GPU under WSL, although %s is open to you%s%s\ninstall AMD's "
                       "Windows driver and ROCm for WSL with librocdxg, name it in ROCM_PATH, and "
                       "set HSA_ENABLE_DXG_DETECTION=1",
                       driver->title, device_file, own.status ? ": " : "",
                       own.status ? own.text : "");
    else
        message_format(error, COP_UNAVAILABLE,
                       "%s finds no GPU, although %s is open to you%s%s\ncheck that you may use "
                       "/dev/dri/renderD*, and that this ROCm supports the GPU",
                       driver->title, device_file, own.status ? ": " : "",
                       own.status ? own.text : "");
}
