// Plots with axes: lines over sizes, threads and runs, and a case's samples.
/* exported lineChart, samplePlot */
"use strict";

/** @typedef {{place: (value: number) => number, ticks: [number, string][]}} Axis */

const PLOT = {width: 440, height: 230, left: 60, right: 424, top: 12, bottom: 190};

/** Each series has a shape of its own as well as a colour. */
const MARKERS = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.2l4.2 7.4h-8.4z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.2l4.2-7.4h-8.4z",
    "m-1.4-4h2.8v2.6h2.6v2.8h-2.6v2.6h-2.8v-2.6h-2.6v-2.8h2.6z",
    "m4.2 0l-7.4 4.2v-8.4z",
];
const COLOUR_COUNT = 7;

/**
 * Labels a round number; each unit is a thousand of the one before.
 * @param {string[]} units
 */
function inUnits(...units) {
    return (/** @type {number} */ value) => {
        const step = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), units.length - 1);
        return Number((value / 1000 ** step).toPrecision(4)) + units[step];
    };
}

const timeTick = inUnits(" ns", " us", " ms", " s");

/** @param {number[]} values */
function extent(values) {
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * @param {number} low
 * @param {number} high
 */
function evenTicks(low, high) {
    const rough = (high - low) / 5;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find(factor => factor * power >= rough) || 10);
    const first = Math.ceil(low / step);
    return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step);
}

/**
 * @param {number} low
 * @param {number} high
 */
function decadeTicks(low, high) {
    const decades = Math.log10(high / low);
    const factors = decades > 2.2 ? [1] : [1, 2, 5];
    const ticks = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high;
        power += Math.ceil(decades / 7)) {
        ticks.push(...factors.map(factor => factor * 10 ** power));
    }
    return ticks.filter(tick => tick >= low && tick <= high);
}

/**
 * Logarithmic, unless the values lie close together. They must be positive.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @param {(value: number) => string} label
 * @returns {Axis}
 */
function fittedAxis(values, from, to, label) {
    const [least, most] = extent(values);
    const margin = Math.max((most / least) ** 0.05, 1.05);
    const [low, high] = [least / margin, most * margin];
    const wide = high / low > 6;
    const bend = wide ? Math.log : Number;
    return {
        place: value => from + (to - from) * (bend(value) - bend(low)) / (bend(high) - bend(low)),
        ticks: (wide ? decadeTicks : evenTicks)(low, high).map(tick => [tick, label(tick)]),
    };
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} from
 * @param {number} to
 * @param {[number, string][]} ticks
 * @returns {Axis}
 */
function linearAxis(low, high, from, to, ticks) {
    return {place: value => from + (to - from) * (value - low) / (high - low || 1), ticks};
}

/**
 * @param {string} description
 * @param {Axis} x
 * @param {Axis} y
 * @param {string} xTitle
 * @param {Child[]} content
 */
function plot(description, x, y, xTitle, content) {
    const {width, height, left, right, bottom} = PLOT;
    const levels = y.ticks.flatMap(([value, label]) => [
        svg("path", {class: "grid", d: `M${left} ${y.place(value)}H${right}`}),
        svg("text", {x: left - 6, y: y.place(value) + 4, "text-anchor": "end"}, label)]);
    const stops = x.ticks.flatMap(([value, label]) => [
        svg("path", {class: "axis", d: `M${x.place(value)} ${bottom}v4`}),
        svg("text", {x: x.place(value), y: bottom + 17, "text-anchor": "middle"}, label)]);
    return svg("svg",
        {class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description},
        levels, stops, svg("path", {class: "axis", d: `M${left} ${bottom}H${right}`}),
        svg("text", {x: (left + right) / 2, y: height - 5, "text-anchor": "middle"}, xTitle),
        content);
}

/** @typedef {{x: Axis, y: Axis, title: string, guide?: Element}} Layout */

/**
 * @param {Point[]} points
 * @returns {Layout}
 */
function sizeLayout(points) {
    return {
        x: fittedAxis(points.map(p => p.x), PLOT.left, PLOT.right, inUnits("", " k", " M", " G")),
        y: fittedAxis(points.map(p => p.y), PLOT.bottom, PLOT.top, timeTick),
        title: "pixels",
    };
}

/**
 * @param {Point[]} points
 * @returns {Layout}
 */
function threadLayout(points) {
    const [fewest, most] = extent(points.map(p => p.x));
    const top = 1.05 * Math.max(most / fewest, extent(points.map(p => p.y))[1]);
    const teams = most - fewest > 5 ? [fewest, ...evenTicks(fewest + 1, most)]
        : points.map(p => p.x);
    const x = linearAxis(fewest, most, PLOT.left + 12, PLOT.right - 12,
        [...new Set(teams)].map(team => [team, String(team)]));
    const y = linearAxis(0, top, PLOT.bottom, PLOT.top,
        evenTicks(0, top).map(tick => [tick, inUnits("x")(tick)]));
    const [endX, endY] = [x.place(most), y.place(most / fewest)];
    const guide = svg("g", {},
        svg("path", {class: "guide", d: `M${x.place(fewest)} ${y.place(1)}L${endX} ${endY}`}),
        svg("text", {x: endX - 30, y: endY + 2, "text-anchor": "end"}, "perfect"));
    return {x, y, title: "threads", guide};
}

/**
 * @param {Point[]} points
 * @param {(value: number) => string} label
 * @returns {Layout}
 */
function historyLayout(points, label) {
    const ends = [points[0], points[points.length - 1]];
    return {
        x: linearAxis(ends[0].x, ends[1].x, PLOT.left + 24, PLOT.right - 24,
            ends.map(point => [point.x, point.at.split(" ")[0]])),
        y: fittedAxis(points.map(p => p.y), PLOT.bottom, PLOT.top, label),
        title: "runs",
    };
}

/** @type {Record<Chart["kind"], (points: Point[]) => Layout>} */
const LAYOUTS = {
    size: sizeLayout,
    threads: threadLayout,
    times: points => historyLayout(points, timeTick),
    ratios: points => historyLayout(points, inUnits("x")),
};

/**
 * @param {Series} series
 * @param {number} style
 */
function seriesClass(series, style) {
    const colour = series.yardstick ? "yardstick" : `colour${style % COLOUR_COUNT}`;
    return `series ${colour}${series.twin ? " twin" : ""}`;
}

/**
 * @param {Series} series
 * @param {number} style
 * @param {Layout} layout
 */
function drawSeries(series, style, {x, y}) {
    const places = series.points.map(point => `${x.place(point.x)} ${y.place(point.y)}`);
    const markers = series.points.map((point, i) =>
        svg("path", {class: "marker", d: `M${places[i]}${MARKERS[style % MARKERS.length]}`},
            svg("title", {}, `${series.name}, ${point.at}: ${point.text}`)));
    const mark = series.mark !== undefined && series.mark > 0 &&
        svg("path", {class: "mark", d: `M${x.place(series.mark)} ${PLOT.top}V${PLOT.bottom}`});
    return svg("g", {class: seriesClass(series, style)},
        mark, svg("path", {class: "line", d: `M${places.join("L")}`}), markers);
}

/**
 * A key that also hides and shows its line.
 * @param {Series} series
 * @param {number} style
 * @param {Element} drawn
 */
function seriesKey(series, style, drawn) {
    const key = html("button", {"aria-pressed": "true"},
        svg("svg", {class: seriesClass(series, style), viewBox: "0 0 28 12", "aria-hidden": "true"},
            svg("path", {class: "line", d: "M0 6H28"}),
            svg("path", {class: "marker", d: `M14 6${MARKERS[style % MARKERS.length]}`})),
        series.verdict ? `${series.name} ${series.verdict}` : series.name);
    key.addEventListener("click",
        () => key.setAttribute("aria-pressed", String(!drawn.classList.toggle("off"))));
    return key;
}

/**
 * @param {Series[]} allSeries
 * @param {string} xTitle
 */
function figuresTable(allSeries, xTitle) {
    const points = allSeries.flatMap(series => series.points).sort((a, b) => a.x - b.x);
    const stops = new Map(points.map(point => [`${point.x} ${point.at}`, point]));
    const rows = [...stops.values()].map(({x, at}) => html("tr", {},
        html("th", {scope: "row"}, at),
        allSeries.map(series => html("td", {},
            series.points.filter(p => p.x === x && p.at === at).map(p => p.text).join("; ")))));
    const titles = [xTitle, ...allSeries.map(series => series.name)];
    return html("div", {class: "scroll", tabindex: 0}, html("table", {class: "figures"},
        html("tr", {}, titles.map(title => html("th", {scope: "col"}, title))), rows));
}

/** @param {Chart} chart */
function lineChart(chart) {
    const allSeries = chart.series
        .map(one => ({...one, points: one.points.filter(p => p.y > 0).sort((a, b) => a.x - b.x)}))
        .filter(series => series.points.length > 0);
    if (allSeries.length === 0) {
        return titled(chart.title, "Nothing was measured.");
    }
    const layout = LAYOUTS[chart.kind](allSeries.flatMap(series => series.points));
    let last = -1;
    const styles = allSeries.map(series => series.twin ? last : ++last);
    const lines = allSeries.map((series, i) => drawSeries(series, styles[i], layout));
    return titled(chart.title,
        plot(chart.title, layout.x, layout.y, layout.title, [layout.guide, ...lines]),
        html("div", {class: "legend"},
            allSeries.map((series, i) => seriesKey(series, styles[i], lines[i]))),
        (chart.notes || []).map(note => html("p", {class: "note"}, note)),
        lazyDetails({class: "aside"}, ["Figures"], () => figuresTable(allSeries, layout.title)));
}

/**
 * Every turn in the order in which it ran. A round begins with its warm-up, which is shaded.
 * @param {string} phase
 * @param {Samples} samples
 * @param {Figure | undefined} median
 */
function samplePlot(phase, {phases, warmup, stride}, median) {
    const usable = (/** @type {number[]} */ turns) => turns.filter(ns => ns > 0);
    const rounds = phases[phase].map((timed, i) =>
        ({discarded: usable(phase === "kernel" && warmup[i] || []), timed: usable(timed)}));
    const values = rounds.flatMap(round => [...round.discarded, ...round.timed]);
    if (values.length === 0) {
        return undefined;
    }
    const x = linearAxis(0, values.length, PLOT.left, PLOT.right, []);
    const y = fittedAxis(median ? [...values, median[0]] : values, PLOT.bottom, PLOT.top, timeTick);
    const paths = {band: "", grid: "", discarded: "", timed: ""};
    let turn = 0;
    const next = (/** @type {number} */ ns) => `M${x.place(turn++ + 0.5)} ${y.place(ns)}`;
    for (const {discarded, timed} of rounds) {
        const edge = `M${x.place(turn)} ${PLOT.top}V${PLOT.bottom}`;
        paths.grid += edge;
        paths.band += `${edge}H${x.place(turn + discarded.length)}V${PLOT.top}z`;
        paths.discarded += discarded.map(ns => `${next(ns)}m-2.5-2.5l5 5m0-5l-5 5`).join("");
        paths.timed += timed.map(ns => `${next(ns)}h0`).join("");
    }
    const level = median && svg("path",
        {class: "guide", d: `M${PLOT.left} ${y.place(median[0])}H${PLOT.right}`});
    const title = `Samples of ${phase}`;
    const order = `${stride > 1 ? `one turn in ${stride}` : "turns"}, round by round`;
    return titled(title,
        plot(title, x, y, order,
            [...Object.entries(paths).map(([name, d]) => svg("path", {class: name, d})), level]),
        html("div", {class: "legend"},
            html("span", {}, html("b", {class: "timed"}, "●"), "timed"),
            paths.discarded && html("span", {}, html("b", {class: "discarded"}, "×"), "warm-up"),
            median && html("span", {}, html("b", {}, "┄"), `median ${median[1]}`)));
}
