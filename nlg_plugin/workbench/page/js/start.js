// Start: the tables, and how one was understood.

import { call, project, save } from "./api.js";
import { askAbout, tablesChanged } from "./conversation.js";
import { count, h, refill, sentence } from "./dom.js";
import { icon } from "./icons.js";
import { dropZone, loading, loadingNotes } from "./loading.js";
import { address, go, redraw } from "./routes.js";
import { badge, button, heading, notice, pending, picker, searchBox } from "./widgets.js";

const PAGE = 50;
const HIDDEN = { owner: "Says whose row it is", secret: "Looks like a secret", hidden: "Never said" };

export function startScreen(parameters) {
  if (!project.tables.length) return h(".narrow", loading.element ?? dropZone(true));
  const table = project.tables.find(({ name }) => name === parameters.get("table")) ?? project.tables[0];
  const item = ({ name, hasRule }) => ({ href: address("start", { table: name }), title: name, note: !hasRule && "no rule", isCurrent: name === table.name });
  const profile = async () => understood(await call("describe", { table: table.name }), table.hasRule);
  return h(".split",
    h("aside", dropZone(false), picker("Tables", project.tables.map(item))),
    loading.element ?? h(".stack", project.isDemo && demoNote(), loadingNotes(table.name), pending(`Reading ${table.name}…`, profile)));
}

function demoNote() {
  const open = () => call("open_local").then(tablesChanged).then(() => go("start"));
  return notice("", h(".row.spread",
    h("span", "This is the demo, and edits to it are not kept. Your own spreadsheet starts a project in ", h("b", project.folder), "."),
    project.hasLocalProject && button("small", "Open the project there", open)));
}

function understood(profile, hasRule) {
  const { table, columns } = profile;
  const hidden = h("span");
  const showHidden = (all) => {
    const number = all.filter((column) => column.hidden).length;
    hidden.textContent = number ? count(number, "column") : "nothing";
  };
  showHidden(columns);
  const add = () => save("answer_from", { table }).then(redraw);
  const action = hasRule
    ? h("a.button.primary", { href: address("fix", { table }) }, "Review its phrases", icon("next"))
    : button("primary", [icon("plus"), "Answer questions about it"], add);
  const fact = (term, ...value) => h("div", h("dt", term), h("dd", value));
  return h(".stack",
    heading(table, hasRule ? "Here is how the bot understands this table." : "The bot does not answer from this table yet.", action),
    profile.ofPeople && !profile.owners.length && notice("warn", "This table seems to be about people. It has no owner, so anyone who talks to the bot can ask for any column that is not hidden."),
    h("dl.card.facts",
      fact("Rows", profile.rows.toLocaleString("en")),
      fact("Each row is", `one ${profile.noun}`),
      fact("Named by", profile.name?.replace(/^\{([^{}]+)\}$/, "$1") ?? "no column"),
      profile.owners.length > 0 && fact("Owned by", profile.owners.join(", ")),
      fact("Hidden", hidden)),
    examples(profile),
    profile.links.length > 0 && h("section", h("h2", "Links"), h(".row", profile.links.map(link))),
    columnList(profile, showHidden));
}

function examples({ table, examples }) {
  const rule = project.rules.findIndex((one) => one.takesQuestions && one.tables.includes(table));
  const ask = (text) => button("chip", [icon("chat"), text], () => askAbout(rule, text), { disabled: rule < 0 });
  return h("section", h("h2", "Try asking"), h(".row", examples.map(ask)), rule < 0 && h("p.hint", "These need a rule that takes any question about the table."));
}

function link({ table, columns, up }) {
  return h("a.button.chip", { href: address("start", { table }) }, icon("link"), h("span", up ? "belongs to " : "has many ", h("b", table)), h("code", columns.join(", ")));
}

function columnList({ table, columns, private: isPrivate }, onChange) {
  const [body, more] = [h("tbody"), h(".more")];
  let [search, limit] = ["", PAGE];
  const show = () => {
    const found = columns.filter(({ name, label }) => `${name} ${label}`.toLowerCase().includes(search));
    refill(body, found.length ? found.slice(0, limit).map(row) : h("tr", h("td.none", { colspan: 4 }, "No column has that name.")));
    refill(more, found.length > limit && button("", `Show more of ${found.length}`, () => ((limit += 2 * PAGE), show()), { "data-key": "more" }));
  };
  const row = (column) => {
    const toggle = () => save("hide", { table, column: column.name, hidden: !column.hidden }).then(async () => {
      ({ columns } = await call("describe", { table }));
      show();
      onChange(columns);
    });
    const verb = column.hidden ? "Show" : "Hide";
    return h(`tr.${column.hidden ? "is-hidden" : ""}`,
      h("th", { scope: "row" }, h("b", column.label), column.label !== column.name && h("code", column.name)),
      h("td", h(".row", badge("", column.unit ? `${column.type} · ${column.unit}` : column.type), column.refersTo && badge("accent", icon("link"), column.refersTo), column.personal && !column.hidden && badge("warn", "Personal"))),
      h("td.cells", column.hidden ? h("span.reason", icon("hidden"), HIDDEN[column.hidden]) : column.cells.join("  ·  ") || (isPrivate ? "Private" : "Empty"),
        column.doubt && h("p.doubt", `Cannot be compared yet: ${sentence(column.doubt)}`)),
      h("td", column.hidden !== "owner" && button("quiet.small", verb, toggle, { "aria-label": `${verb} ${column.name}`, "data-key": column.name })));
  };
  show();
  return h("section",
    h(".row.spread", h("h2", count(columns.length, "column")), columns.length > 12 && searchBox("Search the columns", (text) => ((search = text.toLowerCase()), show()))),
    h(".card.flush", h("table.columns", h("thead", h("tr", ["Column", "Type", "Examples"].map((text) => h("th", text)), h("th", h("span.unseen", "Hide or show")))), body)),
    more);
}
