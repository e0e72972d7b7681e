// The stepper. Each pane has an `element` and a `paint(now, view)`: `now` is the step's data,
// from steps.js, and `view` is how the user has chosen to see it.

import { fill, h } from "../dom.js";
import { codePane } from "./code.js";
import { controlPane } from "./controls.js";
import { lanePane, waterfallPane } from "./lanes.js";
import { statePane } from "./state.js";
import { Steps } from "./steps.js";
import { timelinePane } from "./timeline.js";

const TRAITS = ["step", "breakpoints", "format", "tab", "lane"];

function render({ model, el }) {
  const program = model.get("_program");
  const steps = new Steps(model);
  const view = { firstLane: 0, lanesShown: 8, isPlaying: false };
  let [delay, timer, isFetching] = [0, null, false];

  function set(name, value) {
    model.set(name, value);
    model.save_changes();
  }

  function tick() {
    const step = model.get("step");
    if (steps.record(step)) actions.move(1);
    const number = program.lines[steps.record(step + 1)?.line]?.number;
    const hasEnded = model.get("step") === program.steps;
    if (hasEnded || model.get("breakpoints").includes(number)) actions.play();
    else timer = setTimeout(tick, delay);
  }

  const actions = {
    go: (step) => set("step", Math.max(0, Math.min(step, program.steps))),
    move: (by) => actions.go(model.get("step") + by),
    async seek(direction, lines) {
      const found = await steps.find(model.get("step"), direction, lines);
      actions.go(found ?? direction * program.steps);
    },
    iterate: (direction) => actions.seek(direction, null),
    resume: (direction) => actions.seek(direction, model.get("breakpoints")),
    toggleBreakpoint(number = program.lines[steps.record(model.get("step"))?.line]?.number) {
      const others = model.get("breakpoints").filter((each) => each !== number);
      const wasSet = others.length < model.get("breakpoints").length;
      if (number) set("breakpoints", wasSet ? others : [...others, number]);
    },
    setDelay: (milliseconds) => (delay = milliseconds),
    play(milliseconds = delay) {
      clearTimeout(timer);
      [delay, view.isPlaying] = [milliseconds, !view.isPlaying];
      if (view.isPlaying && model.get("step") === program.steps) actions.go(0);
      if (view.isPlaying) tick();
      paint();
    },
    format: (name) => set("format", name),
    tab: (name) => set("tab", name),
    follow: () => set("lane", model.get("lane") === null ? view.firstLane : null),
    showLane: (lane) => set("lane", Math.max(0, Math.min(lane, program.lanes - 1))),
    page: (direction) => actions.showLane(view.firstLane + (direction < 0 ? -1 : view.lanesShown)),
  };

  const controls = controlPane(program, actions);
  const timeline = timelinePane(program, actions.go);
  const code = codePane(program, actions.toggleBreakpoint);
  const state = statePane(program, actions);
  const lanes = lanePane(program, actions.showLane);
  const waterfall = program.hasWaterfall && waterfallPane(program);
  const counter = h("b.step-counter");
  const sentence = h("div.step-sentence", { role: "status" });
  const root = h(
    `div.lab.step.step-${program.language}`,
    {
      tabindex: 0,
      role: "group",
      "aria-label": `Stepper for ${program.name}. The left and right arrows step.`,
      "data-lm-suppress-shortcuts": true, // Or JupyterLab would take the keys.
      onkeydown: controls.onkeydown,
    },
    h("div.lab-title", {}, h("b", {}, program.name), h("span.lab-muted", {}, program.facts), counter),
    [controls.element, timeline.element, sentence, lanes.element, waterfall && waterfall.element],
    h("div.step-panes", {}, code.element, state.element),
  );

  /** One request at a time, so that scrubbing skips the windows that it has already passed. */
  async function fetchThenPaint(step) {
    if (isFetching) return;
    isFetching = true;
    await steps.fetch(step);
    isFetching = false;
    paint();
  }

  function paint() {
    const step = model.get("step");
    timeline.move(step);
    counter.textContent = `step ${step.toLocaleString("en")} of ${program.steps.toLocaleString("en")}`;
    root.setAttribute("aria-busy", !steps.record(step));
    if (!steps.record(step)) return fetchThenPaint(step);
    const now = steps.at(step);
    for (const name of TRAITS) view[name] = model.get(name);
    sentence.setAttribute("aria-live", view.isPlaying ? "off" : "polite");
    const findings = program.findings.filter((finding) => finding.step === step);
    fill(sentence, findings.map(({ text }) => h("div.lab-bad", {}, `⚠ ${text}`)), now.sentence);
    for (const pane of [controls, state, lanes, waterfall, code]) if (pane) pane.paint(now, view);
    root.dataset.step = step;
    const ahead = Math.min(step + 20, program.steps);
    if (!steps.record(ahead)) fetchThenPaint(ahead);
  }

  const events = TRAITS.map((name) => `change:${name}`);
  for (const event of events) model.on(event, paint);
  const resizing = new ResizeObserver(() => {
    state.measure();
    requestAnimationFrame(paint);
  });
  resizing.observe(root);
  el.append(root);
  paint();
  return () => {
    clearTimeout(timer);
    resizing.disconnect();
    steps.close();
    for (const event of events) model.off(event, paint);
  };
}

export default { render };
