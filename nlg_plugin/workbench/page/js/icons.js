// Line icons, on a grid of 24.

const PATHS = {
  table: "M4 5h16v14H4zM4 10h16M10 10v9",
  chat: "M4 5h16v11H10l-5 4v-4H4z",
  pen: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  order: "M4 7h6M14 7h6M4 12h10M18 12h2M4 17h3M11 17h9",
  shield: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2 2 4-4",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  undo: "M8 4L4 8l4 4M4 8h10a6 6 0 010 12h-4",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  send: "M12 19V5M6 11l6-6 6 6",
  next: "M5 12h14M13 6l6 6-6 6",
  left: "M14 6l-6 6 6 6",
  right: "M10 6l6 6-6 6",
  grip: "M9 6h.01M15 6h.01M9 12h.01M15 12h.01M9 18h.01M15 18h.01",
  hidden: "M3 12s3-6 9-6 9 6 9 6-3 6-9 6-9-6-9-6zM5 20L19 4",
  alert: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7.5V13M12 16.5h.01",
  link: "M10 14l4-4M11 7l1-1a4.2 4.2 0 016 6l-1 1M13 17l-1 1a4.2 4.2 0 01-6-6l1-1",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4 4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  path.setAttribute("d", PATHS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon", `icon-${name}`);
  svg.append(path);
  return svg;
}
