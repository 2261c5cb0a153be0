// Try: a conversation, with the slots that the developer's code would set.

import { call, project, save } from "./api.js";
import { catchUp, conversation, currentRule, retry, say, startOver, stepFor } from "./conversation.js";
import { fill, h, refill, sentence } from "./dom.js";
import { icon } from "./icons.js";
import { address } from "./routes.js";
import { replyBadge, trace } from "./trace.js";
import { button, dialog, empty, field, input, marked, notice, phraseInput, select, spinner } from "./widgets.js";

const WIDE = matchMedia("(min-width: 821px)");
WIDE.onchange = () => document.querySelector(".settings details")?.toggleAttribute("open", WIDE.matches);

export const ruleName = (rule) => rule.intent ?? rule.flow ?? rule.response;

export function tryScreen() {
  if (!project.rules.length) {
    return empty("chat", "Nothing to ask about yet", "Add a spreadsheet or pick a table, and the bot can answer questions about it.", h("a.button.primary", { href: address("start") }, "Go to Start"));
  }
  const log = h(".log", { role: "log", "aria-label": "Conversation" });
  const { form, message } = composer(() => conversation.turns.length || conversation.onChange());
  let shown = 0;
  conversation.onChange = () => {
    const { turns } = conversation;
    refill(log, turns.length ? turns.map(exchange) : welcome());
    const progress = turns.length + turns.filter((turn) => turn.reply || turn.error).length;
    if (progress > shown) requestAnimationFrame(() => log.isConnected && (log.scrollTop = log.scrollHeight));
    shown = progress;
  };
  catchUp();
  if (matchMedia("(pointer: fine)").matches) requestAnimationFrame(() => message.focus());
  return h(".trying", h("section.card.chat", h("h1.unseen", "Try"), log, form), settings());
}

function welcome() {
  const [rule, examples] = [currentRule(), h(".row.centred")];
  const ask = (text) => button("chip", text, () => say(stepFor(rule, text)));
  if (rule.takesQuestions) {
    call("describe", { table: rule.tables[0] }).then((profile) => fill(examples, profile.examples.map(ask)), () => {});
  }
  return empty("chat", "Ask what your users would", "Each reply is the one that the server would give, and opens to show how it came about.", examples);
}

/** No NLU runs here, so the person names the intent and the entities. */
function composer(onRule) {
  const message = input({ "aria-label": "Message", placeholder: "Ask a question…", spellcheck: "true" });
  const extras = h(".row.entities");
  let entities = {};
  const showEntities = () => {
    entities = {};
    const entity = (name) => field(name, input({ placeholder: "entity", oninput: (event) => (entities[name] = event.target.value) }));
    fill(extras, currentRule().entities.map(entity));
  };
  const choose = (at) => ((conversation.rule = Number(at)), showEntities(), onRule());
  const options = project.rules.map((rule, at) => [String(at), rule.takesQuestions && !rule.intent ? `Any question (${rule.response})` : ruleName(rule)]);
  const rules = select(options, String(project.rules.indexOf(currentRule())), choose);
  const onsubmit = (event) => {
    event.preventDefault();
    if (!message.value.trim()) return message.focus();
    say(stepFor(currentRule(), message.value.trim(), entities));
    message.value = "";
    showEntities();
    message.focus();
  };
  showEntities();
  const form = h("form.composer", { onsubmit },
    (options.length > 1 || extras.children.length > 0) && h(".row.understanding", field("Rule", rules), extras),
    h(".send", message, h("button.button.primary", { "aria-label": "Send" }, icon("send"))));
  return { form, message };
}

function settings() {
  const list = h(".stack.tight");
  const slot = (name) =>
    field(name, input({ value: conversation.slots[name] ?? "", placeholder: project.owners.includes(name) ? "Nobody" : "Empty", "data-key": name, oninput: (event) => (conversation.slots[name] = event.target.value) }),
      project.owners.includes(name) && "Who is logged in");
  const show = () => fill(list, [...new Set([...project.slots, ...Object.keys(conversation.slots)])].map(slot));
  const name = input({ "aria-label": "Name of another slot", placeholder: "Add a slot" });
  const onsubmit = (event) => {
    event.preventDefault();
    const key = name.value.trim();
    if (!key) return name.focus();
    conversation.slots[key] ??= "";
    name.value = "";
    show();
    list.querySelector(`[data-key="${CSS.escape(key)}"]`).focus();
  };
  show();
  return h("aside.settings",
    h("details.card", { open: WIDE.matches }, h("summary", "Slots"),
      h(".stack.tight", h("p.hint", "Set as your own code would set them, from the next message on."), list,
        h("form.send", { onsubmit }, name, h("button.button", { "aria-label": "Add the slot" }, icon("plus"))))),
    button("", "New conversation", startOver));
}

function exchange(turn, at) {
  const { step, shown, reply, error } = turn;
  const words = reply?.lookups.flatMap((lookup) => lookup.linked.map((one) => one.words)) ?? [];
  const given = Object.entries({ ...step.entities, ...step.slots }).map(([name, value]) => `${name}: ${value}`);
  const waitingText = project.useModels ? "Answering. The first reply waits for the models to load…" : "Answering…";
  return h("article.exchange",
    h(".asked", h("p", marked(shown, words)), given.length > 0 && h("small", given.join(" · "))),
    reply ? answer(turn, at)
      : error ? notice("bad", h(".row.spread", sentence(error.message), button("small", "Try again", retry)))
      : h("p.thinking", spinner(), waitingText));
}

function answer(turn, at) {
  const { reply, step, was } = turn;
  if (!reply.text) return notice("warn", `No rule or response fits ${reply.response}, so the bot would say nothing.`);
  const press = ({ title, payload }) => say(stepFor({ ...step, response: reply.response }, payload), title);
  const toggle = () => {
    turn.isOpen = !turn.isOpen;
    conversation.onChange();
    document.querySelectorAll(".exchange")[at].scrollIntoView({ block: "nearest" });
  };
  const hasWording = reply.lines.length + reply.sentences.length > 0;
  return h(".answered",
    h("p.said", reply.text),
    was && h("p.hint", "Before your edit: ", h("s", was)),
    reply.buttons.length > 0 && h(".row", reply.buttons.map((one, place) => button("chip", one.title, () => press(one), { "data-key": `${at} ${place}` }))),
    h(".row.actions", replyBadge(reply),
      button("quiet.small", [icon("right"), "Why this reply"], toggle, { "aria-expanded": String(!!turn.isOpen), "data-key": `why ${at}` }),
      hasWording && h("a.button.quiet.small", { href: address("fix", { table: reply.table || null, line: reply.lines, sentence: reply.sentences }) }, icon("pen"), "Fix the wording"),
      button("quiet.small", [icon("shield"), "Save as a test"], () => keep(turn, at))),
    turn.isOpen && trace(reply));
}

function keep({ shown, reply }, at) {
  const right = phraseInput(reply.text, () => main.click());
  const steps = conversation.turns.slice(0, at + 1).map((turn) => turn.step);
  const main = dialog("Save as a test",
    [h(".field", h("span.label", "Question"), h("p", shown)), field("The right reply", right, "If the bot got it wrong, correct it here. The test then fails until the bot is mended.")],
    "Save the test", () => save("keep", { steps, reply: right.value }));
}
