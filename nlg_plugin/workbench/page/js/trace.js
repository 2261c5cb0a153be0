// How a reply came about: from the words that were linked to the wording's source.

import { count, h } from "./dom.js";
import { icon } from "./icons.js";
import { badge, sourceBadge } from "./widgets.js";

const OPERATORS = { is: "is", not: "is not", below: "is below", at_most: "is at most", above: "is above", at_least: "is at least" };
const AIMS = { get: "Get", count: "Count", describe: "Describe the row", sum: "Add up", average: "Average", min: "Least", max: "Greatest" };

export const replyBadge = (reply) => (reply.isFixed && reply.source === "plain" ? badge("", "Fixed sentence") : sourceBadge(reply.source));

export function trace(reply) {
  const plan = reply.plan.flatMap((column, at) => [at > 0 && icon("right"), h("code", column)]);
  return h("dl.trace",
    reply.lookups.length ? reply.lookups.map(lookup) : step("Query", h("p.hint", "No rows were read for this reply.")),
    step("Plan", plan.length ? h(".row", plan) : h("p.hint", "It states no column.")),
    step("Wording", h(".row", replyBadge(reply), reply.sentences.map((key) => h("code", key)), reply.rule && h("span.hint", `by the rule at ${reply.rule}`))));
}

const step = (title, ...content) => h("div", h("dt", title), h("dd", content));

function lookup({ table, linked, sureness, aim, asked, group, sort, conditions, total, rows }) {
  const link = ({ words, column }) => h("span.linked", h("mark", words), icon("next"), h("code", column));
  const condition = ({ column, operator, values, binds }, at) =>
    h("li", at ? " and " : " where ", h("code", column), ` ${OPERATORS[operator]} `, h("b", values.join(" or ")), binds && [" ", badge("accent", "Binding")]);
  return [
    step("Words", h(".row", linked.length ? linked.map(link) : h("span.hint", "None was taken for a value."), sureness != null && h("span.hint", `The reader is ${Math.round(sureness * 100)}% sure.`))),
    step("Query", h("ul",
      h("li", `${AIMS[aim]} `, asked.map((column) => [h("code", column), " "]), "from ", h("code", table)),
      conditions.map(condition),
      group && h("li", " for each ", h("code", group)),
      sort && h("li", " by ", h("code", sort.column), sort.down ? ", highest first" : ", lowest first"))),
    step("Rows", rows.length > 0 && rowTable(rows), (total !== rows.length || !total) && h("p.hint", `${count(total, "row")} found.`)),
  ];
}

function rowTable(rows) {
  const columns = Object.keys(rows[0]);
  return h(".scroller", { tabindex: 0, role: "group", "aria-label": "Rows" }, h("table",
    h("thead", h("tr", columns.map((column) => h("th", column)))),
    h("tbody", rows.map((row) => h("tr", columns.map((column) => h("td", row[column] ?? "–")))))));
}
