// The page's sections, of which what needs action comes first.
"use strict";

/** How many of each are built before the reader asks for more. */
const STEPS = {failures: 20, openFailures: 3, explanations: 5, ratios: 10, charts: 6};

/** @param {View} view */
function heading(view) {
    return html("header", {class: view.passed ? "good" : "bad"},
        html("p", {class: "note"}, `Pixelgate ${view.version} ${view.command}`),
        html("h1", {}, badge(view.ending, view.passed ? "good" : "bad"), " ", view.exit),
        html("p", {class: "tally"}, view.tally),
        factList(view.origin));
}

/** @param {string[]} sentences */
function sentenceList(sentences) {
    return html("ul", {class: "card"}, sentences.map(sentence => html("li", {}, sentence)));
}

/**
 * @template T
 * @param {string} style
 * @param {T[]} items
 * @param {number} step
 * @param {(item: T, index: number) => Element} build
 */
function pagedList(style, items, step, build) {
    const list = html("div", {class: style});
    return when(items, () => [list, paged(list, items, step, build)]);
}

/**
 * @param {Row} row
 * @param {number} index
 */
function failureCard(row, index) {
    const reason = html("span", {class: "reason"}, row.facts[0].text);
    return lazyDetails({class: "card failure"},
        [badge(row.result, row.tone), caseName(row.id), reason],
        () => caseDetails(row), index < STEPS.openFailures);
}

/** @param {Explanation} explanation */
function explanationCard({workload, findings, entries, charts, text}) {
    return html("article", {class: "card"}, html("h3", {}, caseName(workload)),
        findings.map(({name, device, sentences}) => html("div", {class: "finding"},
            html("p", {class: "note"}, [name, device].filter(Boolean).join(", ")),
            html("p", {}, sentences.join(" ")))),
        html("div", {class: "charts"},
            when(entries, phaseChart), ceilingChart(entries), charts.map(lineChart)),
        lazyDetails({class: "aside"}, ["All figures, as text"],
            () => html("pre", {}, text.trim())));
}

/**
 * Changes that were found come first, the largest at the top.
 * @param {View} view
 */
function oldAgainstNew({rows, comparison}) {
    const moved = (/** @type {Estimate} */ {verdict}) => ["faster", "slower"].indexOf(verdict);
    const size = (/** @type {Estimate} */ {ratio}) => Math.abs(Math.log(ratio));
    const items = rows
        .flatMap(({id, speed}) =>
            speed ? [{name: id, estimate: speed, threshold: speed.threshold}] : [])
        .sort(({estimate: a}, {estimate: b}) => moved(b) - moved(a) || size(b) - size(a));
    return items.length + comparison.length > 0 && html("div", {class: "card"},
        factList(comparison), when(items, () => ratioChart(items, STEPS.ratios)));
}

/** @param {string} remarks */
function remarkList(remarks) {
    return remarks.trim().split("\n\n").filter(Boolean).flatMap(paragraph => {
        const [title, ...lines] = paragraph.split("\n");
        return [html("h3", {}, title), sentenceList(lines.map(line => line.trim()))];
    });
}

/**
 * @param {View} view
 * @returns {[string, string, Child | Child[]][]} each one's anchor, title and any content
 */
function sectionsOf(view) {
    const failures = view.rows.filter(row => row.tone === "bad");
    const chartList = (/** @type {Chart[]} */ charts) =>
        pagedList("charts cards", charts, STEPS.charts, lineChart);
    return [
        ["errors", "Errors", when(view.errors, sentenceList)],
        ["failures", `Failures (${failures.length})`,
            pagedList("", failures, STEPS.failures, failureCard)],
        ["notes", "Notes", when(view.notes, sentenceList)],
        ["explanations", "Explanations",
            pagedList("", view.explanations, STEPS.explanations, explanationCard)],
        ["changes", "Old against new", oldAgainstNew(view)],
        ["sizes", "Size crossover", chartList(view.sizes)],
        ["threads", "Thread scaling", chartList(view.threads)],
        ["cases", `Cases (${view.rows.length})`, when(view.rows, caseTable)],
        ["remarks", "Remarks", when(remarkList(view.remarks), list => list)],
    ];
}

function showPage() {
    const byId = (/** @type {string} */ id) => /** @type {Element} */ (document.getElementById(id));
    /** @type {View} */
    const view = JSON.parse(byId("data").textContent || "");
    const sections = sectionsOf(view).filter(([, , content]) => content);
    const halves = view.sizes.length === 1 && view.threads.length === 1 ? ["sizes", "threads"] : [];
    byId("page").replaceChildren(heading(view),
        html("nav", {"aria-label": "sections"},
            sections.map(([id, title]) => html("a", {href: `#${id}`}, title))),
        ...sections.map(([id, title, content]) =>
            html("section", {id, class: halves.includes(id) ? "half" : ""},
                html("h2", {}, title), content)));
}

showPage();
