// Shortcuts that work on any keyboard layout.

// The Latin letter or digit that was pressed or, where the layout has none there, its place's.
export function plainKey({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  const place = [...key].length === 1 && code.match(/^(?:Key|Digit)(.)$/);
  return place ? place[1].toLowerCase() : key;
}

export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

// Wherever the focus is, typing goes into the box.
export function catchTyping(box, onKeys) {
  onKeys((event) => {
    if (event.target === box || isShortcut(event) || !/^\S$/u.test(event.key)) return;
    box.focus();
    box.select();
  });
  // On a phone, focus would cover the pattern with the keyboard.
  if (!window.matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
}
