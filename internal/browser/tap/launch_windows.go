package tap

// Launch starts the browser with no Tap, since a Windows process cannot become another.
func Launch(_, browser string, env map[string]string, start Starter) (*Tap, error) {
	return nil, start(browser, env)
}

// StandIn has nothing to do here.
func StandIn() error { return nil }

// Kill is never reached, as there is no Tap.
func (*Tap) Kill() {}
