// Fix: a table's wording, least trusted first, or the wording of one reply.

import { call, project, save } from "./api.js";
import { card, hasUnsaved } from "./card.js";
import { count, debounced, fill, h, refill, sentence } from "./dom.js";
import { icon } from "./icons.js";
import { address } from "./routes.js";
import { catalogue } from "./sentences.js";
import { button, dialog, empty, failure, heading, notice, picker, searchBox, segments, waiting } from "./widgets.js";

const PAGE = 20;
const FILTERS = { all: "All", waiting: "To review", approved: "Approved", hidden: "Hidden" };
const NOTHING = { all: "No column matches", waiting: "Nothing is left to review", approved: "Nothing is approved yet", hidden: "No column is hidden" };

export function fixScreen(parameters) {
  const tables = project.tables.filter((table) => table.hasRule).map((table) => table.name);
  const [lines, sentences] = [parameters.getAll("line"), parameters.getAll("sentence")];
  const isCatalogue = parameters.has("catalogue");
  const table = tables.includes(parameters.get("table")) ? parameters.get("table") : tables[0];
  if (lines.length || sentences.length) return ofReply(table, lines, sentences);
  const items = [
    ...tables.map((name) => ({ href: address("fix", { table: name }), title: name, isCurrent: !isCatalogue && name === table })),
    { href: address("fix", { catalogue: "" }), title: "Fixed sentences", note: "all tables", isCurrent: isCatalogue },
  ];
  const none = () => empty("pen", "No phrases yet", "Phrases are drafted for each table that the bot answers from.", h("a.button.primary", { href: address("start") }, "Go to Start"));
  return h(".split", h("aside", picker("Tables", items)), isCatalogue ? catalogue() : table ? review(table) : none());
}

function ofReply(table, lines, sentences) {
  const back = h("a.button.primary", { href: address("try") }, icon("left"), "Back to the conversation");
  return h(".stack.medium",
    heading("The wording of this reply", "Change it here, and the conversation follows.", table && h("a.button", { href: address("fix", { table }) }, "All phrases"), back),
    lines.length > 0 && table && review(table, lines),
    sentences.length > 0 && catalogue(sentences));
}

/** With `only`, just those lines and no controls. */
function review(table, only) {
  const [summary, filters, notes, list, more] = [h("div"), h("div"), h(".stack.tight.notes"), h(".stack.cards"), h(".more")];
  const view = { show: "all", search: "", limit: PAGE };
  let [ids, latest] = [only, 0];

  /** After an edit the same lines are asked for, so that no card moves from under the hand. */
  async function refresh(keepsPlaces) {
    const own = ++latest;
    try {
      const page = await call("phrases", { table, ...view, only: keepsPlaces || only ? ids : undefined });
      if (own === latest) show(page);
    } catch (error) {
      if (own === latest) fill(list, failure(error, refresh));
    }
  }

  function show(page) {
    if (page.drafting) setTimeout(awaitDrafts, 700);
    tools.hidden = !page.lines;
    if (!page.lines) return fill(list, waiting("Drafting the phrases. This happens once for a table, and may take a minute."));
    if (only) page.lines.sort((a, b) => !a.text - !b.text);
    ids = page.lines.map((line) => line.id);
    fill(notes,
      page.failure && notice("bad", `The models could not draft, so each column is said by its label. ${sentence(page.failure)}`),
      page.private && notice("", "The rows of this table are private, so the samples are made up."));
    refill(summary, progress(table, page, () => refresh(true)));
    const options = Object.entries(FILTERS).map(([key, text]) => [key, text, h("small", String(page.counts[key]))]);
    refill(filters, segments("Show", options, view.show, (key) => change({ show: key })));
    const nothing = () => empty(view.search ? "search" : "check", NOTHING[view.search ? "all" : view.show], view.search ? "Try another word." : "Choose All to see every column.");
    refill(list, ids.length ? page.lines.map((line) => card(table, line, () => refresh(true))) : !only && nothing());
    const showMore = () => ((view.limit = ids.length + 2 * PAGE), refresh());
    refill(more, !only && page.found > ids.length && button("", `Show more of ${page.found}`, showMore, { "data-key": "more" }));
  }

  async function awaitDrafts() {
    if (!list.isConnected) return;
    const page = await call("phrases", { table, limit: 0 }).catch(() => ({}));
    if (page.drafting || document.activeElement.matches(".cards :is(input, textarea)")) setTimeout(awaitDrafts, 700);
    else refresh(Boolean(ids));
  }

  const change = (changes) => (Object.assign(view, changes, { limit: PAGE }), refresh());
  const search = debounced(() => change({}), 150);
  const tools = h(".row.spread", { hidden: true }, filters, searchBox("Search the columns", (text) => ((view.search = text), search())));
  fill(summary, heading(table));
  fill(list, waiting("Reading the phrases…"));
  refresh();
  return h(".stack", !only && [summary, tools], notes, list, more);
}

function progress(table, { counts, digest }, onSaved) {
  const total = counts.waiting + counts.approved;
  const approve = async () => {
    await save("approve_all", { table, digest });
    await onSaved();
  };
  const confirm = () => dialog(`Approve ${count(counts.waiting, "line")}?`,
    [h("p", `The bot will say them as they stand, in every reply about ${table}. That includes those you have not scrolled to.`),
      hasUnsaved(table) && notice("warn", "Edits that you have typed and not saved are not part of this.")],
    "Approve them", approve);
  const action = counts.waiting
    ? button("primary", [icon("check"), `Approve all ${counts.waiting}`], confirm)
    : h("a.button.primary", { href: address("keep") }, "Put it to work", icon("next"));
  const text = counts.waiting ? `${counts.approved} of ${total} approved. The least trusted come first.` : "Everything is approved.";
  return [heading(table, text, action), h("progress", { max: total || 1, value: total ? counts.approved : 1, "aria-label": "Approved" })];
}
