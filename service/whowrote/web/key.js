// The API key: asked for when the service wants one, and kept for this tab only.

import { announce } from "./dom.js";

const STORED = `whowrote-key ${location.pathname}`;
const dialog = document.getElementById("key-dialog");
const forgetButton = document.getElementById("forget-key");
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED);

function keep(key) {
  if (key) sessionStorage.setItem(STORED, key);
  else sessionStorage.removeItem(STORED);
  forgetButton.hidden = !key;
}

/** Whether a key was given. Requests that are refused together share one prompt. */
export function askForKey(cause) {
  asking ??= new Promise((resolve) => {
    const form = dialog.querySelector("form");
    const close = () => {
      keep(dialog.returnValue ? form.elements.key.value.trim() : null);
      form.reset();
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    document.getElementById("key-cause").textContent = `The service says: ${cause.replaceAll("`", "")}`;
    dialog.returnValue = "";
    dialog.addEventListener("close", close, { once: true });
    dialog.showModal();
  });
  return asking;
}

keep(currentKey());
forgetButton.addEventListener("click", () => {
  keep(null);
  announce("The API key was forgotten.");
  document.querySelector(".view:not([hidden]) h1").focus();
});
