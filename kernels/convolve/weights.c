#include "convolve/convolve.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_BITS = 40, WEIGHT_BITS = 31 };

static const double WORST_ERROR_LEVELS = 0.9;
static const double FLAT_ERROR_LEVELS = 1.0 / 32;

/* The totals of the positive terms of a sum, and of the negative ones. */
typedef struct {
    double above;
    double below;
} totals;

static void totals_add(totals *sums, double term) {
    *(term > 0 ? &sums->above : &sums->below) += term;
}

/* How far from zero the sum can get, when each term is multiplied by anything from 0 to 1. */
static double totals_reach(totals sums) {
    return fmax(sums.above, -sums.below);
}

static size_t place(const pxg_convolve_weights *weights, int32_t tap) {
    return (size_t)(tap % weights->width) * (size_t)weights->height +
           (size_t)(tap / weights->width);
}

typedef struct {
    bool fits;
    bool accurate;
} outcome;

static outcome quantise(const double *taps, double peak, int sum_bits,
                        pxg_convolve_weights *weights) {
    const double units = ldexp(1, weights->bits);
    totals sums = {0, 0};
    totals errors = {0, 0};
    double largest = 0;
    double owed = 0; /* the running total of the taps, less that of the weights */
    for (int32_t i = 0; i < weights->width * weights->height; i++) {
        owed += taps[i];
        double weight = floor(owed * units + 0.5) / units;
        owed -= weight;
        weights->real[place(weights, i)] = weight;
        totals_add(&sums, weight);
        totals_add(&errors, weight - taps[i]);
        largest = fmax(largest, fabs(weight));
    }
    return (outcome){
        .fits = totals_reach(sums) * peak * units <= ldexp(1, sum_bits) &&
                largest * units < ldexp(1, WEIGHT_BITS),
        .accurate = totals_reach(errors) * peak <= WORST_ERROR_LEVELS &&
                    fabs(owed) * peak <= FLAT_ERROR_LEVELS,
    };
}

/* Takes as many bits as sums of `sum_bits` allow, and says whether they are enough. */
static bool quantise_within(const double *taps, double peak, int sum_bits,
                            pxg_convolve_weights *weights) {
    for (weights->bits = MAX_BITS; weights->bits >= 0; weights->bits--) {
        outcome tried = quantise(taps, peak, sum_bits, weights);
        if (tried.fits) {
            return tried.accurate;
        }
    }
    return false;
}

pxg_status pxg_convolve_weigh(const pxg_problem *problem, pxg_convolve_weights *weights,
                              pxg_error *error) {
    const pxg_value *matrix = &problem->params[PXG_CONVOLVE_TAPS];
    const double *taps = pxg_param_numbers(problem, PXG_CONVOLVE_TAPS);
    if (matrix->width > PXG_CONVOLVE_MAX_SIDE || matrix->height > PXG_CONVOLVE_MAX_SIDE) {
        return pxg_fail(error, "taps is %d wide and %d high: use at most %d each way",
                        matrix->width, matrix->height, PXG_CONVOLVE_MAX_SIDE);
    }
    *weights = (pxg_convolve_weights){.width = matrix->width, .height = matrix->height};
    const int32_t count = matrix->width * matrix->height;
    const pxg_type type = problem->input.type;
    if (type == PXG_F32) {
        for (int32_t i = 0; i < count; i++) {
            weights->real[place(weights, i)] = taps[i];
        }
    } else if (type == PXG_U16 || !quantise_within(taps, UINT8_MAX, FLT_MANT_DIG, weights)) {
        weights->wide = true;
        if (!quantise_within(taps, type == PXG_U8 ? UINT8_MAX : UINT16_MAX, DBL_MANT_DIG,
                             weights)) {
            return pxg_fail(error, "these taps are too many and too large to be summed within one "
                                   "level: scale them down, or use type f32");
        }
    }
    for (int32_t i = 0; i < count; i++) {
        weights->single[i] = (float)weights->real[i];
    }
    return PXG_OK;
}

pxg_status pxg_convolve_tables(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->tables = malloc(sizeof(pxg_convolve_weights));
    if (!code->tables) {
        return pxg_fail(error, "no memory for the weights");
    }
    return pxg_convolve_weigh(problem, code->tables, error);
}
