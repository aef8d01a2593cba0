#include "execute/home.h"

#include "support/file.h"
#include "support/memory.h"

char *pxg_home_path(const char *relative) {
    char *program = realpath("/proc/self/exe", NULL);
    char *bin = pxg_path_folder(program ? program : ".");
    char *home = pxg_path_folder(bin);
    char *path = pxg_format("%s/%s", home, relative);
    free(home);
    free(bin);
    free(program);
    return path;
}
