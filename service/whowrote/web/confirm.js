// Asks before something is lost.

import { el } from "./dom.js";

export function confirmed(question, loss, verb) {
  const choices = [el("button", { value: "yes" }, verb), el("button", { class: "primary", autofocus: true }, "Cancel")];
  const content = [el("h2", {}, question), el("p", {}, loss), el("div", { class: "actions" }, choices)];
  const dialog = el("dialog", { "aria-label": question }, el("form", { method: "dialog" }, content));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
