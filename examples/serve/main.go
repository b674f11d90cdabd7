// Command serve runs the example app on loopback.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"agent-browser/examples/shipshape"
)

func main() {
	port := flag.Int("port", 3000, "the port to listen on")
	bugs := flag.Bool("bugs", false, "plant a front-end bug and a 500")
	flag.Parse()
	app := &shipshape.App{Bugs: *bugs, CheckTime: 1200 * time.Millisecond, Log: log.Default()}
	log.Printf("http://localhost:%d (sign in as %s, %s)", *port, shipshape.Email, shipshape.Password)
	server := &http.Server{Addr: fmt.Sprintf("127.0.0.1:%d", *port), Handler: app.Handler(), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
