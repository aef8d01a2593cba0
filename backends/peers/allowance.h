/* From what a library says of its arithmetic to the error that its output is allowed. */
#ifndef PXG_PEERS_ALLOWANCE_H
#define PXG_PEERS_ALLOWANCE_H

#include "peers/peer.h"

/* States a departure: before its last rounding, the library's result is off by at most `share` of
 * the input's full scale. */
void pxg_peer_allow(const pxg_peer *peer, const char *how, double share);

/* Holds an operation that only picks, moves or counts to exact output. */
void pxg_peer_expect_exact(const pxg_peer *peer);

/* The share of full scale by which using `rounded` for the problem's taps can move a result. */
double pxg_peer_tap_error(const pxg_peer_problem *problem, const double *rounded);

/* For mitchell and lanczos3 in a library that clamps between its two passes. */
void pxg_peer_need_muted_input(const pxg_peer *peer);

/* Skips a nearest-neighbour resize unless every output centre is more than `drift` input pixels
 * from an input pixel's edge, so that the library cannot pick the other neighbour. */
pxg_status pxg_peer_admit_nearest(const pxg_peer *peer, double drift, pxg_error *error);

#endif
