/* The data that data.c wrote, and what the reader has chosen to see of it. */

const data = JSON.parse(document.getElementById("data").textContent);
data.metrics.forEach((metric, index) => (metric.index = index));
data.regions.forEach((region, index) => (region.index = index));

const view = { region: null, metric: null, function: null, perOperation: false };

const nameOf = (index) => data.names[index];
const metricOf = (key) => data.metrics.find((metric) => metric.key === key);

/* Null where there is nothing to measure, which is not the same as zero. */
function cost(costs, metric) {
    return costs ? (costs[metric.index] ?? 0) : null;
}

function costBefore(thing, metric) {
    return metric.compared ? cost(thing.before, metric) : null;
}

/* A peak belongs to a whole region, so functions and lines show the bytes allocated instead. */
function detailMetric() {
    return view.metric.peak ? metricOf("allocated_bytes") : view.metric;
}

/* Whether a region's functions have both an old and a new cost. */
function isCompared(region, metric) {
    return region.paired && metric.compared;
}

/* A function that one side lacks cost nothing there. */
function functionGrowth(fn, metric) {
    return (cost(fn.after, metric) ?? 0) - (cost(fn.before, metric) ?? 0);
}

function figureOf(region, key) {
    return region.figures?.find((figure) => figure.key === key);
}

function outcomeTag(region) {
    const label = data.outcomes[region.outcome];
    const kind = region.fails ? "fails" : label.replaceAll(" ", "-");
    return data.judged && h(`span.tag.${kind}`, label);
}

/* The choice lives in the address, so that links and the back button work. */
function addressOf(choice) {
    const { region, metric, function: fn } = { ...view, ...choice };
    const parts = [`region=${region.index}`];
    if (metric) parts.push(`metric=${metric.key}`);
    if (fn) parts.push(`function=${region.functions.indexOf(fn)}`);
    return `#${parts.join("&")}`;
}
