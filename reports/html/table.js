// The table of all cases, with its sorting and filters.
/* exported caseTable */
"use strict";

const TABLE_STEP = 100;

/**
 * A column without a `key` for any row is left out. An `optional` one gives way on a narrow screen.
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string | undefined} key
 * @property {(row: Row) => Child} cell
 * @property {string} style
 */

/**
 * @param {string} title
 * @param {(row: Row) => Figure | undefined} figureOf
 * @param {string} style
 * @returns {Column}
 */
function figureColumn(title, figureOf, style = "number optional") {
    const partOf = (/** @type {Row} */ row) => figureOf(row) || [];
    return {title, key: row => partOf(row)[0], cell: row => partOf(row)[1], style};
}

/**
 * A row's name, as the button that shows its details below it.
 * @param {Row} row
 */
function detailsButton(row) {
    const button = html("button", {class: "open", "aria-expanded": "false"}, caseName(row.id));
    button.addEventListener("click", () => {
        const line = /** @type {HTMLTableRowElement} */ (button.closest("tr"));
        const below = line.nextElementSibling;
        if (below) {
            below.remove();
        } else {
            line.after(html("tr", {}, html("td", {colspan: line.cells.length}, caseDetails(row))));
        }
        button.setAttribute("aria-expanded", String(!below));
    });
    return button;
}

/** @type {Column[]} */
const COLUMNS = [
    {
        title: "result",
        key: row => ["bad", "doubt", "good", "plain"].indexOf(row.tone) + row.result,
        cell: row => badge(row.result, row.tone),
        style: "",
    },
    {title: "case", key: row => row.id, cell: detailsButton, style: "name"},
    figureColumn("kernel", row => row.times.kernel, "number"),
    figureColumn("upload", row => row.times.upload),
    figureColumn("download", row => row.times.download),
    {
        title: "phases",
        key: ({times}) => times.upload && times.kernel && times.kernel[0] / callNs(times),
        cell: ({times}) => times.upload && phaseBar(times),
        style: "phases optional",
    },
    figureColumn("GB/s", row => row.throughput),
    figureColumn("GFLOP/s", row => row.arithmetic),
    figureColumn("vs ref", row => row.speedup),
    figureColumn("new/old", ({speed}) => speed && [speed.ratio, speed.text.split(" ")[0]]),
];

/**
 * Rows without a key come last in both directions.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} direction 1 or -1
 */
function sortedRows(rows, column, direction) {
    const collator = new Intl.Collator("en", {numeric: true});
    return rows.map(row => ({row, key: column.key(row)})).sort(({key: a}, {key: b}) => {
        if (a === undefined || b === undefined) {
            return Number(a === undefined) - Number(b === undefined);
        }
        return direction * (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));
    }).map(({row}) => row);
}

/**
 * A choice among the values that the rows have for `key`, with their counts.
 * @param {Row[]} rows
 * @param {"result" | "target"} key
 */
function choice(rows, key) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    rows.forEach(row => counts.set(row[key], (counts.get(row[key]) || 0) + 1));
    return html("select", {name: key, "aria-label": key},
        html("option", {value: ""}, `Any ${key}`),
        [...counts].map(([value, count]) => html("option", {value}, `${value} (${count})`)));
}

/** @param {Row[]} rows */
function rowFilter(rows) {
    const search = html("input",
        {type: "search", "aria-label": "words", placeholder: "Filter by name, device or reason"});
    const [result, target] = [choice(rows, "result"), choice(rows, "target")];
    /** @type {Map<Row, string>} */
    const texts = new Map();
    const textOf = (/** @type {Row} */ row) => {
        const text = texts.get(row) ||
            [row.id, row.result, ...row.facts.map(fact => fact.text)].join("\n").toLowerCase();
        texts.set(row, text);
        return text;
    };
    const apply = (/** @type {Row[]} */ candidates) => {
        const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
        return candidates.filter(row => (!result.value || row.result === result.value) &&
            (!target.value || row.target === target.value) &&
            words.every(word => textOf(row).includes(word)));
    };
    return {controls: [search, result, target], apply};
}

/**
 * A click sorts upwards, the next downwards, and the third brings back the first order.
 * @param {Column[]} columns
 * @param {(column: Column, direction: number) => void} sort
 */
function sortingHead(columns, sort) {
    const states = ["none", "ascending", "descending"];
    const directions = [0, 1, -1];
    const titles = columns.map(column => {
        const button = html("button", {}, column.title);
        const title = html("th", {scope: "col", class: column.style, "aria-sort": "none"}, button);
        button.addEventListener("click", () => {
            const state = title.getAttribute("aria-sort") || "";
            const next = (states.indexOf(state) + 1) % states.length;
            titles.forEach(one => one.setAttribute("aria-sort", states[one === title ? next : 0]));
            sort(column, directions[next]);
        });
        return title;
    });
    return html("thead", {}, html("tr", {}, titles));
}

/** @param {Row[]} rows */
function caseTable(rows) {
    const columns = COLUMNS.filter(column => rows.some(row => column.key(row) !== undefined));
    const filter = rowFilter(rows);
    const count = html("span", {class: "note", role: "status"});
    const table = html("table", {class: "cases"});
    const footer = html("div");
    let ordered = rows;
    const head = sortingHead(columns, (column, direction) => {
        ordered = direction ? sortedRows(rows, column, direction) : rows;
        refresh();
    });
    const line = (/** @type {Row} */ row) => html("tbody", {},
        html("tr", {}, columns.map(({style, cell}) => html("td", {class: style}, cell(row)))));

    function refresh() {
        const matching = filter.apply(ordered);
        count.textContent = `${matching.length} of ${rows.length}`;
        [...table.tBodies].forEach(body => body.remove());
        footer.replaceChildren(paged(table, matching, TABLE_STEP, line));
    }

    table.append(head);
    for (const control of filter.controls) {
        const event = control instanceof HTMLSelectElement ? "change" : "input";
        control.addEventListener(event, refresh);
    }
    refresh();
    const legend = rows.some(row => row.times.upload) &&
        html("div", {class: "optional"}, phaseLegend());
    return [html("div", {class: "filters", role: "search"}, filter.controls, count),
        table, legend, footer];
}
