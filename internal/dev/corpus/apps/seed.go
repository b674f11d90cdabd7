package apps

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/smtp"
)

// The account of every app that has a login.
const (
	user     = "ada"
	password = "corpus-Passw0rd"
)

type object = map[string]any

// request sends a body as JSON, in the name of the account, and fails unless the answer is a success.
func (r *Running) request(ctx context.Context, method, path string, body object) error {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, r.URL+path, &content)
	if err != nil {
		return err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
		request.SetBasicAuth(user, password)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusBadRequest {
		answer, _ := io.ReadAll(io.LimitReader(response.Body, 300))
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return nil
}

func seedGitea(ctx context.Context, app *Running) error {
	const repository = "/repos/ada/harbour"
	source := base64.StdEncoding.EncodeToString([]byte("function tide(hour) {\n  return Math.sin(hour / 2);\n}\n"))
	for _, post := range []struct {
		path string
		body object
	}{
		{"/user/repos", object{"name": "harbour", "description": "Tide tables", "auto_init": true, "readme": "Default", "issue_labels": "Default"}},
		{repository + "/contents/tide.js", object{"content": source, "message": "Add the tide"}},
		{repository + "/milestones", object{"title": "Spring"}},
		{repository + "/issues", object{"title": "Low tide is an hour late", "body": "Seen at:\n\n- [ ] Dover\n- [x] Calais"}},
		{repository + "/issues", object{"title": "Show the moon", "body": "It explains **spring tides**."}},
	} {
		if err := app.request(ctx, http.MethodPost, "/api/v1"+post.path, post.body); err != nil {
			return err
		}
	}
	return nil
}

// seedMail sends a few messages to a mail catcher that listens on the spare port.
func seedMail(_ context.Context, app *Running) error {
	for i, subject := range []string{"Welcome aboard", "Your invoice", "Reset your password", "Weekly digest", "Delivery delayed"} {
		sender := fmt.Sprintf("team%d@shop.test", i)
		message := fmt.Sprintf("From: %s\r\nTo: ada@shop.test\r\nSubject: %s\r\nContent-Type: text/html\r\n\r\n<h1>%[2]s</h1><p>Dear Ada, this is message %d.</p>\r\n", sender, subject, i)
		if err := smtp.SendMail("127.0.0.1:"+app.sparePort, nil, sender, []string{"ada@shop.test"}, []byte(message)); err != nil {
			return err
		}
	}
	return nil
}

func seedVerdaccio(ctx context.Context, app *Running) error {
	for _, name := range []string{"tide-tables", "moon-phases"} {
		file := name + "-1.0.0.tgz"
		manifest := object{
			"name": name, "version": "1.0.0", "description": "Data for harbours", "license": "MIT", "keywords": []string{"sea"},
			"dependencies": object{"sextant": "^2.0.0"}, "dist": object{"tarball": app.URL + "/" + name + "/-/" + file},
		}
		if err := app.request(ctx, http.MethodPut, "/"+name, object{
			"name": name, "readme": "# " + name + "\n\nCall `forecast()` once a day.", "dist-tags": object{"latest": "1.0.0"},
			"versions": object{"1.0.0": manifest}, "_attachments": object{file: object{"data": "AAAA", "length": 3}},
		}); err != nil {
			return err
		}
	}
	return nil
}

// Password is that of every app's account.
const Password = password
