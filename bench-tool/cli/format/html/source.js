/* A function's source, with the cost of each line. */

const CONTEXT_LINES = 3;

/* By file, the function's own first, and then by number. One line may be inlined in several places. */
function linesByFile(fn, metric) {
    const files = new Map();
    for (const [file, number, inlined, after, before] of [...fn.lines].sort(
        (a, b) => !!nameOf(a[2]) - !!nameOf(b[2]),
    )) {
        if (!files.has(file)) files.set(file, new Map());
        const lines = files.get(file);
        if (!lines.has(number)) lines.set(number, { after: 0, before: 0, inlined: new Set() });
        const line = lines.get(number);
        line.after += cost(after, metric);
        line.before += cost(before, metric);
        if (nameOf(inlined)) line.inlined.add(nameOf(inlined));
    }
    return files;
}

function numbersToShow(lines, text) {
    const numbers = new Set(lines.keys());
    for (const number of lines.keys())
        for (
            let near = number - CONTEXT_LINES;
            number > 0 && near <= number + CONTEXT_LINES;
            near++
        )
            if (near in text) numbers.add(near);
    return [...numbers].sort((a, b) => a - b);
}

function sourceRow(number, line, text, { whole, compared }) {
    const growth = line ? line.after - line.before : 0;
    const row = h(
        compared && growth ? `tr.line-${trend(growth)}` : "tr",
        h("td.cost", line && shareBar(whole && line.after / whole, numberText(line.after))),
        compared && h("td.cost", growth !== 0 && growthLabel(growth)),
        h("td.number", number ? String(number) : "?"),
        h(
            "td.text",
            h("code", number ? text : "(no line information)"),
            line?.inlined.size > 0 &&
                h("span.place", `inlined from ${[...line.inlined].join(", ")}`),
        ),
    );
    row.dataset.weight = !line
        ? 0
        : compared
          ? Math.abs(growth) + line.after / (whole + 1)
          : line.after;
    return row;
}

function fileRows(file, lines, scale) {
    const text = Object.hasOwn(data.sources, nameOf(file)) ? data.sources[nameOf(file)] : null;
    const title = [
        h("code", nameOf(file) || "???"),
        !text && h("span.place", "not found where the report was written"),
    ];
    const rows = [h("tr.file", h("td.text", { colspan: 4 }, title))];
    let previous = null;
    for (const number of numbersToShow(lines, text ?? {})) {
        if (text && previous !== null && number > previous + 1)
            rows.push(h("tr.gap", h("td", { colspan: 4 })));
        rows.push(sourceRow(number, lines.get(number), text?.[number], scale));
        previous = number;
    }
    return rows;
}

function sourceCard(region, fn) {
    const metric = detailMetric();
    const title = ["Source: ", h("code", nameOf(fn.name))];
    if (!fn.lines) {
        const why = fn.after
            ? "Measure with --detail=lines, and build with -g, to see the cost of each line."
            : "This function no longer runs.";
        return card("source", title, null, h("p.remark", why));
    }
    const scale = {
        whole: cost(fn.after, metric),
        compared: isCompared(region, metric) && (fn.hadLines || !fn.before),
    };
    const head = h(
        "tr",
        h("th", metric.label),
        scale.compared && h("th", "Growth"),
        h("th", "Line"),
        h("th"),
    );
    const rows = [...linesByFile(fn, metric)].map(([file, lines]) => fileRows(file, lines, scale));
    return card(
        "source",
        title,
        null,
        h("div.scroll", h("table.source", h("thead", head), h("tbody", rows))),
    );
}

/* Scrolls the listing, and not the page, to the line that matters most. */
function revealHottestLine(element) {
    const rows = [...element.querySelectorAll("tr[data-weight]")];
    if (rows.length === 0) return;
    const hottest = rows.reduce((best, row) =>
        Number(row.dataset.weight) > Number(best.dataset.weight) ? row : best,
    );
    const listing = element.querySelector(".scroll");
    listing.scrollTop = hottest.offsetTop - listing.clientHeight / 2;
}
