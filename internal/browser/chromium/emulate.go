package chromium

import (
	"context"
	"encoding/json"
)

// Permit grants a permission to every page of the context, or leaves it to be asked for.
// Playwright's own call would deny all the other permissions.
func (c BrowserContext) Permit(ctx context.Context, permission string, granted, isDefaultContext bool) error {
	params := object{"permission": object{"name": permission}, "setting": "prompt"}
	if granted {
		params["setting"] = "granted"
	}
	if !isDefaultContext {
		params["browserContextId"] = c.id
	}
	_, err := c.browser.conn.Call(ctx, "", "Browser.setPermission", params)
	return err
}

// SlowCPU makes the tab's scripts and layout take that many times as long.
func (t *Target) SlowCPU(ctx context.Context, times int) error {
	return t.do(ctx, "Emulation.setCPUThrottlingRate", object{"rate": times})
}

// KeepMediaType repeats the CSS media type that Playwright has set. In each new renderer, every session's own setting is applied again.
func (t *Target) KeepMediaType(ctx context.Context, media string) error {
	return t.do(ctx, "Emulation.setEmulatedMedia", object{"media": media})
}

// Link is a network connection. The zero value is the real one.
type Link struct {
	LatencyMS int
	// Down and Up are in bytes a second.
	Down, Up int
}

// Throttle gives the tab a slower connection. Chromium heeds only the last word on it, so that must say whether it is offline too.
func (t *Target) Throttle(ctx context.Context, link Link, offline bool) error {
	return t.do(ctx, "Network.emulateNetworkConditions", object{"offline": offline, "latency": link.LatencyMS, "downloadThroughput": link.Down, "uploadThroughput": link.Up})
}

// Passkey is a credential with its private key, as Chromium describes it.
type Passkey = json.RawMessage

// AddAuthenticator gives the tab a virtual holder of passkeys in place of the system's. Its user is always present and verified.
func (t *Target) AddAuthenticator(ctx context.Context, passkeys []Passkey) error {
	if err := t.do(ctx, "WebAuthn.enable", nil); err != nil {
		return err
	}
	added, err := call[struct{ AuthenticatorID string }](ctx, t, "WebAuthn.addVirtualAuthenticator", object{"options": object{
		"protocol": "ctap2", "ctap2Version": "ctap2_1", "transport": "internal", "hasResidentKey": true, "hasUserVerification": true, "isUserVerified": true,
	}})
	if err != nil {
		return err
	}
	t.authenticator.Store(&added.AuthenticatorID)
	for _, passkey := range passkeys {
		if err := t.do(ctx, "WebAuthn.addCredential", object{"authenticatorId": added.AuthenticatorID, "credential": passkey}); err != nil {
			return err
		}
	}
	return nil
}

// Passkeys lists what the tab's authenticator holds, if it has one.
func (t *Target) Passkeys(ctx context.Context) ([]Passkey, error) {
	id := t.authenticator.Load()
	if id == nil {
		return nil, nil
	}
	held, err := call[struct{ Credentials []Passkey }](ctx, t, "WebAuthn.getCredentials", object{"authenticatorId": *id})
	return held.Credentials, err
}

// RemoveAuthenticator forgets the tab's passkeys, and gives it the system's authenticators again.
func (t *Target) RemoveAuthenticator(ctx context.Context) error {
	t.authenticator.Store(nil)
	return t.do(ctx, "WebAuthn.disable", nil)
}

// Tabs lists the context's tabs that a session follows.
func (c BrowserContext) Tabs() []*Target {
	return c.browser.targets(func(t *Target) bool { return t.Kind == Tab && t.context == c.id && t.listened.Load() })
}
