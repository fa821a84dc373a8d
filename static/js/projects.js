document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=ticked]")) box.checked = target.checked;
  }
  // The server is told each file's folders apart from the file, because it drops them from the name.
  if (target.matches("[webkitdirectory]")) {
    target.form.elements.folder_paths.value = [...target.files].map((file) => file.webkitRelativePath).join("\n");
  }
});

// A double click sends a form once. htmx looks after its own forms, and a new tab or a download leaves this page in use.
const sent = new Set();
addEventListener("pageshow", () => sent.clear());
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.method !== "post" || form.matches("[target], [data-downloads]")) return;
  if (sent.has(form)) event.preventDefault();
  sent.add(form);
  if (submitter?.dataset.busy) submitter.textContent = submitter.dataset.busy;
});

// Corrections count only once the files have been read again.
document.getElementById("corrections")?.addEventListener("input", () => {
  document.getElementById("confirm-import")?.setAttribute("disabled", "");
});

// An open menu covers part of the page, so it closes on a click elsewhere, on Tab past its end, and on Esc.
function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}
document.addEventListener("click", closeOtherMenus);
document.addEventListener("focusin", closeOtherMenus);
document.addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-back]")) { // The browser's own Back keeps what was ticked and typed.
    event.preventDefault();
    history.back();
  }
  if (!target.dataset.copy) return;
  document.querySelector(target.dataset.copy).select();
  // navigator.clipboard is missing on a plain-HTTP address, which is how a classroom reaches the site.
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
});
