// Places a graph of services in columns, so that calls go from left to right wherever no cycle forbids it.

export const BOX = { width: 184, height: 52 };
const GAP = { x: 64, y: 34 };
const MARGIN = 20;

const idOf = (name, type) => `${type} ${name}`;

/** Callers come before those they call, but for the one call that closes each cycle. */
function inOrderOfCalls(nodes) {
    const seen = new Set();
    const finished = [];
    const visit = node => {
        if (seen.has(node)) return;
        seen.add(node);
        node.callees.forEach(visit);
        finished.push(node);
    };
    [...nodes.filter(node => !node.callers.length), ...nodes].forEach(visit);
    return finished.reverse();
}

export function layOut(topology) {
    const byId = new Map(topology.nodes.map(node => [idOf(node.name, node.type), { ...node, callers: [], callees: [] }]));
    const edges = topology.edges.map(edge =>
        ({ ...edge, from: byId.get(idOf(edge.client, edge.client_type)), to: byId.get(idOf(edge.server, edge.server_type)) }));
    edges.filter(({ from, to }) => from !== to).forEach(({ from, to }) => {
        from.callees.push(to);
        to.callers.push(from);
    });
    const nodes = inOrderOfCalls([...byId.values()]);
    nodes.forEach(node => (node.column = Math.max(-1, ...node.callers.map(caller => caller.column ?? -1)) + 1));
    const columns = [...Map.groupBy(nodes, node => node.column).values()];
    const rows = Math.max(...columns.map(column => column.length));
    const beside = node => node.callers.reduce((sum, caller) => sum + (caller.y ?? 0), 0) / (node.callers.length || 1);
    for (const column of columns) {
        column.sort((one, other) => beside(one) - beside(other)).forEach((node, row) => {
            node.x = MARGIN + node.column * (BOX.width + GAP.x);
            node.y = MARGIN + (row + Math.floor((rows - column.length) / 2)) * (BOX.height + GAP.y);
        });
    }
    return {
        nodes,
        edges,
        width: 2 * MARGIN + columns.length * (BOX.width + GAP.x) - GAP.x,
        height: 2 * MARGIN + rows * (BOX.height + GAP.y),
    };
}

/** An SVG path. A call that does not go to the next column passes between the rows, and not behind their boxes. */
export function pathOf({ from, to }) {
    const [startX, startY, endX, endY] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
    const curve = (x, y, toX, toY) => `C${x + GAP.x / 2},${y} ${toX - GAP.x / 2},${toY} ${toX},${toY}`;
    if (to.column === from.column + 1) return `M${startX},${startY} ${curve(startX, startY, endX, endY)}`;
    const lane = to.y + (to.y > from.y ? -GAP.y / 2 : BOX.height + GAP.y / 2);
    return to.column > from.column
        ? `M${startX},${startY} ${curve(startX, startY, startX + GAP.x, lane)} H${endX - GAP.x} ${curve(endX - GAP.x, lane, endX, endY)}`
        : `M${startX},${startY} C${startX + MARGIN},${startY} ${startX + MARGIN},${lane} ${startX},${lane} H${endX} C${endX - MARGIN},${lane} ${endX - MARGIN},${endY} ${endX},${endY}`;
}
