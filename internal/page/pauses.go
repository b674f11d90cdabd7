package page

import _ "embed"

//go:generate go run agent-browser/internal/dev/bundle script src/leaving/main.ts generated/leaving.js

//go:embed generated/leaving.js
var leavingBundle string

// ArrivingFunction is the function in which ArrivingScript pauses.
const ArrivingFunction = "arriving"

// ArrivingScript pauses a top document before any of its own code has been compiled.
const ArrivingScript = "(function " + ArrivingFunction + "() { if (window === top) debugger })()" + SourceURL

// LeavingScript pauses a top document that is about to leave.
func LeavingScript() string { return leavingBundle + SourceURL }
