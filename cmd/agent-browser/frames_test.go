package main

import "testing"

// The handler is above a portal, where only React's own tree leads to it.
const slidingReactApp = `import { useState } from "react";
import { createPortal } from "react-dom";
import { createRoot } from "react-dom/client";
function Drawer() {
  const [phase, setPhase] = useState("closed");
  const panel = <p style={{ transition: "translate .4s", translate: phase === "closed" ? "0px" : "50px" }}>The drawer is {phase}</p>;
  return <div onTransitionEnd={() => setPhase("open")}><button onClick={() => setPhase("opening")}>Slide</button>{createPortal(panel, document.body)}</div>;
}
createRoot(document.getElementById("app")).render(<Drawer />);`

func TestAStepWaitsForReactsHandlerOfATransitionsEnd(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.bundle(slidingReactApp, "production")
	p.expect(0, "The drawer is open\"", "act", "click:text=Slide")
}
