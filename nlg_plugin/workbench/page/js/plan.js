// Plan: the rules, and the one that is being edited.

import { call, project, save } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { address, go } from "./routes.js";
import { ruleEditor } from "./rule.js";
import { ruleName } from "./try.js";
import { button, empty, heading, pending, picker } from "./widgets.js";

const UNPLANNED = {
  tables: "The question picks the table, the columns and their order.",
  more: "It carries on the last list, by that list's own rule.",
  "no table": "It speaks of keywords or of an action's own rows, and not of a table.",
  summary: "It gives a count or a total, in a fixed sentence.",
  description: "It tells of a whole row, and the planner picks the columns.",
  list: "It gives several columns as a list.",
};

export function planScreen(parameters) {
  const { rules, tables } = project;
  if (!tables.length) {
    return empty("order", "No table to plan for", "A rule says what the bot states for an intent, and in which order. It needs a table first.", h("a.button.primary", { href: address("start") }, "Go to Start"));
  }
  const asked = parameters.get("rule");
  const at = asked === "new" ? -1 : rules[asked] ? Number(asked) : rules.findIndex((rule) => rule.form && !rule.takesQuestions);
  const item = (rule, place) => ({ href: address("plan", { rule: place }), title: ruleName(rule), note: rule.tables.length > 1 ? `${rule.tables.length} tables` : rule.tables[0], isCurrent: place === at });
  const remove = at >= 0 && button("quiet", "Remove", () => save("remove_rule", { at }).then(() => go("plan")));
  const add = h("a.button", { href: address("plan", { rule: "new" }) }, icon("plus"), "New rule");
  const rule = rules[at] ?? newRule(parameters.get("table") ?? tables[0].name);
  const editor = async () => ruleEditor(rule, at < 0 ? null : at, await call("describe", { table: rule.form.table }), await call("training"), remove);
  return h(".split",
    h("aside", add, rules.length > 0 && picker("Rules", rules.map(item))),
    rule.form ? pending("Reading the rule…", editor)
      : h(".stack", heading(ruleName(rule), null, remove), h(".card", empty("order", "This rule has no plan to set", UNPLANNED[rule.kind]))));
}

function newRule(table) {
  const response = project.rules.find((rule) => rule.takesQuestions && rule.tables.includes(table))?.response ?? "utter_answer";
  return { otherConditions: [], form: { intent: [], response, table, where: {}, focus: null, answer: null, say: [], plan: [], keywords: [], pos: [], examples: [] } };
}
