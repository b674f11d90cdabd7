package command

// Specs lists the commands that the dispatcher runs.
var Specs = []Spec{
	Declare[Open]("open", NeedsDaemon, "Load a page, starting what is needed.", "open localhost:3000/login"),
	Declare[Act]("act", NeedsSession, "Run actions in order, and report what they did.", "act type:input_0:user@example.com click:button_0"),
	Declare[Wait]("wait", NeedsSessionOnly, "Wait until all the conditions hold (30 s).", `wait --text "Welcome back"`),
	Declare[Expect]("expect", NeedsSessionOnly, "The same, with 5 s.", "expect --request 'POST /api/login 200' --no-errors"),
	Declare[State]("state", NeedsSession, "Report the page as it is now.", "state --scope role=dialog"),
	Declare[Screenshot]("screenshot", NeedsSession, "Take a picture: base64, or a file.", "screenshot -o page.png"),
	Declare[Sessions]("sessions", NeedsNothing, "List this project's sessions.", "sessions"),
	Declare[Status]("status", NeedsNothing, "Describe the daemon and the session.", "status"),
	Declare[Restart]("restart", NeedsSession, "Move the session to a new browser, keeping its login.", "restart"),
	Declare[Close]("close", NeedsNothing, "End the session; the last one stops the daemon.", "close --all"),
}
