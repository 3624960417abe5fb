package cli

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestServePrintsALoopbackAddressThatAnswers(t *testing.T) {
	server := exec.CommandContext(t.Context(), "rules", "serve", "../../../examples/skyships", "--listen", ":0")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	if address == "" {
		t.Fatalf("printed %q", line)
	}
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "Kestrel") {
		t.Errorf("the folder's design is not listed in:\n%s", page)
	}

	for want, args := range map[string][]string{
		"cannot listen on":        {"serve", "--listen", strings.TrimPrefix(address, "http://")},
		"nowhere is not a folder": {"serve", "nowhere"},
	} {
		var stderr strings.Builder
		if status := Main(args, nil, io.Discard, &stderr); status != mistaken || !strings.Contains(stderr.String(), want) {
			t.Errorf("%v: status %d, %s", args, status, &stderr)
		}
	}
}
