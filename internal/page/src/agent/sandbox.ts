// The browser's message about a blocked script does not say whether it was the app's or ours, so the daemon drops it.

let checked: Document | undefined;

/** Logs an error, once, if this frame may not run the scripts that the app put in it. */
export function reportBlockedScripts(): void {
  if (checked === document || document.readyState === "loading") return;
  checked = document;
  if (window === top || !matchMedia("(scripting: none)").matches) return;
  if ([...document.scripts].some((script) => /^$|module|javascript/.test(script.type)))
    console.error(`Blocked script execution in '${location.href}' because its frame is sandboxed without allow-scripts`);
}
