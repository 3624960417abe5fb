package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"rules/cmd/internal/report"
	"rules/cmd/internal/serve"
	"rules/examples"
	"rules/runtime"
)

type serveCommand struct {
	Folder string `arg:"" optional:"" default:"." help:"The folder of designs; by default, this one."`
	Listen string `placeholder:"ADDRESS" help:"Where to listen, as HOST:PORT or PORT. By default 127.0.0.1:7853, or any free port if that is taken."`
}

func (serveCommand) Help() string {
	return `Open the address that it prints. There is no password: whoever can reach that address can change the folder's designs.

Examples:

	rules serve
	rules serve fleet/ --listen 8080`
}

func (c *serveCommand) Run(a *app) error {
	if info, err := os.Stat(c.Folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", c.Folder)
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	library := a.library() // RULES_PATH is reckoned from the working folder, and all else from the one served
	library.Dir = runtime.Disk{}.Name(c.Folder)
	config := serve.Config{Library: library, Examples: examples.FS}
	if host, _, err := net.SplitHostPort(c.Listen); err == nil && host != "" {
		config.Hosts = []string{host}
	}
	at := listener.Addr().(*net.TCPAddr)
	address := at.String()
	if !at.IP.IsLoopback() {
		name, _ := os.Hostname() // without one, the machine is still reached by its number
		config.Hosts = append(config.Hosts, name, name+".local")
		fmt.Fprintln(a.stderr, "warning: other computers can reach this address, and can read and change the folder's designs")
	}
	if at.IP.IsUnspecified() {
		address = "localhost:" + strconv.Itoa(at.Port)
	}

	server := &http.Server{Handler: serve.New(ctx, config), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	folder, _ := filepath.Abs(c.Folder)
	fmt.Fprintf(a.stdout, "The workbench for %s is at http://%s\nPress Ctrl-C to stop.\n", report.Printable(folder), address)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A save in progress gets time to finish. A browser's idle connection is not worth waiting for.
	patience, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(patience)
	return nil
}

// listen keeps to loopback unless a host is named, even where the address is only a port.
func (c *serveCommand) listen() (net.Listener, error) {
	const loopback = "127.0.0.1:"
	if c.Listen == "" {
		if listener, err := net.Listen("tcp", loopback+"7853"); err == nil {
			return listener, nil
		}
		return net.Listen("tcp", loopback+"0")
	}
	address := c.Listen
	if port := strings.TrimPrefix(address, ":"); strings.Trim(port, "0123456789") == "" {
		address = loopback + port
	}
	listener, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w", c.Listen, failure.Err)
	}
	return listener, err
}
