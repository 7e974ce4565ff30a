/* The table of regions. */

const regionsState = {};

function urgency(region) {
    const order = ["improved", "new", "passed", "unchanged"];
    const place = order.indexOf(data.outcomes[region.outcome]);
    return region.fails ? order.length + 1 : place < 0 ? 0 : order.length - place;
}

/* Failures first, and otherwise in order of first entry. */
const regionsByUrgency = [...data.regions].sort((a, b) => urgency(b) - urgency(a));

/* [before, after]. Each side has its own number of operations. */
function shownCosts(region, metric) {
    const shown = (value, operations) =>
        value !== null && view.perOperation && !metric.peak ? value / operations : value;
    return [
        shown(costBefore(region, metric), region.divisorBefore),
        shown(cost(region.after, metric), region.divisor),
    ];
}

function numberColumn(label, value, text = numberText) {
    return { label, value, cell: (row) => (value(row) === null ? null : text(value(row))) };
}

/* The chosen metric stands first, with a bar; the total would dwarf the regions, so it has none. */
function leadColumns(metric) {
    const value = (region) => shownCosts(region, metric)[1];
    const largest = data.regions.reduce(
        (most, region) => (region.total ? most : Math.max(most, value(region))),
        0,
    );
    const cell = (region) =>
        value(region) !== null &&
        shareBar(region.total || !largest ? 0 : value(region) / largest, numberText(value(region)));
    const pair = (region) => shownCosts(region, metric);
    const change = {
        label: "Change",
        value: (region) => changeRank(...pair(region)),
        cell: (region) =>
            h(region.limits?.[metric.key]?.[1] ? "b" : "span", changeLabel(...pair(region))),
    };
    return [{ label: metric.label, value, cell }, metric.compared && change];
}

function metricColumn(metric) {
    const value = (region) => shownCosts(region, metric)[1];
    const cell = (region) => {
        const [before, after] = shownCosts(region, metric);
        return (
            after !== null && [
                numberText(after),
                before !== after && h("small", changeLabel(before, after)),
            ]
        );
    };
    return { label: metric.label, value, cell };
}

function figureColumns() {
    const figures = new Map(
        data.regions
            .flatMap((region) => region.figures ?? [])
            .map((figure) => [figure.key, figure]),
    );
    return [...figures].map(([key, { label }]) => ({
        label: `${label}/op`,
        value: (region) => figureOf(region, key)?.median ?? null,
        cell: (region) => {
            const figure = figureOf(region, key);
            return (
                figure && [
                    figureText(figure, figure.median),
                    figure.significant && h(`small.${figureTrend(figure)}`, figure.change),
                ]
            );
        },
    }));
}

function regionColumns() {
    const name = (region) => nameOf(region.name);
    const others = data.metrics.filter((metric) => metric.summary && metric !== view.metric);
    return [
        {
            label: "Region",
            text: true,
            value: name,
            cell: (region) => h("span.name", { title: name(region) }, name(region)),
        },
        data.judged && { label: "Outcome", value: urgency, cell: outcomeTag },
        view.metric ? leadColumns(view.metric) : [],
        figureColumns(),
        others.map(metricColumn),
        numberColumn("Calls", (region) => (region.total ? null : region.calls)),
        data.regions.some((region) => region.ops) &&
            numberColumn("Operations", (region) => region.ops || null),
    ]
        .flat()
        .filter(Boolean);
}

function perOperationSwitch(redraw) {
    const onchange = (event) => {
        view.perOperation = event.target.checked;
        redraw();
        document.getElementById("per-operation").focus();
    };
    const title = "Divides by the region's operations, or else by its calls";
    return h(
        "label",
        { title },
        h("input", { id: "per-operation", type: "checkbox", checked: view.perOperation, onchange }),
        "Per operation",
    );
}

function regionsCard(redraw) {
    const table = sortableTable({
        columns: regionColumns(),
        rows: regionsByUrgency,
        state: regionsState,
        nameOf: (region) => nameOf(region.name),
        isSelected: (region) => region === view.region,
        onSelect: (region) => choose({ region, function: null }),
    });
    const tools = [view.metric && perOperationSwitch(redraw), table.filterBox("Filter regions")];
    return {
        element: card("regions", "Regions", tools, table.element),
        markSelected: table.markSelected,
    };
}
