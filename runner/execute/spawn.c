/* Not by fork, whose time grows with the parent's memory, and so with the number of cases. */
#include "execute/spawn.h"

#include "support/memory.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Ends with NULL. The list and each NAME=VALUE are to free. */
static char **list_variables(json_t *changes, const char *mark) {
    size_t count = 0;
    char **variables = pxg_grow(NULL, count, sizeof *variables);
    variables[count++] = pxg_format("%s", mark);
    for (char **own = environ; *own; own++) {
        size_t length = strcspn(*own, "=");
        if (!json_object_getn(changes, *own, length) && strncmp(*own, mark, length + 1) != 0) {
            variables = pxg_grow((void *)variables, count, sizeof *variables);
            variables[count++] = pxg_format("%s", *own);
        }
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (changes, name, value) {
        if (!json_is_null(value)) {
            variables = pxg_grow((void *)variables, count, sizeof *variables);
            variables[count++] = pxg_format("%s=%s", name, json_string_value(value));
        }
    }
    return pxg_grow((void *)variables, count, sizeof *variables);
}

/* By way of spare numbers, since one descriptor may have the number that another is to get. */
static int deal_descriptors(posix_spawn_file_actions_t *actions, const int *inherited, int count) {
    int spare = count + 1;
    for (int i = 0; i < count; i++) {
        spare = MAX(spare, inherited[i] + 1);
    }
    int cause = 0;
    for (int i = 0; cause == 0 && i < count; i++) {
        cause = posix_spawn_file_actions_adddup2(actions, inherited[i], spare + i);
    }
    for (int i = 0; cause == 0 && i < count; i++) {
        cause = posix_spawn_file_actions_adddup2(actions, spare + i, i + 1);
        cause = cause ? cause : posix_spawn_file_actions_addclose(actions, spare + i);
    }
    return cause
               ? cause
               : posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
}

int pxg_spawn_worker(const int *inherited, size_t count, json_t *environment, const char *mark,
                     pid_t *pid) {
    char *arguments[] = {"pixelgate", "worker", NULL};
    char **variables = list_variables(environment, mark);
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    (void)posix_spawnattr_init(&attributes);
    /* A group of its own also keeps the terminal's Ctrl-C for the parent. */
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    (void)posix_spawn_file_actions_init(&actions);
    int cause = deal_descriptors(&actions, inherited, (int)count);
    if (cause == 0) {
        cause = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, arguments, variables);
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)posix_spawnattr_destroy(&attributes);
    for (char **variable = variables; *variable; variable++) {
        free(*variable);
    }
    free((void *)variables);
    return cause;
}
