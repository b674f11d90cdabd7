// A document's coverage counts go with it, and the browser passes on no command once a navigation has begun.
// The pause lets the daemon ask for them first. It is a script of its own, since a pause parses the paused script again.
if (window === top) {
  globalThis.navigation?.addEventListener("navigate", (event) => {
    // oxlint-disable-next-line no-debugger
    if (!event.destination.sameDocument) debugger;
  });
}
