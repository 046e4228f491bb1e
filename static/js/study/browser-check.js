// Not a module, and in old syntax, so that it runs in the browsers that it turns away.
function isRecentEnough() {
  try {
    return (
      typeof AbortSignal.timeout === "function" &&
      typeof HTMLDialogElement === "function" &&
      typeof PointerEvent === "function" &&
      typeof [].findLast === "function"
    );
  } catch (_lacking) {
    return false;
  }
}

if (!isRecentEnough()) {
  document.getElementById("screen").innerHTML = document.getElementById("too-old").innerHTML;
}
