// Bars beside lines of code. Only the rows near the view are drawn, so length costs little.

import { fill, h, tokenSpans } from "../dom.js";

const ROW = 20; // Pixels, as in allocation.css.
export const LETTER = 6.7;
const ROWS_AROUND = 30;
const MOST_ROWS_SHOWN = 26;

/** As wide as fits in `room`, within what can be read. */
export const columnWidth = (room, columns, widest) => Math.max(12, Math.min(widest, Math.floor(room / Math.max(columns, 1))));

export class Chart {
  constructor(label, rows) {
    this.head = h("div.chart-head");
    this.body = h("div.chart-body");
    const style = `height: ${(Math.min(rows, MOST_ROWS_SHOWN) + 2.6) * ROW}px`;
    const onscroll = () => Math.abs(this.topRow - this.drawnAt) > ROWS_AROUND / 2 && this.draw();
    this.element = h("div.chart", { style, role: "region", "aria-label": label, tabindex: 0, onscroll }, this.head, this.body);
  }

  get topRow() {
    return this.element.scrollTop / ROW;
  }

  /** Where a height lies, in lines. A row that has no line at this moment takes no room. */
  lineAt(height) {
    const { lines } = this.scene;
    const row = Math.floor(height);
    let [low, high] = [0, lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (lines[middle].row < row) low = middle + 1;
      else high = middle;
    }
    return low + (lines[low]?.row === row ? height - row : 0);
  }

  /**
   * A scene has `width`, `title`, and lists of `columns` {x, width, name, kind}, `lines` {row, gutter,
   * code, kind, onclick}, `bars` {x, width, top, bottom, name, title, kind, onclick} and `marks`
   * {x, row, isWrite}. The chart scrolls until the line at `focus` is in sight.
   */
  show(scene, focus) {
    this.scene = scene;
    this.body.style.height = `${scene.lines.length * ROW}px`;
    this.element.style.setProperty("--bars", `${scene.width}px`);
    const names = scene.columns.map(({ x, width, name, kind }) =>
      h("span", { class: kind, style: `left: ${x}px; width: ${width}px` }, h("span", {}, name)),
    );
    fill(this.head, names, h("span.chart-title", {}, scene.title));
    if (focus >= 0) {
      const shown = Math.min(scene.lines.length, MOST_ROWS_SHOWN);
      if (focus < this.topRow || focus > this.topRow + shown - 1) this.element.scrollTop = (focus - shown / 4) * ROW;
    }
    this.draw();
  }

  draw() {
    const { columns, lines, bars, marks = [] } = this.scene;
    this.drawnAt = this.topRow;
    const first = Math.max(0, Math.floor(this.drawnAt) - ROWS_AROUND);
    const last = first + 2 * ROWS_AROUND + MOST_ROWS_SHOWN;
    const placed = bars.map((bar) => ({ ...bar, top: this.lineAt(bar.top), bottom: this.lineAt(bar.bottom) }));
    const lanes = columns.map(({ x, width, kind }) => h("div.chart-column", { class: kind, style: `left: ${x}px; width: ${width}px` }));
    const dots = marks.filter(({ row }) => row >= first && row < last).map(markElement);
    fill(
      this.body,
      lines.slice(first, last).map((line, index) => chartLine(line, first + index)),
      h("div", { "aria-hidden": true }, lanes),
      placed.filter((bar) => bar.bottom >= first && bar.top <= last).map(barElement),
      h("div", { "aria-hidden": true }, dots),
    );
  }
}

function chartLine({ gutter, code, kind, onclick }, index) {
  const attributes = { class: kind ?? "", style: `top: ${index * ROW}px`, onclick };
  return h("div.chart-line", attributes, h("span.lab-gutter", {}, gutter), tokenSpans(code));
}

function barElement({ x, width, top, bottom, name, title, kind, onclick }) {
  const height = Math.max(4, (bottom - top) * ROW);
  const length = name.length * LETTER + 2;
  const fitsAcross = length <= width && height >= 13;
  const fitsDown = width >= 12 && length <= height;
  const label = name && (fitsAcross || fitsDown) && h("span", { class: fitsAcross ? "" : "chart-down" }, name);
  const style = `left: ${x + 1}px; width: ${width - 2}px; top: ${top * ROW}px; height: ${height}px`;
  return h("div.chart-bar", { class: kind, style, title, role: "img", "aria-label": title, onclick }, label);
}

function markElement({ x, row, isWrite }) {
  const style = `left: ${x}px; top: ${(row + (isWrite ? 0.68 : 0.32)) * ROW}px`;
  return h("div.chart-mark", { class: isWrite ? "chart-write" : "", style });
}
