// Refetches the page, and swaps in each changed element that has an id and `data-live="SECONDS"`.
// One that has `data-live="follow"` is swapped in with the others, but causes no fetch itself.
const regions = (root) => [...root.querySelectorAll("[data-live][id]")];
const shown = new Map(regions(document).map((region) => [region.id, region.outerHTML]));

const hasTyped = (root) =>
  [...root.querySelectorAll("[method=post] :is(input:not([type]), textarea)")].some(
    (field) => field.value !== field.defaultValue,
  ) || Boolean(root.querySelector("[data-choose]:checked"));

function isInUse(region) {
  const selection = window.getSelection();
  const typing = document.activeElement.matches("input, select, textarea");
  return (
    hasTyped(region) ||
    (typing && region.contains(document.activeElement)) ||
    (!selection.isCollapsed && region.contains(selection.anchorNode)) ||
    region.matches(":active")
  );
}

// What a control leads to. Its place may change as rows arrive, and so may a count in its text.
const identity = (control) =>
  control.getAttribute("href") ??
  `${control.name} ${control.value} ${control.ariaLabel ?? control.textContent}`;

function swap(region, fresh) {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const focused = region.contains(document.activeElement) && identity(document.activeElement);
  const twins = (root) =>
    all(root, "a, button, summary, [tabindex]").filter((each) => identity(each) === focused);
  const place = twins(region).indexOf(document.activeElement);
  const open = all(region, "details").map((details) => details.open);
  const scrolled = all(region, ".scroll").map((box) => box.scrollLeft);
  region.replaceWith(fresh);
  for (const [index, details] of all(fresh, "details").entries()) {
    details.open = open[index] ?? details.open;
  }
  for (const [index, box] of all(fresh, ".scroll").entries()) box.scrollLeft = scrolled[index] ?? 0;
  twins(fresh)[place]?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(window.location.href, { signal: AbortSignal.timeout(20000) });
  // Signed out, or no longer allowed here. The reload says so, but must not wipe out any typing.
  if (response.redirected || [403, 404].includes(response.status)) {
    if (!hasTyped(document)) return window.location.reload();
    throw new Error("kept for the typing");
  }
  if (!response.ok) throw new Error(`status ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of regions(document)) {
    const fresh = page.getElementById(region.id);
    if (!fresh || fresh.outerHTML === shown.get(region.id) || isInUse(region)) continue;
    shown.set(region.id, fresh.outerHTML);
    swap(region, fresh);
  }
}

export async function keepLive() {
  const warning = document.getElementById("offline");
  for (;;) {
    const seconds = Math.min(
      ...regions(document).map(({ dataset }) => Number(dataset.live) || Infinity),
    );
    if (seconds === Infinity) return;
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    if (document.hidden) continue;
    warning.hidden = await refresh().then(
      () => true,
      () => false,
    );
  }
}
