document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=ticked]")) box.checked = target.checked;
  }
  // The server is told each file's folders apart from the file, because it drops them from the name.
  if (target.matches("[webkitdirectory]")) {
    target.form.elements.folder_paths.value = [...target.files].map((file) => file.webkitRelativePath).join("\n");
  }
});

document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.busy) submitter.textContent = submitter.dataset.busy;
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (!target.dataset.copy) return;
  document.querySelector(target.dataset.copy).select();
  // navigator.clipboard is missing on a plain-HTTP address, which is how a classroom reaches the site.
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
});
