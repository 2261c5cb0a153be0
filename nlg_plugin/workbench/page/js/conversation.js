// The conversation that is being tried. It outlives the screen, and is replayed after an edit.

import { call, project } from "./api.js";
import { go } from "./routes.js";

/** Each turn has a `step` for the server, what to show of it, and later a `reply` or an `error`. */
export const conversation = { turns: [], events: [], slots: {}, rule: null, version: null, onChange() {} };

let queue = Promise.resolve();


export function currentRule() {
  const { rules } = project;
  return rules[conversation.rule] ?? rules.find((rule) => rule.takesQuestions) ?? rules[0];
}

export function stepFor(rule, user, entities = {}) {
  const filled = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value?.trim()));
  return { user, ...filled({ response: rule.response, intent: rule.intent, flow: rule.flow }), entities: filled(entities), slots: filled(conversation.slots) };
}

export function say(step, shown = step.user) {
  conversation.turns.push({ step, shown });
  catchUp();
}

export function askAbout(rule, text) {
  conversation.rule = rule;
  conversation.turns.push({ step: stepFor(currentRule(), text), shown: text });
  go("try");
}

export function startOver() {
  Object.assign(conversation, { turns: [], events: [] });
  conversation.onChange();
}

/** After a table was loaded. A conversation with the demo does not carry over to a project. */
export function tablesChanged() {
  Object.assign(conversation, { version: null }, project.isDemo && { turns: [], rule: null, slots: {} });
}

/** Gets the replies that are lacking, or all of them if the files have changed. */
export function catchUp() {
  conversation.onChange();
  queue = queue.then(async () => {
    const { turns, events } = conversation;
    const version = project.revision;
    const isStale = conversation.version !== version;
    const open = turns.filter((turn) => isStale || !turn.reply);
    if (!open.length) return;
    try {
      const answer = await call("say", { events: isStale ? [] : events, steps: open.map((turn) => turn.step) });
      if (turns !== conversation.turns) return;
      open.forEach((turn, at) => {
        const reply = answer.replies[at];
        Object.assign(turn, { reply, error: null, was: turn.reply && turn.reply.text !== reply.text ? turn.reply.text : null });
      });
      Object.assign(conversation, { events: answer.events, version });
    } catch (error) {
      for (const turn of open) Object.assign(turn, { reply: null, error });
    }
    conversation.onChange();
  });
}

export function retry() {
  for (const turn of conversation.turns) turn.error = null;
  catchUp();
}
