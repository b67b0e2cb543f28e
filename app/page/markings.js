// Marks on a picture of the board, live or kept: outlines, a line, arrows and edge labels.

import { html, svg } from "./dom.js";
import { SYMBOLS } from "./marks.js";
import { shortened } from "./names.js";

const POINTED_AT = new Set(["advised", "computer"]);
// With more, the names of people who face each other would lie across the board.
const LABEL_LETTERS = 10;

const centreOf = (points) => [0, 1].map((axis) => points.reduce((sum, p) => sum + p[axis], 0) / points.length);
const towards = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);

export const letterSize = (size) => Math.max(...size) / 42;

export function badge([x, y], text, kind, size) {
  return svg("g", { class: `badge ${kind}` },
    svg("circle", { cx: x, cy: y, r: size * 0.75 }),
    svg("text", { x, y, "font-size": size }, text));
}

/** Round the piece that stands on a cell, and not over it: someone must be able to look at it. */
function ring(points) {
  const [cx, cy] = centreOf(points);
  const r = 0.75 * Math.max(...points.map(([x, y]) => Math.hypot(x - cx, y - cy)));
  return svg("circle", { class: "ring asked", cx, cy, r });
}

function arrow(from, to, kind, size) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) - size * 0.7;
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]) * 180 / Math.PI;
  const [neck, shaft, head] = [Math.max(length - size * 1.2, 0), size / 4, size * 0.7];
  return svg("path", {
    class: `arrow ${kind}`,
    transform: `translate(${from}) rotate(${angle})`,
    d: `M0 ${-shaft}H${neck}V${-head}L${length} 0L${neck} ${head}V${shaft}H0z`,
  });
}

/** Letters and numbers, each at the end of its column or row that is lower or further left. */
function edgeLabels(cells, columns, size) {
  const rows = cells.length / columns;
  const at = (row, column) => cells[row * columns + column];
  const beyond = (end, next) => towards(end.centre, next.centre, -0.85);
  const merit = ([x, y]) => y - x / 4;
  const side = (ways) => ways.sort((a, b) => merit(centreOf(b)) - merit(centreOf(a)))[0];
  const along = (count, point) => Array.from({ length: count }, (_, index) => point(index));
  const files = side([[0, 1], [rows - 1, rows - 2]].map(([end, next]) =>
    along(columns, (column) => beyond(at(end, column), at(next, column)))));
  const ranks = side([[0, 1], [columns - 1, columns - 2]].map(([end, next]) =>
    along(rows, (row) => beyond(at(row, end), at(row, next)))));
  const label = ([x, y], text) => svg("text", { class: "edge", x, y, "font-size": size * 0.9 }, text);
  return [
    files.map((point, column) => label(point, at(0, column).name[0])),
    ranks.map((point, row) => label(point, at(row, 0).name.slice(1))),
  ];
}

/** Each name stands at the edge of the picture, on the side where that person sits. */
export function nameLabels(people, size) {
  const letters = letterSize(size);
  return people.map(({ name, side }) => {
    const [dx, dy] = [Math.cos(side), Math.sin(side)];
    const reach = Math.min((size[0] / 2 - letters / 2) / Math.abs(dx), (size[1] / 2 - letters) / Math.abs(dy));
    const anchor = dx > 0.5 ? "right" : dx < -0.5 ? "left" : "";
    const [x, y] = [size[0] / 2 + dx * reach, size[1] / 2 + dy * reach];
    return svg("text", { class: `edge person ${anchor}`, x, y, "font-size": letters * 1.2 }, shortened(name, LABEL_LETTERS));
  });
}

/** `view` has `size` and `outlines`. `marks` are by cell name, and `arrows` [from, to, kind]. */
export function markings(view, names, columns, marks, arrows = []) {
  const size = letterSize(view.size);
  const cells = view.outlines.map((points, index) =>
    ({ points, centre: centreOf(points), name: names[index], kind: marks[names[index]] }));
  const named = cells.length > 0 && cells.length === names.length;
  const centre = (name) => cells[names.indexOf(name)].centre;
  const line = cells.filter((cell) => cell.kind === "line");
  // Only a single row of four is joined up; blocks and double wins have their outlines.
  const places = (at) => new Set(line.map((cell) => cell.name[at])).size;
  const straight = line.length === 4 && Math.max(places(0), places(1)) === 4;
  const pointed = arrows.length ? [] : cells.filter((cell) => POINTED_AT.has(cell.kind));
  const flown = new Set(arrows.flat());
  return [
    cells.map(({ points, kind }) => svg("polygon", { points: points.join(" "), class: kind })),
    straight && svg("polyline", { points: line.map((cell) => cell.centre).join(" ") }),
    named && edgeLabels(cells, columns, size),
    cells.map(({ points, kind }) => kind === "asked" && ring(points)),
    cells.map((cell) => cell.kind && cell.kind !== "asked" && !pointed.includes(cell) && !flown.has(cell.name)
      && badge(cell.centre, SYMBOLS[cell.kind][0], cell.kind, size)),
    pointed.map(({ centre: [x, y], kind }) => arrow([x, y - 3.5 * size], [x, y + size / 2], kind, size)),
    named && arrows.map(([from, to, kind]) => arrow(centre(from), centre(to), kind, size)),
  ];
}

/** A kept photo of a position, cut down to the board and what stands on it, with marks. */
export function markedPhoto(photo, game, marks, description) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = photo.outlines.flat().map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const margin = 0.7 * (right - left) / game.columns;
  const box = [left - margin, top - margin, right - left + 2 * margin, bottom - top + 1.6 * margin];
  return html("div", { class: "photo" },
    svg("svg", { class: "overlay", viewBox: box.join(" "), role: "img", "aria-label": description },
      svg("image", { href: photo.url, width: photo.size[0], height: photo.size[1] }),
      markings({ ...photo, size: [box[2] * 1.4, box[3]] }, game.cell_names, game.columns, marks)));
}
