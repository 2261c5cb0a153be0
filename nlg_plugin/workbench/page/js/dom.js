// Builds elements. Text only ever becomes a text node, so no cell or question can be markup.

const PROPERTIES = new Set(["value", "checked", "selected", "disabled", "hidden", "open"]);

/** `h("button.primary", {onclick}, "Save")`. The attributes may be left out. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  fill(element, rest);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (PROPERTIES.has(key)) element[key] = value;
    else if (value != null) element.setAttribute(key, value);
  }
  return element;
}

/** Replaces the children. What is not an element or a text is passed over. */
export function fill(element, ...children) {
  const shown = (child) => child instanceof Node || (typeof child === "string" && child);
  element.replaceChildren(...children.flat(Infinity).filter(shown));
  return element;
}

/** The same, and the focus goes back to the element with the same `data-key`, or to its group. */
export function refill(element, ...children) {
  const active = element.contains(document.activeElement) ? document.activeElement : null;
  const keys = [active?.dataset.key, active?.parentElement.closest("[data-key]")?.dataset.key];
  fill(element, children);
  const twins = keys.map((key) => key && element.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`));
  twins.find(Boolean)?.focus({ preventScroll: true });
}

/** Runs `job` once calls have paused. It is told whether it is still the latest. */
export function debounced(job, milliseconds) {
  let timer, latest = 0;
  return () => {
    const own = ++latest;
    clearTimeout(timer);
    timer = setTimeout(() => job(() => own === latest), milliseconds);
  };
}

let ids = 0;
export const newId = () => `id-${++ids}`;

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** One of the server's messages, as a sentence. */
export function sentence(text) {
  const capital = /^[a-z]+[ ,;]/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.?!]["']?$/.test(capital) ? capital : `${capital}.`;
}
