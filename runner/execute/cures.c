#include "execute/cures.h"

#include "support/memory.h"

#include <fnmatch.h>
#include <string.h>

#define RENDER_ACCESS "join the group `render`, and pass it into any container"

/* The first row counts whose patterns match the library and the reason. */
static const struct {
    const char *library;
    const char *reason;
    const char *cure;
} driver_cures[] = {
    {"*", "*\"rusticl\" has no device",
     "Rusticl shows only the Mesa drivers that RUSTICL_ENABLE names: set it to radeonsi, iris, "
     "nouveau or llvmpipe"},
    {"*", "*\"Clover\" has no device",
     "Clover serves older Radeon GPUs, and with LP_CL=1 the processor"},
    {"*", "*\"Portable Computing Language\" has no device", "check POCL_DEVICES, or unset it"},
    {"*amdocl*", "*no platform", "it needs an AMD GPU and access to /dev/kfd: " RENDER_ACCESS},
    {"*amdocl*", "*no device", "it needs an AMD GPU and access to /dev/kfd: " RENDER_ACCESS},
    {"*igdrcl*", "*no platform", "it needs an Intel GPU and access to /dev/dri: " RENDER_ACCESS},
    {"*nvidia*", "*no platform",
     "see that nvidia-smi lists a GPU, that the module nvidia_uvm is loaded, and that "
     "CUDA_VISIBLE_DEVICES does not hide it"},
    {"", "*no platform", "no driver is registered: install one, such as pocl-opencl-icd"},
    {"*", "*no platform",
     "the driver loads but offers none, as most do when their hardware is absent"},
    {"*", "*wrong ELF class*", "it was built for another architecture"},
};

static const char *find_cure(const char *library, const char *reason) {
    const char *unopened = strstr(reason, ": cannot open shared object file");
    if (unopened && *library) {
        char *own = pxg_format(": %s%s", library, unopened);
        bool is_own = strstr(reason, own) != NULL;
        free(own);
        return is_own ? "install the driver, or remove its registration"
                      : "the driver needs that library: install it, or add its folder to "
                        "LD_LIBRARY_PATH";
    }
    for (size_t i = 0; i < PXG_COUNT(driver_cures); i++) {
        if (fnmatch(driver_cures[i].library, basename(library), 0) == 0 &&
            fnmatch(driver_cures[i].reason, reason, 0) == 0) {
            return driver_cures[i].cure;
        }
    }
    return NULL;
}

char *pxg_cure_driver(const char *library, const char *reason) {
    const char *cure = find_cure(library ? library : "", reason);
    return pxg_format("%s%s%s", reason, cure ? "; " : "", cure ? cure : "");
}
