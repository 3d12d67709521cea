//go:build unix

package source

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"trustwarden/internal/problem"
	"trustwarden/internal/testutil"
)

func TestSSHUsesTheAgentAndKnownHosts(t *testing.T) {
	sockets, err := os.MkdirTemp("", "agent") // a socket's path must be short
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(sockets) })
	home := isolate(t)
	r, first, _, _, _ := history(t)
	userKey, user := newKey(t)
	_, host := newKey(t)
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), user.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return nil, nil
	}}
	config.AddHostKey(host)
	server := listen(t, "tcp", "127.0.0.1:0", func(c net.Conn) { serveSSH(c, config) })
	target := "ssh://git@" + server + r.Dir
	refuses(t, target, Options{}, problem.Unfinished, "no ssh agent")

	keys := agent.NewKeyring()
	t.Setenv("SSH_AUTH_SOCK", listen(t, "unix", filepath.Join(sockets, "s"), func(c net.Conn) { _ = agent.ServeAgent(keys, c) }))
	t.Setenv("SSH_KNOWN_HOSTS", filepath.Join(home, "known"))
	know := func(key ssh.Signer) {
		testutil.WriteFiles(t, home, set{"known": knownhosts.Line([]string{server}, key.PublicKey())})
	}
	refuses(t, target, Options{}, problem.Unfinished, "is not known")
	know(user)
	refuses(t, target, Options{}, problem.Unfinished, "is not the one in known_hosts")
	know(host)
	refuses(t, target, Options{}, problem.Unfinished, "login refused")

	check(t, keys.Add(agent.AddedKey{PrivateKey: userKey}))
	c := mustFetch(t, target, Options{Ref: "v1", Path: "skills/a"})
	equal(t, c.SHA+" "+list(c.Files), first+" SKILL.md=1 same=s")
	refuses(t, target, Options{PublicOnly: true}, problem.Misuse, "not a public address")
}

func newKey(t *testing.T) (ed25519.PrivateKey, ssh.Signer) {
	_, key, err := ed25519.GenerateKey(nil)
	check(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	check(t, err)
	return key, signer
}

func listen(t *testing.T, network, address string, serve func(net.Conn)) string {
	l, err := net.Listen(network, address)
	check(t, err)
	t.Cleanup(func() { l.Close() })
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			go serve(c)
		}
	}()
	return l.Addr().String()
}

// serveSSH runs git upload-pack for one session. Its errors show at the client.
func serveSSH(c net.Conn, config *ssh.ServerConfig) {
	_, channels, requests, err := ssh.NewServerConn(c, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	session, commands, err := (<-channels).Accept()
	if err != nil {
		return
	}
	defer session.Close()
	command := <-commands
	_ = command.Reply(true, nil)
	git := exec.Command("git", "upload-pack", strings.Split(string(command.Payload), "'")[1])
	git.Stdout = session
	in, _ := git.StdinPipe()
	go func() {
		_, _ = io.Copy(in, session)
		in.Close()
	}()
	_ = git.Run()
}
