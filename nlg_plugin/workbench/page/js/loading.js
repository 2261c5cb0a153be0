// Takes a spreadsheet, shows how far it has loaded, and asks how to read one that is refused.

import { call, project, upload } from "./api.js";
import { tablesChanged } from "./conversation.js";
import { count, fill, h, sentence } from "./dom.js";
import { icon } from "./icons.js";
import { go, redraw } from "./routes.js";
import { button, field, input, notice, select, spinner } from "./widgets.js";

const STAGES = ["Sending the file", "Reading the rows", "Working out each column"];
const DETECTED = ["", "Detect"];

/** The file that is loading or was refused, as an element. And what the last one had to say. */
export const loading = { element: null, last: null };

export function watchDrops() {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("is-dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("is-dropping"));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("is-dropping");
    for (const file of [...event.dataTransfer.files]) if (!(await load(file))) break;
  });
}

export function dropZone(isLarge) {
  const chooser = h("input.unseen", {
    type: "file",
    accept: ".csv,.tsv,.txt,.xlsx,.xlsm,.json,.jsonl,.ndjson,.gz",
    onchange: () => chooser.files.length && load(chooser.files[0]),
  });
  const text = isLarge
    ? [h("h1", "Drop a spreadsheet to begin"), h("p", "CSV, Excel or JSON, with one row for each thing that the bot should know."), h("span.button.primary", "Choose a file")]
    : [h("b", project.isDemo ? "Use your own spreadsheet" : "Add a spreadsheet"), h("small", "Drop or choose a CSV, Excel or JSON file")];
  return h(`label.drop.${isLarge ? "large" : ""}`, chooser, h(".emblem", icon("upload")), h("div", text));
}

async function load(file, options = {}) {
  if (loading.element?.matches(".loader")) return false;
  const element = (loading.element = h("section.card.loader"));
  const show = (stage, detail) => fill(element, h("h1", `Loading ${file.name}`), stages(stage, detail));
  show(0, "");
  go("start");
  const timer = setInterval(async () => {
    const { stage, rows } = await call("progress").catch(() => ({}));
    if (stage) show(stage === "reading" ? 1 : 2, count(rows, "row"));
  }, 250);
  try {
    const loaded = await upload(file, options, (share) => (share < 1 ? show(0, `${Math.round(share * 100)}%`) : show(1, "")));
    Object.assign(loading, { element: null, last: { ...loaded, file } });
    tablesChanged();
    go("start", { table: loaded.table });
    return true;
  } catch (error) {
    loading.element = refusal(file, options, error.message);
    redraw();
    return false;
  } finally {
    clearInterval(timer);
  }
}

function stages(current, detail) {
  const stage = (text, at) =>
    h(`li.${at < current ? "done" : at === current ? "now" : ""}`,
      at < current ? icon("check") : at === current ? spinner() : h("span.dot"), text, at === current && h("small", detail));
  return [h("progress", { max: STAGES.length, value: current + 0.5, "aria-label": STAGES[current] }), h("ol.stages", STAGES.map(stage))];
}

function refusal(file, tried, message) {
  const options = { ...tried };
  const text = (key, attributes) => input({ value: options[key] ?? "", oninput: (event) => (options[key] = event.target.value), ...attributes });
  const choice = (key, ...values) => select([DETECTED, ...values], options[key] ?? "", (value) => (options[key] = value));
  const fields = {
    table: ["Table name", text("table", { placeholder: "The file's name" })],
    sheet: ["Sheet", text("sheet", { placeholder: "The first" })],
    skip: ["Lines above the header", text("skip", { type: "number", min: 0, placeholder: "Detect" })],
    "header-rows": ["Header rows", text("header_rows", { type: "number", min: 1, max: 5, placeholder: "Detect" })],
    delimiter: ["Delimiter", choice("delimiter", [",", "Comma"], [";", "Semicolon"], ["\t", "Tab"], ["|", "Bar"])],
    encoding: ["Encoding", text("encoding", { placeholder: "Detect" })],
    decimal: ["Decimal mark", choice("decimal", ["point", "Point"], ["comma", "Comma"])],
    totals: ["Totals", choice("totals", ["keep", "Keep"], ["drop", "Drop"])],
    headings: ["Headings", choice("headings", ["keep", "Keep"], ["drop", "Drop"])],
  };
  const again = (more) => load(file, { ...Object.fromEntries(Object.entries(options).filter(([, value]) => value)), ...more });
  const exists = message.includes("exists already");
  // The server names the command line's options, and here each is a field.
  const said = exists
    ? `${message.split(";")[0]}; replace its rows, or give this one another name`
    : message.replace(/--([a-z-]+)/g, (option, name) => (fields[name] ? `“${fields[name][0]}”` : option)).replace(/\bpass “/g, "set “");
  const cancel = () => ((loading.element = null), redraw());
  return h("section.card.refusal",
    h("h1", `${file.name} was not loaded`),
    h("div", { role: "alert" }, notice("bad", sentence(said))),
    h(".options", (exists ? [fields.table] : Object.values(fields)).map((pair) => field(...pair))),
    h(".row", button("primary", "Try again", again), exists && button("", "Replace the table", () => again({ replace: true })), button("quiet", "Cancel", cancel)));
}

/** What was left out of the table that was just loaded, and the workbook's other sheets. */
export function loadingNotes(table) {
  if (loading.last?.table !== table) return null;
  const { notes, otherSheets, file } = loading.last;
  const sheet = (name) => button("small", [icon("plus"), name], () => load(file, { sheet: name }));
  const unloaded = otherSheets.filter((name) => !project.tables.some((one) => one.name === name));
  return [notes.map((note) => notice("warn", note)), unloaded.length > 0 && notice("", h(".row", "The workbook has more sheets:", unloaded.map(sheet)))];
}
