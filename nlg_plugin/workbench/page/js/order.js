// A row of columns that can be dragged into order, by mouse, touch or the arrow keys.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./widgets.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Without `onMove`, the order is not the person's to set. */
export function orderer(columns, { focus, mayRemove, onMove, onRemove }) {
  const moved = (from, to) => columns.toSpliced(from, 1).toSpliced(to, 0, columns[from]);

  function nudge(event, at) {
    const to = at + STEPS[event.key];
    if (Number.isNaN(to)) return;
    event.preventDefault();
    if (to >= 0 && to < columns.length) onMove(moved(at, to));
  }

  function drag(down, at) {
    if (down.button) return;
    const [handle, items] = [down.currentTarget, [...list.children]];
    const boxes = items.map((item) => item.getBoundingClientRect());
    let to = at;
    handle.setPointerCapture(down.pointerId);
    items[at].classList.add("is-dragged");
    handle.onpointermove = ({ clientX: x, clientY: y }) => {
      const distances = boxes.map((box) => Math.hypot(x - box.x - box.width / 2, y - box.y - box.height / 2));
      to = distances.indexOf(Math.min(...distances));
      items[at].style.translate = `${x - down.clientX}px ${y - down.clientY}px`;
      items.forEach((item, place) => (item.dataset.drop = place !== to || to === at ? "" : to < at ? "before" : "after"));
    };
    handle.onpointerup = handle.onpointercancel = (event) => {
      handle.onpointermove = handle.onpointerup = handle.onpointercancel = null;
      items[at].classList.remove("is-dragged");
      items[at].style.translate = "";
      items[to].dataset.drop = "";
      if (to !== at && event.type === "pointerup") onMove(moved(at, to));
    };
  }

  const item = (column, at) => {
    const text = [column, column === focus && h("small", "answer")];
    const attributes = {
      type: "button",
      "data-key": `move ${column}`,
      "aria-label": `${column}, ${at + 1} of ${columns.length}. Move it with the arrow keys`,
      onkeydown: (event) => nudge(event, at),
      onpointerdown: (event) => drag(event, at),
    };
    return h(`li.${column === focus ? "is-focus" : ""}`,
      onMove ? h("button.handle", attributes, icon("grip"), text) : h("span.handle", text),
      mayRemove(column) && button("quiet.small", icon("close"), () => onRemove(column), { "aria-label": `Leave out ${column}` }));
  };
  const list = h("ol.order", { "aria-label": "Plan" }, columns.map(item));
  return list;
}
