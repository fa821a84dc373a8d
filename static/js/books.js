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

// The columns that were chosen for one table mean nothing for the next.
document.getElementById("id_uploads").addEventListener("change", () => {
  for (const setting of document.querySelectorAll("#result [form=book][id^=id_]")) setting.value = "";
});
