#include "sweep/emit_folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/lines.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where the line goes on after `part`, or NULL. */
static const char *find_after(struct text line, const char *part) {
    const char *const found = memmem(line.start, line.length, part, strlen(part));
    return found ? found + strlen(part) : NULL;
}

/* Only a name that a sweep could have given is removed, whatever the index says. */
static bool remove_object(const char *folder, struct text line, cop_message *error) {
    const char *const name = find_after(line, "},\"file\":\"");
    const char *end = name;
    char path[PATH_MAX];
    while (end && end < text_end(line) && is_digit(*end))
        end++;
    if (end == name || !text_starts_with(text_between(end, text_end(line)), ".co\""))
        return true;
    snprintf(path, sizeof path, "%s/%.*s.co", folder, (int)(end - name), name);
    return unlink(path) == 0 || errno == ENOENT || file_failed(error, "remove", path);
}

static bool settle_index(const char *folder, const char *path, const struct plan *plan,
                         bool replaces, cop_message *error) {
    struct lines lines;
    struct text line;
    bool ok = lines_open(&lines, path, LIMIT_RECORD, error);
    const bool is_foreign = ok && lines_next(&lines, &line, error) &&
                            find_after(line, ",\"vars\":") && !find_after(line, plan->tag);
    if (is_foreign && !replaces)
        ok = refuse(error,
                    "%.200s exists already, and is from another sweep\nemit into another folder, "
                    "or replace that sweep's objects with --force",
                    path);
    for (bool has_line = is_foreign; ok && has_line;
         has_line = ok && lines_next(&lines, &line, error))
        ok = remove_object(folder, line, error);
    lines_close(&lines);
    return ok && !lines.failed &&
           (!is_foreign || unlink(path) == 0 || file_failed(error, "remove", path));
}

static bool is_index_name(const char *name) {
    return strcmp(name, "index.jsonl") == 0 ||
           fnmatch("index-[0-9]*-of-[0-9]*.jsonl", name, 0) == 0;
}

static bool is_object_name(const char *name) {
    const size_t digits = strspn(name, "0123456789");
    return digits >= 8 && strcmp(name + digits, ".co") == 0;
}

static bool check_results_apart(const char *folder, const char *results, cop_message *error) {
    const char *const name = basename(results);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return !(is_index_name(name) || is_object_name(name)) || !file_outputs_collide(path, results) ||
           refuse(error, "%.200s is a name that --emit writes\ngive the results another file",
                  results);
}

static bool settle_indexes(const char *folder, const struct plan *plan, bool replaces,
                           cop_message *error) {
    DIR *const entries = opendir(folder);
    if (!entries)
        return file_failed(error, "write", folder);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));) {
        char path[PATH_MAX];
        if (!is_index_name(entry->d_name))
            continue;
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        ok = settle_index(folder, path, plan, replaces, error);
    }
    closedir(entries);
    return ok;
}

static bool is_locked(int descriptor, off_t start, off_t length) {
    struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
    return fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/* A sweep at work holds a read lock on one byte of the folder, chosen by its tag. Its shards share
 * that byte, and a lock on any other is another sweep's. This waits two seconds, since a sweep that
 * was just killed holds its lock until it is gone. */
static bool mark_at_work(int descriptor, const struct plan *plan) {
    const off_t own = (off_t)(hash_bytes(0, plan->tag, strlen(plan->tag)) >> 34) + 1;
    for (unsigned tries = 0; tries < 100; tries++) {
        if (!is_locked(descriptor, 0, own) && !is_locked(descriptor, own + 1, 0)) {
            fcntl(descriptor, F_OFD_SETLK,
                  &(struct flock){.l_type = F_RDLCK, .l_start = own, .l_len = 1});
            return true;
        }
        usleep(20000);
    }
    return false;
}

bool emit_folder_claim(const char *folder, const char *results, const struct plan *plan,
                       bool replaces, int *claim, cop_message *error) {
    *claim = -1;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return file_failed(error, "create", folder);
    if (results && !check_results_apart(folder, results, error))
        return false;
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return file_failed(error, "write", folder);
    /* One claim at a time, or a shard could remove what another has just written. */
    flock(descriptor, LOCK_EX);
    const bool ok = mark_at_work(descriptor, plan)
                        ? settle_indexes(folder, plan, replaces, error)
                        : refuse(error,
                                 "another sweep is writing %.200s\nwait for it to end, or emit "
                                 "into another folder",
                                 folder);
    flock(descriptor, LOCK_UN);
    if (ok)
        *claim = descriptor;
    else
        close(descriptor);
    return ok;
}
