/* Runs an operation's CPU code the way a backend may: on padded rows, at odd offsets and in split
 * row ranges. A stray access or a refused problem fails the test. */
#ifndef PXG_TESTS_KERNELS_HARNESS_H
#define PXG_TESTS_KERNELS_HARNESS_H

#include "unit.h"

#include <pixelgate/pack.h>

#include <stdlib.h>

/* Every image returned here has packed rows, and its `data` is the caller's to free. */

/* The elements of `values`, row by row; or zeros when it is NULL. */
pxg_image pxg_test_image(pxg_shape shape, const double *values);

/* Uniform over an integer type's range, or over [-1, 1]. */
pxg_image pxg_test_noise(pxg_shape shape, uint32_t seed);

/* Floats over [0, 1], like a spec's `noise`: their sums do not cancel. */
pxg_image pxg_test_unsigned_noise(pxg_shape shape, uint32_t seed);

/* Runs of random length, each at one end of that range. */
pxg_image pxg_test_extremes(pxg_shape shape, uint32_t seed);

/* The top of that range. */
double pxg_test_peak(pxg_type type);

double pxg_test_at(const pxg_image *image, int32_t x, int32_t y, int32_t channel);

/* The same at any position: beyond an edge, the edge pixel's. */
double pxg_test_near(const pxg_image *image, int32_t x, int32_t y, int32_t channel);

bool pxg_test_isa_available(pxg_isa isa);

/* The output for `input`, an array of as many images as the operation takes. Their shape replaces
 * `problem.input`. */
pxg_image pxg_test_reference(const pxg_operation *operation, pxg_problem problem,
                             const pxg_image *input);
pxg_image pxg_test_cpu(const pxg_operation *operation, pxg_problem problem, pxg_isa isa,
                       const pxg_image *input);

/* How many elements of `actual` lie beyond the operation's bound of the reference for `input`. */
size_t pxg_test_count_wrong(const pxg_operation *operation, pxg_problem problem,
                            const pxg_image *input, const pxg_image *actual);

/* Asserts that the tuned code is within the operation's bound of the reference, at each
 * instruction set of this machine, and gives the same bytes in every layout and split. */
void pxg_test_cpu_matches_reference(const pxg_operation *operation, pxg_problem problem,
                                    const pxg_image *input);

/* The same on noise of each channel count, in rows from one pixel to many vectors. */
void pxg_test_cpu_matches_at_sizes(const pxg_operation *operation, pxg_problem problem,
                                   pxg_type type);

#endif
