// Suggests a short name from the title, until the user types their own.
const title = document.querySelector("[name=title]");
const slug = document.querySelector("[name=slug]");
let suggested = "";

title.addEventListener("input", () => {
  if (slug.value !== suggested) return;
  const words = title.value
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  suggested = (words ?? []).join("-").slice(0, 40);
  slug.value = suggested;
});
