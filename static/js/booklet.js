const button = document.getElementById("print");
button.addEventListener("click", () => window.print());
// With the version in the address, a reload or a bookmark gives this booklet after an edit too.
window.history.replaceState(null, "", button.dataset.address);
