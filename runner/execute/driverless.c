#include "execute/driverless.h"

#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <glob.h>
#include <string.h>

enum { MAX_UEVENT_BYTES = 4096 };

typedef struct {
    const char *name;    /* as it appears in the names of its platforms or devices */
    const char *pci;     /* its vendor id */
    const char *library; /* part of the name of its own driver */
    const char *node;    /* a device file that shows the GPU where /sys does not, or NULL */
    const char *cure;
} maker;

/* The plain display adapters of virtual machines and service processors are from other makers. */
static const maker makers[] = {
    {"NVIDIA", "10DE", "nvidia", "dev/nvidia[0-9]*",
     "install NVIDIA's OpenCL driver (nvidia-opencl-icd); where libnvidia-opencl.so.1 is there "
     "already, as in most containers, write that name into /etc/OpenCL/vendors/nvidia.icd"},
    {"AMD", "1002", "amdocl", NULL,
     "install ROCm's OpenCL runtime, or mesa-opencl-icd and set RUSTICL_ENABLE=radeonsi"},
    {"Intel", "8086", "igdrcl", NULL,
     "install intel-opencl-icd, or mesa-opencl-icd and set RUSTICL_ENABLE=iris"},
};

/* Display controllers are of class 03, and AMD's newer compute cards of class 12. ATI's ES1000 and
 * Rage XL are the consoles of older servers; a card bound to vfio-pci belongs to a guest. */
static bool is_gpu_of(const maker *made_by, const char *uevent) {
    char *id = pxg_format("PCI_ID=%s:", made_by->pci);
    const char *class = strstr(uevent, "PCI_CLASS=");
    unsigned long kind = class ? strtoul(strchr(class, '=') + 1, NULL, 16) >> 16 : 0;
    bool is_gpu = strstr(uevent, id) && (kind == 0x03 || (kind == 0x12 && strstr(id, "1002")));
    free(id);
    return is_gpu && !strstr(uevent, "PCI_ID=1002:515E") && !strstr(uevent, "PCI_ID=1002:4752") &&
           !strstr(uevent, "DRIVER=vfio-pci");
}

static glob_t find_paths(const char *root, const char *pattern) {
    glob_t found = {0};
    char *whole = pxg_format("%s/%s", root, pattern);
    (void)glob(whole, 0, NULL, &found);
    free(whole);
    return found;
}

/* Where the maker's first GPU is, to free; or NULL. */
static char *locate_gpu(const maker *made_by, const char *root) {
    char *place = NULL;
    glob_t found = find_paths(root, "sys/bus/pci/devices/*/uevent");
    for (size_t i = 0; !place && i < found.gl_pathc; i++) {
        pxg_error unreadable;
        size_t bytes = 0;
        char *uevent = pxg_file_read(found.gl_pathv[i], MAX_UEVENT_BYTES, &bytes, &unreadable);
        if (uevent && is_gpu_of(made_by, uevent)) {
            *strrchr(found.gl_pathv[i], '/') = '\0';
            place = pxg_format("PCI %s", basename(found.gl_pathv[i]));
        }
        free(uevent);
    }
    globfree(&found);
    if (!place && made_by->node) {
        found = find_paths(root, made_by->node);
        place = found.gl_pathc > 0 ? pxg_format("%s", found.gl_pathv[0] + strlen(root)) : NULL;
        globfree(&found);
    }
    return place;
}

/* A registered driver that gives no device has an absence of its own. */
static bool is_accounted_for(const maker *made_by, const pxg_inventory *inventory,
                             const json_t *drivers) {
    bool found = false;
    for (size_t i = 0; i < inventory->target_count; i++) {
        const pxg_device *device = &inventory->targets[i].device;
        char *id = pxg_format("PCI %s:", made_by->pci);
        found = found || (strcmp(device->kind, "gpu") == 0 &&
                          (strstr(device->hardware, id) || strstr(device->name, made_by->name) ||
                           strstr(device->platform, made_by->name)));
        free(id);
    }
    for (size_t i = 0; i < json_array_size(drivers); i++) {
        const char *library = pxg_json_text(json_array_get(drivers, i), "library");
        found = found || strstr(basename(library), made_by->library);
    }
    return found;
}

json_t *pxg_driverless_gpus(const pxg_inventory *inventory, const json_t *drivers) {
    const char *root = getenv("PIXELGATE_SYSROOT");
    const char *chosen = getenv("OCL_ICD_VENDORS");
    json_t *gpus = json_array();
    for (const maker *made_by = makers; made_by < makers + PXG_COUNT(makers); made_by++) {
        char *place = is_accounted_for(made_by, inventory, drivers)
                          ? NULL
                          : locate_gpu(made_by, root ? root : "");
        if (place) {
            json_t *reason = json_sprintf("no OpenCL driver for it is registered%s; %s",
                                          chosen && *chosen ? " where OCL_ICD_VENDORS points" : "",
                                          made_by->cure);
            json_array_append_new(gpus,
                                  json_pack("{s:o, s:o}", "what",
                                            json_sprintf("%s GPU at %s", made_by->name, place),
                                            "reason", reason));
        }
        free(place);
    }
    return gpus;
}
