// Runs a widget in an exported page, where this model stands in for the kernel's.

const { source, state } = JSON.parse(document.getElementById("widget").textContent);
const listeners = new Map();
const listenersOf = (event) => listeners.get(event) ?? [];
const model = {
  get: (name) => state[name],
  set(name, value) {
    if (state[name] === value) return;
    state[name] = value;
    for (const listener of listenersOf(`change:${name}`)) listener();
  },
  on: (event, listener) => listeners.set(event, [...listenersOf(event), listener]),
  off() {},
  save_changes() {},
  send() {},
};
const widget = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
await widget.default.render({ model, el: document.querySelector("main") });
