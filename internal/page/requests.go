package page

// The hook sees the requests of a page's scripts, and the daemon those of images and workers. These rules serve both.
const (
	// PollingRounds is how often work must repeat before it counts as polling.
	PollingRounds = 3
	// VaryingInURL matches what differs between the rounds of one poll.
	VaryingInURL = `\?.*|\d+`

	// RequestOfStep is the function through which the hook sends a request that the step caused,
	// so that its initiator stack says so.
	RequestOfStep = "requestOfStep"
	// RequestOfEarlierStep is the one for a request that a step caused after it had ended.
	RequestOfEarlierStep = "requestOfEarlierStep"
	// RequestInBackground is the one for any other request.
	RequestInBackground = "requestInBackground"
)
