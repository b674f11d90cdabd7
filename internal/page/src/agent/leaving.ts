// A document's coverage counts go with it, and the browser passes on no command once a navigation has begun.
// The pause lets the daemon ask for them first. Where coverage is off no debugger listens, and nothing happens.
export function pauseWhenLeaving(): void {
  if (window !== top) return;
  globalThis.navigation?.addEventListener("navigate", (event) => {
    // oxlint-disable-next-line no-debugger
    if (!event.destination.sameDocument) debugger;
  });
}
