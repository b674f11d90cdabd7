package main

import (
	"slices"
	"strings"
	"syscall"
	"testing"
)

// It starts late, leaves a child in a group of its own, and logs why it fails.
const devServer = `
require('node:child_process').spawn('sleep', ['600'], { detached: true })
setTimeout(() => require('node:http').createServer((request, response) => {
	if (request.url == '/die') { console.error('out of memory'); process.exit(7) }
	if (request.url == '/boom') console.error('\x1b[31mError: no such table\x1b[0m')
	response.writeHead(request.url == '/boom' ? 500 : 200, { 'content-type': 'text/html' })
	response.end('<button onclick="fetch(\'/boom\')">Boom</button><button onclick="fetch(\'/die\').catch(() => {})">Die</button>')
}).listen(process.argv[2], '127.0.0.1'), 300)`

func TestServe(t *testing.T) {
	t.Parallel()
	p, port := newProject(t), freePort()
	p.write("server.js", devServer)
	address, serve := "127.0.0.1:"+port, "node server.js "+port
	started := func() []process {
		processes, _ := p.daemon()
		if !slices.ContainsFunc(processes, func(each process) bool { return strings.HasPrefix(each.command, "sleep") }) {
			t.Fatalf("no server among %v", processes)
		}
		return processes
	}

	p.expect(0, "Boom", "open", address, "--serve", serve)
	p.expect(0, "\nServer: Error: no such table\n", "act", "click:button_0")
	p.expect(0, "Boom", "open", address, "--serve", serve, "-s", "second")
	p.run("close")
	p.expect(0, "Boom", "act", "reload", "-s", "second")
	stranger := newProject(t)
	stranger.expect(1, "another worktree's app", "open", address, "--serve", serve)
	stranger.expect(0, "Boom", "open", address, "--serve", serve, "--reuse")
	processes := started()
	p.run("close", "--all")
	p.awaitEnd(processes...)

	// The setting does the same, and a killed daemon takes the server along.
	p.write("agent.browser.config.json", `{"serve": "`+serve+`", "baseURL": "`+address+`"}`)
	p.expect(0, "Boom", "open", "/")
	processes = started()
	_ = syscall.Kill(processes[0].pid, syscall.SIGKILL)
	p.awaitEnd(processes...)

	p.write("boom.flow", "open /\nact click:text=Boom\n")
	p.expect(1, "Server: Error: no such table", "test")
	p.run("open", "/")
	processes = started()
	output, _ := p.try("act", "click:button_1")
	p.eventually("the server's death is told", func() bool {
		more, _ := p.try("state")
		output += more
		return strings.Contains(output, "[server_failed]") && strings.Contains(output, "out of memory")
	})
	p.run("close")
	p.awaitEnd(processes...)
	p.expect(1, "ended with exit status 3\n  no config", "open", "/", "--serve", "echo no config; exit 3")
}
