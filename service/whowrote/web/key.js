// The API key: asked for when the service wants one, and kept for this tab only.

import { announce, button } from "./dom.js";

const STORED = `whowrote-key ${location.pathname}`;
const dialog = document.getElementById("key-dialog");
const forgetButton = document.getElementById("forget-key");
const enterButton = button({ class: "quiet", hidden: true, onclick: askForKey }, "Enter an API key");
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED);

function keep(key) {
  if (key) sessionStorage.setItem(STORED, key);
  else sessionStorage.removeItem(STORED);
  forgetButton.hidden = !key;
  enterButton.hidden = Boolean(key);
}

/** Whether a key was given. Requests that are refused together share one prompt. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const form = dialog.querySelector("form");
    const close = () => {
      keep(dialog.returnValue ? form.elements.key.value.trim() : null);
      form.reset();
      asking = null;
      resolve(Boolean(dialog.returnValue));
      if (dialog.returnValue) dispatchEvent(new Event("keygiven"));
    };
    document.getElementById("key-cause").textContent = currentKey() ? "That key is not one of this service's." : "";
    dialog.returnValue = "";
    dialog.addEventListener("close", close, { once: true });
    dialog.showModal();
  });
  return asking;
}

forgetButton.hidden = !currentKey();
forgetButton.after(enterButton);
forgetButton.addEventListener("click", () => {
  keep(null);
  announce("The API key was forgotten.");
  document.querySelector(".view:not([hidden]) h1").focus();
});
