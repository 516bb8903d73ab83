// Streamlit knows of an attached file only once the server has replied, and would send the question without it until then.
// So a question that is sent early waits here for its files.
const PATIENCE = 60_000; // after which a file that never came no longer blocks the box
const inBox = (name) => `[data-testid="stChatInput"] [data-testid="${name}"]`;
const chips = () => [...document.querySelectorAll(inBox("stFileChip"))];
const nameOf = (chip) => chip.querySelector("[title]")?.title ?? chip.innerText;
const sendButton = () => document.querySelector(inBox("stChatInputSubmitButton"));

export default function ({ setStateValue }) {
  // This function runs again whenever the page does.
  const state = (window.footnoteBox ??= { shown: new WeakSet(), coming: 0, until: 0, isHeld: false });
  const isUploading = () => state.coming > 0 || (chips().length > 0 && sendButton().disabled);

  function countChips() {
    for (const chip of chips().filter((each) => !state.shown.has(each))) {
      state.shown.add(chip);
      state.coming = Math.max(0, state.coming - 1);
    }
  }

  function onFiles(event) {
    const files = (event.dataTransfer ?? event.clipboardData ?? event.target).files;
    if (!files?.length || !event.target.closest('[data-testid="stChatInput"]')) return;
    countChips();
    state.coming += files.length;
    state.until = Date.now() + PATIENCE;
  }

  // Anything else that is typed or clicked takes a waiting question back.
  function onPress(event) {
    const isEnter = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing);
    const sends = event.type === "click" ? inBox("stChatInputSubmitButton") : isEnter && inBox("stChatInputTextArea");
    countChips();
    const isSending = Boolean(sends && event.target.closest?.(sends));
    state.isHeld = isSending && isUploading();
    if (!state.isHeld) {
      const names = chips().filter((chip) => !chip.ariaInvalid).map(nameOf);
      if (isSending && names.length) setStateValue("attached", [Date.now(), ...names]);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  function release() {
    countChips();
    if (!sendButton() || (state.coming && Date.now() > state.until)) Object.assign(state, { coming: 0, isHeld: false });
    if (!state.isHeld || isUploading()) return;
    state.isHeld = false;
    if (!chips().some((each) => each.ariaInvalid)) sendButton().click();
  }

  state.stop?.();
  const listening = new AbortController();
  const first = { capture: true, signal: listening.signal };
  for (const type of ["change", "drop", "paste"]) document.addEventListener(type, onFiles, first);
  for (const type of ["keydown", "click"]) document.addEventListener(type, onPress, first);
  const timer = setInterval(release, 100);
  state.stop = () => [listening.abort(), clearInterval(timer)];
  return state.stop;
}
