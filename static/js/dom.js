const SVG = "http://www.w3.org/2000/svg";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// Strings among the children become text, never markup.
export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

// Only for markup that the server made: pictures and rendered Markdown.
export function serverMarkup(html, attributes = {}) {
  const holder = element("div", attributes);
  holder.innerHTML = html;
  for (const link of holder.querySelectorAll("a")) link.target = "_blank";
  return holder;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
