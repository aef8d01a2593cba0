#include "execute/scratch.h"

#include "support/file.h"
#include "support/memory.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static pid_t janitor;
static int janitor_pipe = -1;

/* A killed process removes nothing. So a shell, in a session of its own that no signal to the job
 * reaches, waits for the end of a pipe that only this process holds, and then removes the folder.
 */
static void start_janitor(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    char *arguments[] = {"sh", "-c", "read -r _; exec rm -rf -- \"$0\"", scratch, NULL};
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (posix_spawn(&janitor, "/bin/sh", &actions, &attributes, arguments, (char *[]){NULL}) != 0) {
        janitor = 0;
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)posix_spawnattr_destroy(&attributes);
    (void)close(ends[0]);
    janitor_pipe = ends[1];
}

const char *pxg_scratch_folder(pxg_error *error) {
    if (!scratch) {
        scratch = pxg_folder_temporary(error);
        if (scratch) {
            start_janitor();
        }
    }
    return scratch;
}

void pxg_scratch_remove(void) {
    if (scratch) {
        pxg_folder_remove(scratch);
        (void)close(janitor_pipe);
        if (janitor > 0) {
            (void)waitpid(janitor, NULL, 0);
        }
        janitor_pipe = -1;
        janitor = 0;
        free(scratch);
        scratch = NULL;
    }
}
