/* common/fold.h states the formula. */
#include "builtin.h"
#include "common/fold.h"

PXG_FOLD_OPERATION(dilate, PXG_FOLD_GREATEST, "takes the greatest element of a square window");
