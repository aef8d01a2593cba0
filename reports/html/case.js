// All that is known of one case.
/* exported factList, caseDetails */
"use strict";

/** @param {Element} code */
function copyButton(code) {
    const button = html("button", {"aria-live": "polite"}, "Copy");
    button.addEventListener("click", async () => {
        try {
            await navigator.clipboard.writeText(code.textContent || "");
            button.textContent = "Copied";
        } catch {
            // A page that is served without TLS has no clipboard.
            /** @type {Selection} */ (getSelection()).selectAllChildren(code);
            button.textContent = "Selected";
        }
    });
    return button;
}

/**
 * @param {Fact} first
 * @param {string[]} lines
 */
function factValue({kind, label}, lines) {
    if (kind === "log") {
        return html("dd", {}, html("pre", {tabindex: 0}, lines.join("\n")));
    }
    if (label === "rerun") {
        const code = html("code", {}, lines);
        return html("dd", {class: "command"}, code, copyButton(code));
    }
    return html("dd", {class: kind}, lines.map(line => html("div", {}, line)));
}

/** @param {Fact[]} facts */
function factList(facts) {
    /** @type {{first: Fact, lines: string[]}[]} */
    const groups = [];
    for (const fact of facts) {
        if (fact.label) {
            groups.push({first: fact, lines: []});
        }
        groups[groups.length - 1].lines.push(fact.text);
    }
    return when(groups, () => html("dl", {}, groups.map(({first, lines}) =>
        html("div", {}, html("dt", {}, first.label), factValue(first, lines)))));
}

/** @param {CloseUp} closeUp */
function closeUpTable({left, top, channel, rows}) {
    const columns = rows[0].map((_, i) => html("th", {scope: "col"}, `x ${left + i}`));
    const cell = (/** @type {CloseUp["rows"][0][0]} */ {got, expected}) => expected
        ? html("td", {class: "wrong"}, html("b", {}, got), html("small", {}, ` not ${expected}`))
        : html("td", {}, got);
    const lines = rows.map((cells, i) => html("tr", {}, html("th", {scope: "row"}, `y ${top + i}`),
        cells.map(cell)));
    return titled(`Around the first wrong element, channel ${channel}`,
        html("div", {class: "scroll", tabindex: 0},
            html("table", {class: "close-up"}, html("tr", {}, html("td"), columns), lines)));
}

/** @param {Pictures} pictures */
function gallery({caption, previews, closeUp}) {
    const images = previews.map(({label, png}) =>
        titled(label, html("img", {src: `data:image/png;base64,${png}`, alt: `${label} image`})));
    return html("div", {class: "gallery"},
        html("div", {class: "previews"}, images, html("p", {class: "note"}, caption)),
        closeUp && closeUpTable(closeUp));
}

/** @param {Speed} speed */
function phaseRatios({phases, threshold, method}) {
    const items = Object.entries(phases).map(([name, estimate]) => ({name, estimate, threshold}));
    return when(items,
        () => titled(`Old against new (${method})`, ratioChart(items, items.length)));
}

/** @param {Row} row */
function caseDetails({facts, pictures, times, speed, samples, history}) {
    const plots = samples &&
        Object.keys(samples.phases).map(phase => samplePlot(phase, samples, times[phase]));
    return html("div", {class: "details"}, factList(facts), pictures && gallery(pictures),
        html("div", {class: "charts"},
            times.kernel && html("div", {}, phaseFigure(times), speed && phaseRatios(speed)),
            history && lineChart(history), plots));
}
