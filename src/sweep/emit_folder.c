#include "sweep/emit_folder.h"

#include "base/file.h"
#include "base/lines.h"

#include <dirent.h>
#include <errno.h>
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

bool emit_folder_claim(const char *folder, const struct plan *plan, bool replaces,
                       cop_message *error) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return file_failed(error, "create", folder);
    DIR *const entries = opendir(folder);
    if (!entries)
        return file_failed(error, "write", folder);
    /* Or one shard could remove what another has just written. */
    flock(dirfd(entries), LOCK_EX);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));) {
        char path[PATH_MAX];
        if (strcmp(entry->d_name, "index.jsonl") != 0 &&
            fnmatch("index-[0-9]*-of-[0-9]*.jsonl", entry->d_name, 0) != 0)
            continue;
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        ok = settle_index(folder, path, plan, replaces, error);
    }
    closedir(entries);
    return ok;
}
