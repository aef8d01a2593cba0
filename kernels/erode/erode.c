/* common/fold.h states the formula. */
#include "builtin.h"
#include "common/fold.h"

PXG_FOLD_OPERATION(erode, PXG_FOLD_LEAST, "takes the least element of a square window");
