// When a rule applies: its intent, response and table, and the messages that teach Rasa the intent.

import { project } from "./api.js";
import { fill, h, newId } from "./dom.js";
import { go } from "./routes.js";
import { field, input, select } from "./widgets.js";

export function triggerFields(form, isNew, { canTeach, heard, file }, changed) {
  const intents = h("datalist", { id: newId() }, project.intents.map((value) => h("option", { value })));
  const text = (value, set, attributes) => input({ value, oninput: (event) => (set(event.target.value.trim()), changed()), ...attributes });
  const tables = project.tables.map(({ name }) => [name, name]);
  const oninput = () => ((form.examples = messages.value.split("\n").filter((line) => line.trim())), changed());
  const messages = h("textarea.messages", { rows: 3, value: form.examples.join("\n"), oninput });
  const [help, ownIntent] = [h("span"), isNew ? null : form.intent[0]];
  const examples = field("Example messages", messages, help);

  function showExamples() {
    const [intent] = form.intent;
    examples.hidden = !canTeach || !(intent || isNew || form.examples.length);
    const advice = heard.includes(intent) ? `The bot has examples of ${intent} already. Add any more, one a line.` : "What users would type, one a line. Ten or more work best.";
    fill(help, advice, " They go in ", h("code", file), ", and count once Rasa is trained again.");
  }

  /** The examples are the first intent's, so those of another rule with that intent are taken over. */
  function setIntents(value) {
    const examplesOf = (intent) => project.rules.find((rule) => rule.form && rule.intent === intent)?.form.examples ?? [];
    const borrowed = form.intent[0] === ownIntent ? [] : examplesOf(form.intent[0]);
    form.intent = value.split(/[\s,]+/).filter(Boolean);
    form.examples = [...new Set([...examplesOf(form.intent[0]), ...form.examples.filter((line) => !borrowed.includes(line))])];
    messages.value = form.examples.join("\n");
    showExamples();
  }

  showExamples();
  return [
    h(".pair",
      field("Intent", text(form.intent.join(", "), setIntents, { list: intents.id, placeholder: isNew ? "ask_price" : "Any" }), canTeach ? "One of your bot's, or a new name" : "One that your Rasa bot recognises"),
      field("Response", text(form.response, (value) => (form.response = value)), "The name that Rasa asks for"),
      field("Table", select(tables, form.table, (table) => go("plan", { rule: "new", table }), { disabled: !isNew })),
      intents),
    examples,
  ];
}
