// Nothing is stored, so opening a chapter sends the book again, to a new tab.
const opener = document.getElementById("open-chapter");

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("#chapter-")) return;
  event.preventDefault();
  opener.value = address.split("-")[1];
  opener.click();
});
