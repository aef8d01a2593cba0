// What all parts of the page are built from. A string only ever becomes a text node.
/* exported html, svg, when, badge, caseName, paged, lazyDetails, titled */
"use strict";

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    for (const child of children.flat()) {
        if (child) {
            element.append(child);
        }
    }
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * What `build` makes of a list, unless that is empty.
 * @template T, Made
 * @param {T[]} items
 * @param {(items: T[]) => Made} build
 */
function when(items, build) {
    return items.length > 0 ? build(items) : undefined;
}

/**
 * The sign says what the colour says.
 * @param {string} word
 * @param {Tone} tone
 */
function badge(word, tone) {
    const sign = {bad: "✕", doubt: "!", good: "✓", plain: "✓"}[tone];
    return html("span", {class: `badge ${tone}`},
        html("span", {"aria-hidden": "true"}, sign), word);
}

/**
 * An id that breaks after its slashes.
 * @param {string} id
 */
function caseName(id) {
    const parts = id.split("/");
    return html("span", {class: "id"},
        parts.flatMap((part, i) => i + 1 < parts.length ? [`${part}/`, html("wbr")] : [part]));
}

/**
 * Builds the first `step` items into `container`, and returns a button for those that are left.
 * @template T
 * @param {Element} container
 * @param {T[]} items
 * @param {number} step
 * @param {(item: T, index: number) => Element} build
 */
function paged(container, items, step, build) {
    const button = html("button", {class: "more"});
    let shown = 0;
    const showMore = (/** @type {number} */ count) => {
        const built = items.slice(shown, shown + count).map((item, i) => build(item, shown + i));
        container.append(...built);
        shown += built.length;
        button.textContent = `Show more (${items.length - shown} left)`;
        button.hidden = shown === items.length;
        return built[0];
    };
    button.addEventListener("click", () => {
        const first = showMore(Math.max(step, shown));
        if (first instanceof HTMLElement) {
            first.tabIndex = -1;
            first.focus({preventScroll: true});
        }
    });
    showMore(step);
    return button;
}

/**
 * A fold whose content is built when it is first open.
 * @param {Attributes} attributes
 * @param {Child[]} summary
 * @param {() => Element} build
 * @param {boolean} open
 */
function lazyDetails(attributes, summary, build, open = false) {
    const details = html("details", attributes, html("summary", {}, summary));
    const complete = () => details.children.length === 1 && details.append(build());
    details.addEventListener("toggle", complete);
    details.open = open;
    if (open) {
        complete();
    }
    return details;
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
function titled(title, ...children) {
    return html("figure", {}, html("figcaption", {}, title), ...children);
}
