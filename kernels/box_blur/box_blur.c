/* common/fold.h states the formula. */
#include "builtin.h"
#include "common/fold.h"

PXG_FOLD_OPERATION(box_blur, PXG_FOLD_MEAN, "takes the mean of a square window");
