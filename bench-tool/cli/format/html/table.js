/* A table that sorts and filters any number of rows, and draws only the first of them. */

const PAGE_ROWS = 100;

/* A column has a `label`, a `value` to sort a row by (null sorts last), a `cell` to show, and may
 * be `text`. `state` holds the sort and the filter, and outlives the table. */
function sortableTable({ columns, rows, state, nameOf, isSelected, onSelect }) {
    const head = h("tr");
    const body = h("tbody");
    const foot = h("div.more");
    let listed = [];

    function sorted(matching) {
        const column = columns.find(({ label }) => label === state.sort);
        if (!column) return matching;
        const sign = state.descending ? -1 : 1;
        const compare = column.text
            ? new Intl.Collator("en", { numeric: true }).compare
            : (a, b) => a - b;
        return matching
            .map((row) => [column.value(row), row])
            .sort(([a], [b]) =>
                a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b),
            )
            .map(([, row]) => row);
    }

    function heading(column) {
        const active = column.label === state.sort;
        const onclick = () => {
            state.descending = active ? !state.descending : !column.text;
            state.sort = column.label;
            refresh();
            head.children[columns.indexOf(column)].firstChild.focus();
        };
        const order = active && (state.descending ? "descending" : "ascending");
        return h(
            column.text ? "th.text" : "th",
            { scope: "col", "aria-sort": order },
            h("button", { onclick }, column.label),
        );
    }

    function line(row) {
        const onkeydown = (event) => {
            const neighbour = { ArrowDown: element.nextSibling, ArrowUp: element.previousSibling }[
                event.key
            ];
            if (neighbour) neighbour.focus();
            else if (event.key === "Enter" || event.key === " ") onSelect(row);
            else return;
            event.preventDefault();
        };
        const cells = columns.map((column) => h(column.text ? "td.text" : "td", column.cell(row)));
        const element = h("tr", { tabindex: 0, onclick: () => onSelect(row), onkeydown }, cells);
        element.classList.toggle("selected", isSelected(row));
        return element;
    }

    function extend() {
        const shown = body.children.length;
        for (const row of listed.slice(shown, Math.max(PAGE_ROWS, 2 * shown)))
            body.append(line(row));
        const count = `${numberText(body.children.length)} of ${numberText(listed.length)}`;
        if (listed.length === 0) fill(foot, "Nothing matches.");
        else
            fill(
                foot,
                body.children.length < listed.length && [
                    count,
                    h("button", { onclick: extend }, "Show more"),
                ],
            );
    }

    function refresh() {
        const filter = state.filter ?? "";
        listed = sorted(
            filter ? rows.filter((row) => nameOf(row).toLowerCase().includes(filter)) : rows,
        );
        fill(head, columns.map(heading));
        fill(body);
        extend();
    }

    refresh();
    return {
        element: h("div.scroll", h("table.sortable", h("thead", head), body), foot),
        filterBox: (label) =>
            searchBox(
                label,
                (filter) => {
                    state.filter = filter;
                    refresh();
                },
                state.filter,
            ),
        markSelected: () =>
            [...body.children].forEach((element, i) =>
                element.classList.toggle("selected", isSelected(listed[i])),
            ),
    };
}
