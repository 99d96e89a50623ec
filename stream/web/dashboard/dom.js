// Elements are built from nodes and strings, never from markup, so news text cannot inject HTML.

const flattenNodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function createElement(namespace, selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...flattenNodes(children));
  element.classList.add(...classes);
  return element;
}

/** Hyperscript: `h("a.subtle", {href}, "text")`. The attributes are optional. */
export const h = (...args) => createElement("http://www.w3.org/1999/xhtml", ...args);
export const createSvg = (...args) => createElement("http://www.w3.org/2000/svg", ...args);

export const setChildren = (element, ...children) =>
  element.replaceChildren(...flattenNodes(children));

export const joinNodes = (items, separator) =>
  flattenNodes([items]).flatMap((item, index) => (index ? [separator, item] : [item]));

/** Like `setChildren`, but move the focus to the new link with the focused link's URL. */
export function refreshChildren(element, ...children) {
  const href = element.contains(document.activeElement) && document.activeElement.href;
  setChildren(element, children);
  if (href)
    [...element.querySelectorAll("a")].find((a) => a.href === href)?.focus({ preventScroll: true });
}

/** Return a function that schedules `callback` after the delay, unless it is already scheduled. */
export function throttleCalls(callback, delayMs) {
  let timer = null;
  return () => {
    timer ??= setTimeout(() => {
      timer = null;
      callback();
    }, delayMs);
  };
}
