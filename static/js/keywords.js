// The chosen list outlives a search, another page of classes and another model.
document.getElementById("target")?.addEventListener("change", ({ target }) => {
  document.cookie = `list=${target.value}; path=/; samesite=lax`;
});
