// The shell: the steps, undo, and drawing the screen that the address names.

import { events, isOutdated, project, readProject, save } from "./api.js";
import { fill, h, refill, sentence } from "./dom.js";
import { fixScreen } from "./fix.js";
import { icon } from "./icons.js";
import { keepScreen } from "./keep.js";
import { watchDrops } from "./loading.js";
import { planScreen } from "./plan.js";
import { address, route } from "./routes.js";
import { startScreen } from "./start.js";
import { tryScreen } from "./try.js";
import { badge, button, empty, failure, toast, waiting } from "./widgets.js";

const SCREENS = {
  start: ["Start", "table", startScreen],
  try: ["Try", "chat", tryScreen],
  fix: ["Fix", "pen", fixScreen],
  plan: ["Plan", "order", planScreen],
  keep: ["Keep", "shield", keepScreen],
};
const WATCH_MILLISECONDS = 1500;

const [screen, tabs, tools, banner] = ["screen", "tabs", "tools", "banner"].map((id) => document.getElementById(id));
let drawn = 0;

async function draw() {
  const own = ++drawn;
  const { parameters, name: asked } = route();
  const name = Object.hasOwn(SCREENS, asked) ? asked : "start";
  const [title, , content] = SCREENS[name];
  drawTabs(name);
  document.title = `${title} · Workbench`;
  const error = await readProject().then(() => null, (reason) => reason);
  if (own !== drawn) return;
  fill(banner);
  if (error) return fill(screen, failure(error, draw));
  drawTools();
  if (screen.dataset.screen !== name) scrollTo(0, 0);
  screen.dataset.screen = name;
  refill(screen, project.problem ? brokenFile() : content(parameters));
}

function brokenFile() {
  const element = empty("alert", "The project cannot be read", sentence(project.problem));
  element.classList.add("failed");
  element.append(h("small", "Nothing was changed. This page carries on as soon as that is mended."));
  return element;
}

function drawTabs(current) {
  const tab = ([name, [title, picture]]) =>
    h("a", { href: address(name), "data-key": name, "aria-current": name === current ? "page" : null }, icon(picture), title);
  refill(tabs, Object.entries(SCREENS).map(tab));
}

function drawTools() {
  fill(document.getElementById("project"), project.isDemo ? badge("warn", "Demo") : project.folder);
  const attributes = { disabled: !project.undo, title: project.undo && `Undo: ${project.undo}`, "data-key": "undo" };
  refill(tools, !project.useModels && badge("", "Models off"), button("quiet", [icon("undo"), "Undo"], undo, attributes));
}

async function undo() {
  const title = project.undo;
  await save("undo");
  await draw();
  toast(`Undone: ${title}`);
}

function showBanner(text, ...actions) {
  if (!banner.textContent.startsWith(text)) fill(banner, h("p", icon("alert"), h("span", text), actions));
}

function offerReload() {
  showBanner("The files were changed outside this page. What you typed is kept.", button("", "Reload", draw));
}

const isTyping = () => document.activeElement.matches("textarea, input[type=text], input[type=search]");

/** Follows edits made elsewhere, but never redraws under a person's hands. */
async function watch(wasDown = false) {
  let isDown = false;
  try {
    if (!document.hidden && !document.querySelector(".loader") && ((await isOutdated()) || wasDown || project.problem)) {
      if (isTyping() || document.querySelector("dialog, .is-changed")) offerReload();
      else await draw();
    }
  } catch (error) {
    isDown = true;
    showBanner(sentence(error.message));
  }
  setTimeout(() => watch(isDown), WATCH_MILLISECONDS);
}

events.addEventListener("redraw", draw);
events.addEventListener("outdated", offerReload);
events.addEventListener("saved", () => {
  drawTools();
  toast(icon("check"), h("span", project.undo), button("quiet", "Undo", undo, { "aria-label": "Undo that" }));
});
addEventListener("hashchange", draw);
addEventListener("beforeunload", (event) => document.querySelector(".is-changed") && event.preventDefault());
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (isUndo && !isTyping() && !document.querySelector("dialog")) tools.querySelector("button")?.click();
});
document.getElementById("skip").addEventListener("click", () => screen.focus());
watchDrops();
fill(screen, waiting("Opening the project…"));
await draw();
watch();
