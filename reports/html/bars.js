// Figures that are a bar for each row: phases, shares of a ceiling, and old against new.
/* exported phaseBar, phaseChart, phaseFigure, ceilingChart, ratioChart */
"use strict";

/** The phases of one call, in their order; and what happens only once. */
const CALL_PHASES = ["upload", "kernel", "download"];
const ONCE_PHASES = ["start", "build", "first_run"];

/** @param {number} share */
function percent(share) {
    return `${100 * share}%`;
}

/**
 * @param {string} phase
 * @param {number} share
 */
function barPiece(phase, share) {
    return html("i", {class: phase, style: `width:${percent(share)}`});
}

/**
 * Those of `phases` that were measured.
 * @param {Times} times
 * @param {string[]} phases
 */
function measured(times, phases) {
    return phases.flatMap(name => {
        const time = times[name];
        return time ? [{name, ns: time[0], text: `${name.replace("_", " ")} ${time[1]}`}] : [];
    });
}

/** @param {Times} times */
function callNs(times) {
    return measured(times, CALL_PHASES).reduce((sum, phase) => sum + phase.ns, 0);
}

/**
 * @param {Times} times
 * @param {number} fullNs the time that fills the bar
 */
function phaseBar(times, fullNs = callNs(times)) {
    const phases = measured(times, CALL_PHASES);
    const text = phases.map(phase => phase.text).join(", ");
    return html("span", {class: "bar", role: "img", "aria-label": text, title: text},
        phases.map(({name, ns}) => barPiece(name, ns / fullNs)));
}

/** @param {{name: string, text: string}[]} phases */
function phaseLegend(phases = CALL_PHASES.map(name => ({name, text: name}))) {
    return html("div", {class: "legend"},
        phases.map(({name, text}) => html("span", {}, html("i", {class: name}), text)));
}

/**
 * @param {Child} name
 * @param {Child} bar
 * @param {(Child | Child[])[]} words
 */
function barRow(name, bar, ...words) {
    return html("div", {class: "bar-row"},
        html("span", {}, name), html("span", {class: "words"}, ...words), bar);
}

/** @param {Times} times */
function onceNote(times) {
    return when(measured(times, ONCE_PHASES), phases =>
        html("p", {class: "note"}, `Once: ${phases.map(phase => phase.text).join(", ")}`));
}

/** @param {Times} times */
function phaseFigure(times) {
    return when(measured(times, CALL_PHASES), phases =>
        titled("Phases of a call", phaseBar(times), phaseLegend(phases), onceNote(times)));
}

/**
 * The entries on one scale.
 * @param {Entry[]} entries
 */
function phaseChart(entries) {
    const longestNs = Math.max(...entries.map(entry => callNs(entry.times)));
    return titled("Phases of a call",
        entries.map(({name, times}) => html("div", {},
            barRow(name, phaseBar(times, longestNs),
                measured(times, CALL_PHASES).map(phase => phase.text).join(" + ")),
            onceNote(times))),
        phaseLegend());
}

/** @param {Entry[]} entries */
function ceilingChart(entries) {
    const rows = entries.flatMap(entry => entry.ceilings.map(({kind, share, text}) =>
        barRow(`${entry.name}, ${kind}`,
            html("span", {class: "bar track"}, barPiece("kernel", Math.min(share, 1))), text)));
    return when(rows, () => titled("Share of the ceiling", rows));
}

/**
 * Draws estimates on one logarithmic scale, with no change in the middle.
 * @param {Estimate[]} estimates
 */
function ratioScale(estimates) {
    const [leastReach, mostReach] = [Math.log(1.2), Math.log(16)];
    const farthest = extent(estimates.flatMap(({ratio, low, high}) => [ratio, low, high])
        .filter(value => value > 0).map(value => Math.abs(Math.log(value))))[1];
    const reach = 1.1 * Math.min(Math.max(farthest, leastReach), mostReach);
    const place = (/** @type {number} */ ratio) =>
        Math.min(Math.max(0.5 + Math.log(ratio) / reach / 2, 0), 1);
    /**
     * @param {string} name
     * @param {number} from
     * @param {number} to
     */
    const span = (name, from, to) => html("i",
        {class: name, style: `left:${percent(place(from))};right:${percent(1 - place(to))}`});
    return (/** @type {Estimate} */ {ratio, low, high}, /** @type {number} */ threshold) =>
        html("span", {class: "interval"},
            span("band", 1 / (1 + threshold), 1 + threshold), span("unchanged", 1, 1),
            span("bounds", low || ratio, high || ratio), span("estimate", ratio, ratio));
}

/**
 * @param {{name: string, estimate: Estimate, threshold: number}[]} items
 * @param {number} step how many are shown at first
 */
function ratioChart(items, step) {
    const draw = ratioScale(items.map(item => item.estimate));
    const list = html("div");
    const more = paged(list, items, step, ({name, estimate, threshold}) =>
        html("div", {class: estimate.verdict}, barRow(caseName(name), draw(estimate, threshold),
            html("b", {}, estimate.verdict), ` ${estimate.text}`)));
    return html("div", {class: "ratios"},
        barRow("", html("span", {class: "ends"},
            html("span", {}, "← faster"), html("span", {}, "slower →"))),
        list, more,
        html("p", {class: "note"},
            "New time over old, with 95% bounds. A change in the band is under the threshold."));
}
