// Nothing is stored. Opening a chapter sends the book again, to a new tab, and opening a group sends the result.
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href") ?? "";
  const [, kind, key] = address.match(/^#(chapter|group)-(\d+)$/) ?? [];
  if (!kind) return;
  event.preventDefault();
  const opener = document.getElementById(`open-${kind}`);
  opener.value = key;
  opener.click();
});

// The columns chosen for one table, and the corrections to one book, mean nothing for the next.
document.getElementById("id_uploads").addEventListener("change", () => {
  for (const setting of document.querySelectorAll("#result [form=book][id^=id_]")) setting.value = "";
  if (!document.querySelector("#result .chapter-list")) return;
  for (const field of document.querySelectorAll("#id_add_headings, #id_drop_headings")) field.value = "";
});
