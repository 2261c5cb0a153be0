// The pieces that several screens share.

import { fill, h, newId, refill, sentence } from "./dom.js";
import { icon } from "./icons.js";

const SOURCES = {
  approved: ["good", "Approved wording"],
  template: ["good", "Your own wording"],
  generator: ["warn", "Drafted by a model"],
  keywords: ["warn", "Drafted from keywords"],
  plain: ["", "Said by its label"],
  domain: ["", "From the domain"],
};

export const badge = (tone, ...content) => h(`span.badge.${tone}`, content);
export const sourceBadge = (source) => badge(...SOURCES[source]);
export const spinner = () => h("span.spinner", { "aria-hidden": "true" });
export const notice = (tone, ...content) => h(`.notice.${tone}`, icon("alert"), h("div", content));

/** While an asynchronous `action` runs, the button shows it and takes no second click. */
export function button(kind, content, action, attributes = {}) {
  const element = h(`button.button.${kind}`, { type: "button", ...attributes }, content);
  element.addEventListener("click", async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      toast(sentence(error.message));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function field(label, control, hint) {
  control.id ||= newId();
  const help = hint && h("small", { id: newId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h(".field", h("label", { for: control.id }, label), control, help);
}

export const input = (attributes) => h("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });

/** One line of text that wraps. Enter calls `submit`. */
export function phraseInput(value, submit, attributes = {}) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  return h("textarea.phrase", { rows: 1, value, onkeydown, ...attributes });
}

/** `options` are pairs of a value and its text. */
export function select(options, chosen, onChange, attributes = {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { onchange: (event) => onChange(event.target.value), ...attributes }, items);
}

/** Radio buttons that look like one control. */
export function segments(label, options, chosen, onChange) {
  const name = newId();
  const radio = (value) =>
    h("input", { type: "radio", name, checked: value === chosen, "data-key": `${label} ${value}`, onchange: () => onChange(value) });
  return h(".segments", { role: "radiogroup", "aria-label": label }, options.map(([value, ...text]) => h("label", radio(value), h("span", text))));
}

/** Where a refusal shows, beside the controls that it is about. */
export function complaint(...controls) {
  const element = h("p.complaint", { role: "alert", id: newId() });
  element.show = (message) => {
    fill(element, message && [icon("alert"), h("span", sentence(message))]);
    for (const control of controls) {
      control.ariaInvalid = message ? "true" : null;
      control.setAttribute("aria-errormessage", element.id);
    }
  };
  return element;
}

export function empty(name, title, text, ...actions) {
  return h(".empty", h(".emblem", icon(name)), h("h2", title), h("p", text), actions.some(Boolean) && h(".row", actions));
}

export const waiting = (text) => h(".waiting", h("p", { role: "status" }, spinner(), text), [1, 2, 3].map(() => h(".skeleton")));

export function failure(error, retry) {
  const element = empty("alert", "This could not be shown", sentence(error.message), button("", "Try again", retry));
  element.classList.add("failed");
  element.role = "alert";
  return element;
}

/** An element that waits for what `draw` gives. */
export function pending(text, draw) {
  const element = h(".pending");
  const run = () => {
    fill(element, waiting(text));
    draw().then((content) => fill(element, content), (error) => fill(element, failure(error, run)));
  };
  run();
  return element;
}

export const heading = (title, text, ...actions) => h("header.heading", h("div", h("h1", title), text && h("p", text)), h(".row", actions));

/** The text, with each of `values` marked where it stands as a whole. */
export function marked(text, values) {
  const longest = values.filter(Boolean).sort((a, b) => b.length - a.length);
  if (!longest.length) return text;
  const any = longest.map((value) => value.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  const parts = text.split(new RegExp(`(?<![\\p{L}\\d])(${any})(?![\\p{L}\\d])`, "u"));
  return parts.map((part, at) => (at % 2 ? h("mark", part) : part));
}

export const sampleList = (samples) => h("ul.samples", samples.map(({ text, values }) => h("li", marked(text, values))));

export function searchBox(label, onInput, value = "") {
  const box = input({ type: "search", placeholder: label, "aria-label": label, value, oninput: () => onInput(box.value.trim()) });
  return h(".search", icon("search"), box);
}

/** Links to pick one of. A long list gets a search, and a phone gets a menu. */
export function picker(label, items) {
  const list = h("ul");
  const entry = ({ href, title, note, isCurrent }) =>
    h("li", h("a", { href, "aria-current": isCurrent ? "true" : null, "data-key": href }, h("span", title), note && h("small", note)));
  const show = (search) => {
    const found = items.filter((item) => item.title.toLowerCase().includes(search.toLowerCase()));
    refill(list, found.length ? found.map(entry) : h("li.none", "Nothing has that name."));
  };
  show("");
  requestAnimationFrame(() => (list.scrollTop = list.querySelector("[aria-current]")?.offsetTop - list.clientHeight / 2));
  const current = items.find((item) => item.isCurrent)?.href ?? "";
  const options = [...(current ? [] : [["", `${label}…`]]), ...items.map((item) => [item.href, item.title])];
  const menu = select(options, current, (href) => (location.hash = href), { "aria-label": label });
  return h("nav.picker", { "aria-label": label }, h("h2.eyebrow", label), items.length > 10 && searchBox(`Search ${items.length} ${label.toLowerCase()}`, show), list, menu);
}

/** `confirm` runs on the main button. If it throws, the dialog stays open and says why. */
export function dialog(title, content, verb, confirm) {
  const problem = complaint();
  const accept = () => confirm().then(() => element.close(), (error) => problem.show(error.message));
  const main = button("primary", verb, accept);
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("h2", title), content, problem, h("footer", button("", "Cancel", () => element.close()), main));
  document.body.append(element);
  element.showModal();
  return main;
}

let toastTimer;

export function toast(...content) {
  const element = document.getElementById("toast");
  fill(element, h(".toast", content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), 6000);
}
