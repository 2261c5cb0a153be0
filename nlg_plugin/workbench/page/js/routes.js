// The address holds the screen and what it shows, so that Back and a reload work.

import { events } from "./api.js";

export function route() {
  const [name, query] = location.hash.slice(2).split("?");
  return { name, parameters: new URLSearchParams(query) };
}

export function address(name, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, one]));
  return `#/${name}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export const redraw = () => events.dispatchEvent(new Event("redraw"));

export function go(name, parameters) {
  const target = address(name, parameters);
  if (location.hash === target) redraw();
  else location.hash = target;
}
