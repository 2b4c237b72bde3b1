// Makes the page's elements. Text only ever becomes a text node, so no label is read as HTML.

export const data = JSON.parse(document.getElementById("data").textContent);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const themeListeners = new Set();

/** 0 for light and 1 for dark, as in the pairs of colours. */
export function theme() {
  const chosen = document.documentElement.dataset.theme;
  return Number(chosen ? chosen === "dark" : prefersDark.matches);
}

/** Returns what ends the listening. */
export function onTheme(listener) {
  themeListeners.add(listener);
  return () => themeListeners.delete(listener);
}

export function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function seriesColor(index) {
  return data.colors.series[index % data.colors.series.length];
}

export function themeButton() {
  const apply = () => {
    document.documentElement.classList.toggle("dark", theme() === 1);
    for (const listener of themeListeners) listener();
  };
  prefersDark.addEventListener("change", apply);
  apply();
  return button("◐", "Switch between light and dark", () => {
    document.documentElement.dataset.theme = theme() ? "light" : "dark";
    apply();
  });
}

/** An attribute whose value is a function is a listener. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export function button(face, meaning, click) {
  return element("button", { type: "button", title: meaning, "aria-label": meaning, click }, face);
}

/** `change` is given the index of the option. */
export function menu(label, options, selected, change) {
  const select = element("select", { "aria-label": label, change: () => change(select.selectedIndex) });
  for (const option of options) select.append(element("option", {}, option));
  select.selectedIndex = selected;
  return element("label", {}, label, select);
}

export function card(id, title, ...children) {
  return element("section", { id, class: "card", "aria-label": title }, element("h2", {}, title), ...children);
}

export const toolbar = (...children) => element("div", { class: "toolbar" }, ...children);
export const remark = (text) => element("p", { class: "remark" }, text);

export function swatch(color) {
  return element("i", { class: "swatch", style: `background: ${color}` });
}

/** Names beside their values. */
export function facts(rows) {
  const list = element("dl", { class: "facts" });
  for (const [name, value] of rows) {
    list.append(element("div", {}, element("dt", {}, name), element("dd", {}, String(value))));
  }
  return list;
}

/** However often it is asked for, the work is done once before the next frame. */
export function oncePerFrame(work) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      work();
    });
  };
}
