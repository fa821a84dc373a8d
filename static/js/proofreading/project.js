// A pupil's page in a project: nothing that was typed is left behind by a link, Back or a hand-back button.
import { renewToken } from "../requests.js";
import { startEditor } from "./editor.js";
import { Edits } from "./edits.js";
import { storedValue } from "./storage.js";

const form = document.getElementById("marking");
const edits = new Edits(form, storedValue("sessionStorage", `edits ${location.pathname}`), () => true);
startEditor(edits);

// A hand-back button sends the form itself, and the server saves the edits before it makes the file.
form.addEventListener("formdata", ({ formData }) => edits.addTo(formData));

// A link waits until the edits have been saved, so that the next page shows them.
let destination = null;
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || event.ctrlKey || event.metaKey || edits.isEmpty) return;
  if (destination === link.href) return; // Saving has failed, and the page has said so. The tab keeps the edits.
  event.preventDefault();
  destination = link.href;
  link.focus();
  edits.save();
});
form.addEventListener("htmx:afterSwap", () => {
  if (destination && edits.isEmpty) location.assign(destination);
});
document.addEventListener("input", () => { destination = null; });

// Back, or closing the tab, cannot wait for an answer.
function sendUnsaved() {
  if (edits.isEmpty) return;
  renewToken(form);
  navigator.sendBeacon(form.action, new FormData(form));
}
addEventListener("pagehide", sendUnsaved);
document.addEventListener("visibilitychange", () => document.hidden && sendUnsaved());
addEventListener("pageshow", () => {
  destination = null;
  edits.save();
});
