#include "inspect/walk.h"

#include "base/parallel.h"

#include <stdlib.h>

/* A task's text then fits a core's own cache, and waiting for turns costs little. */
enum { TASK_WORDS = 1 << 13 };

/* An open member. The task that holds its last routine closes it. */
struct open_member {
    struct code_object object;
    struct buffer bytes;
    struct buffer routines;
};

struct task {
    uint64_t turn;
    size_t member;
    struct open_member *open; /* NULL if the member is left out, for the reason in `problem` */
    size_t first, end;        /* routines */
    bool is_last;
    bool is_damaged;
    cop_message problem;
};

struct walk {
    cop_file *file;
    const char *wanted; /* the name of a routine, or NULL */
    const struct walk_steps *steps;
    struct walk_listener listener;

    pthread_mutex_t lock; /* guards this group */
    struct buffer members;
    size_t members_taken;
    struct task rest; /* what is left of the open member */
    uint64_t tasks;

    struct turns turns; /* guard this group */
    atomic_bool has_failed;
    bool has_code;
    cop_message *error;
};

static void close_member(struct open_member *open) {
    if (!open)
        return;
    code_object_close(&open->object);
    buffer_free(&open->bytes);
    buffer_free(&open->routines);
    free(open);
}

static size_t keep_wanted(const char *wanted, struct buffer *routines) {
    struct routine *const all = routines->data;
    size_t kept = 0;
    for (size_t i = 0; i < routines->size / sizeof *all; i++)
        if (!wanted || text_compare(all[i].name, text_of(wanted)) == 0)
            all[kept++] = all[i];
    return kept;
}

static void open_member(struct walk *walk, size_t member, struct task *task) {
    struct open_member *const open = calloc(1, sizeof *open);
    cop_message *const problem = &task->problem;
    *task = (struct task){.member = member};
    task->is_damaged = !(open || out_of_memory(problem)) ||
                       !file_open_code(walk->file, member, &open->object, &open->bytes, problem);
    const struct target *const target = task->is_damaged ? NULL : open->object.target.target;
    if (target &&
        (!target->retired ||
         refuse(problem,
                "cop does not know the instructions of this GPU (%s)\n'cop targets' lists those "
                "that it knows",
                target->name)) &&
        (routines_list(&open->object, member, &open->routines) || out_of_memory(problem))) {
        task->open = open;
        task->end = keep_wanted(walk->wanted, &open->routines);
    } else {
        close_member(open);
    }
}

/* Cuts the next task off the open member, or off the next one. */
static bool cut_task(struct walk *walk, struct task *task) {
    const size_t *const members = walk->members.data;
    struct task *const rest = &walk->rest;
    if (walk->has_failed)
        return false;
    if (!rest->open) {
        const size_t count = walk->members.size / sizeof *members;
        while (
            walk->members_taken < count &&
            !container_member(&walk->file->container, members[walk->members_taken])->is_code_object)
            walk->members_taken++;
        if (walk->members_taken == count)
            return false;
        open_member(walk, members[walk->members_taken++], rest);
    }
    *task = *rest;
    task->turn = walk->tasks++;
    for (size_t words = 0; rest->open && rest->first < rest->end && words < TASK_WORDS;)
        words += ((const struct routine *)rest->open->routines.data)[rest->first++].code.count;
    task->end = rest->first;
    task->is_last = rest->first == rest->end;
    if (task->is_last)
        rest->open = NULL;
    return true;
}

static bool take_task(struct walk *walk, struct task *task) {
    pthread_mutex_lock(&walk->lock);
    const bool found = cut_task(walk, task);
    pthread_mutex_unlock(&walk->lock);
    return found;
}

/* A bundle's other members are still worth the work after one that is refused. */
static bool conclude_task(struct walk *walk, struct task *task, void *state) {
    if (task->open) {
        walk->has_code |= task->first < task->end;
        return walk->steps->deliver(walk->steps->context, state, &task->problem);
    }
    if (task->problem.status != COP_REFUSED || walk->file->container.kind == FILE_AMDGPU)
        return false;
    walk->listener.skip(walk->listener.context, task->member, task->is_damaged, &task->problem);
    return true;
}

static void run_worker(void *context, size_t number) {
    struct walk *const walk = context;
    const struct walk_steps *const steps = walk->steps;
    void *const state = calloc(1, steps->state_size);
    (void)number;
    for (struct task task; state && take_task(walk, &task);) {
        bool ok = true;
        for (size_t i = task.first; ok && task.open && i < task.end; i++)
            ok = steps->work(steps->context, state,
                             (const struct routine *)task.open->routines.data + i, &task.problem);
        turns_await(&walk->turns, task.turn);
        if (!walk->has_failed && !(ok && conclude_task(walk, &task, state))) {
            *walk->error = task.problem;
            walk->has_failed = true;
        }
        turns_pass(&walk->turns);
        if (task.is_last)
            close_member(task.open);
    }
    if (state)
        steps->release(state);
    free(state);
}

static bool check_outcome(const struct walk *walk, cop_message *error) {
    if (walk->has_failed)
        return false;
    if (walk->members_taken < walk->members.size / sizeof(size_t)) /* no worker got its state */
        return out_of_memory(error);
    if (walk->has_code)
        return true;
    if (walk->wanted)
        return refuse(error,
                      "the file has no kernel or function '%.200s'\n'cop inspect' lists the "
                      "kernels, by their mangled names",
                      walk->wanted);
    return refuse(error, "the file has no code that cop can read\n'cop inspect' describes it");
}

bool walk_routines(cop_file *file, struct member_choice choice, const struct walk_steps *steps,
                   struct walk_listener listener, cop_message *error) {
    struct walk walk = {file,
                        choice.kernel,
                        steps,
                        listener,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turns = TURNS_INITIALIZER,
                        .error = error};
    choice.kernel = NULL;
    bool ok = file_select(file, choice, &walk.members, error);
    if (ok) {
        parallel_run(parallel_cores(), run_worker, &walk);
        ok = check_outcome(&walk, error);
    }
    close_member(walk.rest.open);
    buffer_free(&walk.members);
    return ok;
}
