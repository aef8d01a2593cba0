#include "support/exit.h"

pxg_exit pxg_complain(pxg_exit code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("pixelgate: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return code;
}
