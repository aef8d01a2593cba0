#include "explain/crossover.h"
#include "reports/fields.h"

#include <math.h>
#include <stdlib.h>

/* A shared CPU's speed drifts between runs by more than a lead needs within one. So the lead must
 * be wide, and the winner's worst try must still beat the loser's best by a margin. */
static bool is_lasting(const json_t *probes, pxg_probe_query device, const pxg_point *point,
                       const char *phase) {
    const double wide_lead = 1.5;
    const double margin = 1.2;
    double device_ns = pxg_case_time_ns(point->device, phase);
    double cpu_ns = pxg_case_time_ns(point->cpu, "kernel");
    const pxg_probe_query rival = {"rival", .step = point->step};
    double worst_ns =
        point->winner == PXG_CPU_WINS
            ? pxg_probe_slowest_ns(probes, rival, pxg_json_text(point->cpu, "target"), "kernel")
            : pxg_probe_slowest_ns(probes, device, NULL, phase);
    return point->winner != PXG_TOO_CLOSE &&
           fmax(device_ns, cpu_ns) >= fmax(wide_lead * fmin(device_ns, cpu_ns), margin * worst_ns);
}

pxg_curve pxg_curve_read(const json_t *probes, const char *of, const char *memory,
                         const char *phase) {
    pxg_curve curve = {.phase = phase};
    for (int step = -PXG_MAX_DOUBLINGS; step <= PXG_MAX_DOUBLINGS; step++) {
        const pxg_probe_query query = {"size", of, memory, step};
        const json_t *device = pxg_probe_find(probes, query);
        const json_t *cpu = device ? pxg_probe_best_cpu(probes, step) : NULL;
        if (cpu) {
            pxg_point point = {step, device, cpu, pxg_probe_winner(device, phase, cpu), false};
            point.is_lasting = is_lasting(probes, query, &point, phase);
            curve.points[curve.count++] = point;
        }
    }
    return curve;
}

bool pxg_curve_wants(const pxg_curve *curve, int step) {
    const pxg_point *points = curve->points;
    for (size_t above = 1; above < curve->count; above++) {
        size_t below = above - 1;
        if (points[below].step < step && step < points[above].step) {
            /* Where neighbours have opposite winners, either may be the crossover, and so needs a
             * point on its other side. */
            bool after_change = below > 0 && points[below - 1].step == step - 2 &&
                                points[below - 1].winner == PXG_CPU_WINS &&
                                points[below].winner == PXG_DEVICE_WINS;
            bool before_change = above + 1 < curve->count && points[above + 1].step == step + 2 &&
                                 points[above].winner == PXG_CPU_WINS &&
                                 points[above + 1].winner == PXG_DEVICE_WINS;
            return points[below].winner != points[above].winner || after_change || before_change;
        }
    }
    return false;
}

static double lead(const pxg_curve *curve, const pxg_point *point) {
    return log(pxg_case_time_ns(point->cpu, "kernel") /
               pxg_case_time_ns(point->device, curve->phase));
}

/* The first of the points from which the device always wins; `count` if it loses at the last. */
static size_t first_lasting_win(const pxg_curve *curve) {
    size_t first = curve->count;
    while (first > 0 && curve->points[first - 1].winner == PXG_DEVICE_WINS) {
        first--;
    }
    return first;
}

/* A crossover is a size at half of which the CPU was seen to win, and from twice which the device,
 * each by enough to last. Of two such sizes, it is the one where the times are nearer. NULL if
 * there is none. */
static const pxg_point *find_crossover(const pxg_curve *curve, size_t first_win) {
    const pxg_point *best = NULL;
    for (size_t i = first_win > 1 ? first_win - 1 : 1; i <= first_win && i + 1 < curve->count;
         i++) {
        const pxg_point *point = &curve->points[i];
        bool framed = point[-1].winner == PXG_CPU_WINS && point[-1].step == point->step - 1 &&
                      point[1].step == point->step + 1 && point[-1].is_lasting &&
                      point[1].is_lasting;
        if (framed && (!best || fabs(lead(curve, point)) < fabs(lead(curve, best)))) {
            best = point;
        }
    }
    return best;
}

bool pxg_curve_rests_on(const pxg_curve *curve, int step) {
    const pxg_point *found = find_crossover(curve, first_lasting_win(curve));
    return found && abs(found->step - step) == 1;
}

static size_t count_wins(const pxg_curve *curve, pxg_winner winner) {
    size_t count = 0;
    for (size_t i = 0; i < curve->count; i++) {
        count += curve->points[i].winner == winner;
    }
    return count;
}

static const char *verdict_without_crossover(const pxg_curve *curve, size_t first_win) {
    if (first_win == 0) {
        return "always";
    }
    if (count_wins(curve, PXG_CPU_WINS) == curve->count) {
        return "never";
    }
    bool lost_again = first_win == curve->count && count_wins(curve, PXG_DEVICE_WINS) > 0;
    return lost_again ? "sometimes" : "close";
}

static json_t *size_of(const pxg_point *point) {
    return json_pack("{s:O?, s:O?}", "size", json_object_get(point->device, "size"), "pixels",
                     json_object_get(point->device, "pixels"));
}

static json_t *list_points(const pxg_curve *curve) {
    static const char *const winners[] = {"cpu", "close", "device"};
    json_t *list = json_array();
    for (const pxg_point *point = curve->points; point < curve->points + curve->count; point++) {
        json_t *item = size_of(point);
        json_object_update_new(
            item, json_pack("{s:I, s:I, s:s}", "time_ns",
                            (json_int_t)pxg_case_time_ns(point->device, curve->phase), "cpu_ns",
                            (json_int_t)pxg_case_time_ns(point->cpu, "kernel"), "winner",
                            winners[point->winner]));
        json_array_append_new(list, item);
    }
    return list;
}

json_t *pxg_curve_crossover(const pxg_curve *curve, const char *mode) {
    size_t first_win = first_lasting_win(curve);
    const pxg_point *found = find_crossover(curve, first_win);
    json_t *crossover = json_pack("{s:s, s:s}", "mode", mode, "verdict",
                                  found ? "from" : verdict_without_crossover(curve, first_win));
    if (found) {
        json_object_update_new(crossover, size_of(found));
        json_object_set(crossover, "half", json_object_get(found[-1].device, "size"));
        json_object_set(crossover, "twice", json_object_get(found[1].device, "size"));
    } else if (first_win > 0 && first_win < curve->count) {
        json_object_update_new(crossover, size_of(&curve->points[first_win]));
        for (const pxg_point *point = curve->points; point < curve->points + first_win; point++) {
            if (point->winner == PXG_CPU_WINS) {
                json_object_set(crossover, "below", json_object_get(point->device, "size"));
            }
        }
    }
    json_object_set_new(crossover, "points", list_points(curve));
    return crossover;
}

const json_t *pxg_crossover_find(const json_t *crossovers, const char *mode) {
    for (size_t i = 0; i < json_array_size(crossovers); i++) {
        if (pxg_json_is(json_array_get(crossovers, i), "mode", mode)) {
            return json_array_get(crossovers, i);
        }
    }
    return NULL;
}
