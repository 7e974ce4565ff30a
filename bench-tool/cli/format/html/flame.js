/* The flame graph: a frame is as wide as its cost with its callees', and coloured by its change. */

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 0.002;
const MOST_CALLERS = 40;
const MOST_ROWS = 200;

/* Frames stand after their parents. Trees can be very deep, so nothing here recurses. */
class FrameTree {
    constructor(label) {
        this.frames = [];
        this.root = this.add(null, label, null);
    }

    add(parent, label, fn) {
        const frame = {
            parent,
            label,
            fn,
            children: new Map(),
            own: { before: 0, after: 0 },
            before: 0,
            after: 0,
        };
        this.frames.push(frame);
        return frame;
    }

    child(parent, label, fn) {
        const key = fn ?? label;
        if (!parent.children.has(key)) parent.children.set(key, this.add(parent, label, fn));
        return parent.children.get(key);
    }

    sum() {
        for (const frame of [...this.frames].reverse()) {
            for (const side of ["before", "after"]) {
                frame[side] += frame.own[side];
                if (frame.parent) frame.parent[side] += frame[side];
            }
        }
    }
}

function addStacks(tree, region, stacks, side, metric) {
    const frames = [];
    for (const [index, parent, costs] of stacks) {
        const fn = region.functions[index];
        const frame = tree.child(frames[parent] ?? tree.root, nameOf(fn.name), fn);
        frame.own[side] += cost(costs, metric);
        frames.push(frame);
    }
}

/* Without stacks, functions stand under the kind of code that they are. */
function addFunctions(tree, region, metric) {
    for (const fn of region.functions) {
        const frame = tree.child(
            tree.child(tree.root, data.codes[fn.code], null),
            nameOf(fn.name),
            fn,
        );
        frame.own = { before: cost(fn.before, metric) ?? 0, after: cost(fn.after, metric) ?? 0 };
    }
}

/* A baseline may have functions and no stacks. Then each function's old cost is shared out as its
 * new cost is, which keeps the colours useful; the figures of a path are not known, and not shown. */
function estimateBefore(tree, metric) {
    for (const { fn, own } of tree.frames)
        if (own.after) own.before = (own.after * cost(fn.before, metric)) / cost(fn.after, metric);
}

function frameTree(region, metric) {
    const tree = new FrameTree(nameOf(region.name));
    tree.compared = isCompared(region, metric);
    tree.estimated = Boolean(tree.compared && region.stacks && !region.stacksBefore);
    if (!region.stacks) addFunctions(tree, region, metric);
    else addStacks(tree, region, region.stacks, "after", metric);
    if (region.stacks && region.stacksBefore)
        addStacks(tree, region, region.stacksBefore, "before", metric);
    if (tree.estimated) estimateBefore(tree, metric);
    tree.sum();
    tree.largestChange = tree.frames.reduce(
        (most, frame) => Math.max(most, Math.abs(frame.after - frame.before)),
        0,
    );
    return tree;
}

/* The focused frame, its nearest callers and the root fill the width. Zooming shows what is too
 * narrow or too deep to draw. */
function layOut(focus, side) {
    const boxes = [];
    for (let frame = focus.parent; frame; frame = frame.parent)
        if (boxes.length < MOST_CALLERS || !frame.parent)
            boxes.push({ frame, left: 0, width: 1, above: true });
    boxes.reverse().forEach((box, depth) => (box.depth = depth));
    const pending = [{ frame: focus, left: 0, width: 1, depth: boxes.length }];
    for (let box; (box = pending.pop());) {
        boxes.push(box);
        let left = box.left;
        for (const frame of [...box.frame.children.values()].sort((a, b) => b[side] - a[side])) {
            const width = frame[side] / focus[side];
            if (!(width >= NARROWEST_FRAME) || box.depth + 1 === MOST_ROWS) break;
            pending.push({ frame, left, width, depth: box.depth + 1 });
            left += width;
        }
    }
    return boxes;
}

function frameColour(tree, frame) {
    if (!tree.compared)
        return frame.fn
            ? `color-mix(in srgb, var(--series-${frame.fn.code}) 42%, var(--card))`
            : "var(--frame)";
    const growth = frame.after - frame.before;
    if (Math.abs(growth) < 0.5) return "var(--frame)";
    const strength = 8 + 92 * Math.sqrt(Math.abs(growth) / tree.largestChange);
    return `color-mix(in srgb, var(--frame-${trend(growth)}) ${strength}%, var(--frame))`;
}

function frameFacts(tree, frame, metric) {
    const facts = [
        h("code", frame.label),
        ` ${numberText(frame.after)} (${shareText(frame.after, tree.root.after)})`,
    ];
    if (frame.fn) facts.push(`, ${numberText(frame.own.after)} of its own`);
    if (tree.estimated && frame.fn)
        facts.push(
            " · the function's own cost on all paths: ",
            growthLabel(functionGrowth(frame.fn, metric)),
        );
    else if (tree.compared && !tree.estimated)
        facts.push(
            " · ",
            growthLabel(frame.after - frame.before),
            " (",
            changeLabel(frame.before, frame.after),
            ")",
        );
    return facts;
}

function flameLegend(tree) {
    const key = (colour, label) =>
        h("span", h("i.swatch", { style: { background: colour } }), label);
    if (!tree.compared)
        return data.codes.map((label, code) => key(frameColour(tree, { fn: { code } }), label));
    return [
        key("var(--frame-worse)", "grew"),
        key("var(--frame)", "unchanged"),
        key("var(--frame-better)", "shrank"),
    ];
}

function flameCard(region) {
    const metric = detailMetric();
    const tree = frameTree(region, metric);
    if (tree.root.after === 0 && tree.root.before === 0) return null;
    const graph = h("div.flame");
    const hint = region.stacks
        ? "Click a frame to zoom in, and a caller to zoom out."
        : "Measure with --detail=stacks to see who calls whom.";
    const status = h("p.remark.status", hint);
    const state = { focus: tree.root, side: tree.root.after ? "after" : "before", search: "" };

    function frameElement({ frame, left, width, depth, above }) {
        const describe = () => fill(status, frameFacts(tree, frame, metric));
        const onclick = () => {
            draw({ focus: frame });
            graph.querySelector(".frame:not(.above)").focus({ preventScroll: true });
            if (frame.fn) choose({ function: frame.fn });
        };
        const style = {
            left: `${100 * left}%`,
            width: `${100 * width}%`,
            top: `${depth * FRAME_HEIGHT}px`,
            background: frameColour(tree, frame),
        };
        const element = h(
            "button.frame",
            { style, title: frame.label, onclick, onmouseenter: describe, onfocus: describe },
            h("span", frame.fn ? nameOf(frame.fn.brief) : frame.label),
        );
        element.classList.toggle("above", Boolean(above));
        element.classList.toggle("faded", !frame.label.toLowerCase().includes(state.search));
        return element;
    }

    function draw(change) {
        Object.assign(state, change);
        const boxes = layOut(state.focus, state.side);
        graph.style.height = `${FRAME_HEIGHT * boxes.reduce((rows, box) => Math.max(rows, box.depth + 1), 0)}px`;
        fill(graph, boxes.map(frameElement));
    }

    const onchange = (event) => draw({ side: event.target.value, focus: tree.root });
    const sides = ["after", "before"].map((side) =>
        h("option", { value: side }, `Widths: ${side}`),
    );
    const tools = [
        h("span.key", flameLegend(tree)),
        tree.compared &&
            !tree.estimated &&
            h("select", { "aria-label": "Widths", onchange }, sides),
        searchBox("Find a function", (search) => draw({ search })),
    ];
    draw();
    return card(
        "flame",
        `Flame graph: ${metric.label}`,
        tools,
        h("div.scroll.padded", graph),
        status,
    );
}
