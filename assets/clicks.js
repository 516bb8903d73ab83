// Listens for clicks on the buttons in Footnote's own HTML. Copying needs no server; the rest go to Python.
function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const area = document.body.appendChild(document.createElement("textarea")); // plain HTTP has no clipboard API
  area.value = text;
  area.select();
  document.execCommand("copy");
  area.remove();
}

// Once for each piece of evidence, scrolls its panel to the highlight.
function reveal() {
  const view = document.querySelector(".fn-evidence:not([data-seen])");
  const picture = view?.querySelector("img");
  if (!view || (picture && !picture.complete)) return;
  view.dataset.seen = "yes";
  const panel = view.closest(".st-key-passages, .fn-in-dialog");
  const mark = view.querySelector(".fn-figure, .fn-hit, mark") ?? view;
  const top = mark.getBoundingClientRect().top - panel.getBoundingClientRect().top + panel.scrollTop;
  panel.scrollTop = top < panel.clientHeight * 0.6 ? 0 : top - panel.clientHeight / 3;
}

// On a phone the panel lies below the conversation, and the sidebar over it.
function makeRoom(target) {
  if (innerWidth <= 640 && target.closest('[data-action="cite"], [data-action="wrong"]'))
    document.querySelector(".st-key-passages")?.scrollIntoView({ behavior: "smooth" });
  if (innerWidth < 768 && target.closest(".st-key-new, .fn-entry"))
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
}

// A box stands for one name or for many. The page may be drawn anew at any time, so the ticks are kept here.
const namesOf = (box) => box.dataset.tick.split(" ");
function showTicks() {
  for (const box of document.querySelectorAll("[data-tick]"))
    box.checked = namesOf(box).every((name) => window.footnoteTicks.names.has(name));
}

// A new answer is shown from its start, which a scroll to the bottom would hide.
function follow() {
  const last = [...document.querySelectorAll('[class*="st-key-exchange-"]')].at(-1);
  const state = last && `${last.className.match(/exchange-\d+/)} ${Boolean(last.querySelector(".fn-answer"))}`;
  if (!last?.querySelector(".fn-question") || last.dataset.followed === state) return;
  last.dataset.followed = state;
  if (innerWidth <= 640) return last.scrollIntoView();
  const thread = last.closest(".st-key-conversation");
  thread.scrollTop += last.getBoundingClientRect().top - thread.getBoundingClientRect().top;
}

export default function ({ data, setStateValue, setTriggerValue }) {
  document.documentElement.lang = data.language;
  document.cookie = `footnote_language=${data.language}; path=/; max-age=31536000; samesite=lax`;
  if (window.footnoteTicks?.series !== data.series)
    window.footnoteTicks = { series: data.series, names: new Set(data.ticked) };
  const onKey = (event) => event.key === "Enter" && event.target.querySelector?.(":scope > .fn-page")?.click();
  const onClick = (event) => {
    makeRoom(event.target);
    if (event.target.matches("[data-tick]")) {
      const { series, names } = window.footnoteTicks;
      for (const name of namesOf(event.target)) event.target.checked ? names.add(name) : names.delete(name);
      return setStateValue("ticked", [series, ...names]);
    }
    event.target.closest?.(".fn-page")?.classList.toggle("fn-zoomed");
    const button = event.target.closest?.("button[data-action]");
    if (!button) return;
    const { action, on, detail } = button.dataset;
    if (action === "copy") {
      copy(detail);
      button.classList.add("fn-done");
      return setTimeout(() => button.classList.remove("fn-done"), 1500);
    }
    if (action === "approve") button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    if (action === "cite") {
      document.querySelector(".fn-open")?.classList.remove("fn-open");
      button.classList.add("fn-open");
    }
    setTriggerValue("click", { action, on, detail });
  };
  window.footnoteStop?.();
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  const timer = setInterval(() => [reveal(), follow(), showTicks()], 120);
  window.footnoteStop = () => {
    document.removeEventListener("click", onClick);
    document.removeEventListener("keydown", onKey);
    clearInterval(timer);
  };
  return window.footnoteStop;
}
