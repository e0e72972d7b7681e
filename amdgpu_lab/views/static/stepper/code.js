// The listing, with the line that has just run, the one that runs next, and breakpoints.

import { fill, h, reveal, tokenSpans } from "../dom.js";

const LINES_DRAWN = 1200; // A longer listing is drawn only around the current line.

export function codePane(program, toggleBreakpoint) {
  const listing = h("pre.lab-code");
  const label = "Code. The up and down arrows choose a line, and Enter sets a breakpoint.";
  const element = h("div.step-code", { role: "group", "aria-label": label, onkeydown }, listing);
  let rows = new Map();
  let marked = [];
  let tabStop = null;

  function onkeydown(event) {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    const buttons = [...listing.querySelectorAll("button")];
    buttons[buttons.indexOf(event.target) + direction]?.focus();
    event.preventDefault();
  }

  function lineElement({ number, tokens, operands }) {
    const text = `${number || ""}`;
    const attributes = {
      tabindex: -1,
      "aria-label": `Breakpoint on line ${number}`,
      onclick: () => toggleBreakpoint(number),
    };
    const gutter = operands
      ? h("button.step-gutter", attributes, text)
      : h("span.step-gutter", {}, text);
    return h("span.step-line", {}, gutter, h("span", {}, tokenSpans(tokens)));
  }

  function drawAround(index) {
    const first = Math.max(0, Math.min(index - LINES_DRAWN / 2, program.lines.length - LINES_DRAWN));
    const lines = program.lines.slice(first, first + LINES_DRAWN);
    rows = new Map(lines.map((line, offset) => [first + offset, lineElement(line)]));
    fill(listing, [...rows.values()]);
  }

  let drawnBreakpoints = null;
  let revealed = null;
  function paint({ line, next }, { breakpoints }) {
    const index = line ?? next ?? 0;
    if (!rows.has(index) && program.lines.length) {
      drawAround(index);
      drawnBreakpoints = null;
    }
    if (breakpoints !== drawnBreakpoints) {
      for (const button of listing.querySelectorAll("button")) {
        button.setAttribute("aria-pressed", breakpoints.includes(Number(button.textContent)));
      }
      drawnBreakpoints = breakpoints;
    }
    for (const row of marked) {
      row.className = "step-line";
      row.removeAttribute("aria-current");
    }
    marked = [rows.get(next), rows.get(line)].filter(Boolean);
    rows.get(next)?.classList.add("step-next");
    rows.get(line)?.classList.add("step-current");
    rows.get(line)?.setAttribute("aria-current", "step");
    tabStop?.setAttribute("tabindex", -1);
    tabStop = rows.get(index)?.querySelector("button");
    tabStop?.setAttribute("tabindex", 0);
    if (element.clientHeight && rows.has(index) && index !== revealed) {
      reveal(element, rows.get(index));
      revealed = index;
    }
  }

  return { element, paint };
}
