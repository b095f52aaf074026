package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// process is a running worker and the pipes to it.
type process struct {
	command  *exec.Cmd
	requests io.Writer
	// replies is closed when the pipe is, and exited once the process has been reaped.
	replies chan reply
	exited  chan struct{}
}

func startProcess(folder string, stderr io.Writer) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(self, Command, folder)
	command.Stderr = stderr
	command.SysProcAttr = ownGroup()
	command.WaitDelay = time.Second
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a StdoutPipe that still holds a reply.
	replies, workersEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	command.Stdout = workersEnd
	err = command.Start()
	_ = workersEnd.Close() // the worker has its own copy
	if err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	// There is room for the one reply that nobody may wait for any more.
	p := &process{command: command, requests: requests, replies: make(chan reply, 1), exited: make(chan struct{})}
	go p.readReplies(replies)
	go p.reap()
	return p, nil
}

func (p *process) readReplies(pipe *os.File) {
	defer close(p.replies)
	defer func() { _ = pipe.Close() }()
	buildCoders()
	decoder := json.NewDecoder(pipe)
	for {
		var r reply
		if decoder.Decode(&r) != nil {
			return
		}
		p.replies <- r
	}
}

func (p *process) reap() {
	_ = p.command.Wait()             // ProcessState says how it ended
	_ = killGroup(p.command.Process) // the driver may have left children
	close(p.exited)
}

// kill ends the process, unless it has ended. It returns nil for one that is stuck inside a kernel driver.
func (p *process) kill() *os.ProcessState {
	const killTimeout = 5 * time.Second
	select {
	case <-p.exited:
	default:
		_ = killGroup(p.command.Process) // it may just have died
	}
	select {
	case <-p.exited:
		return p.command.ProcessState
	case <-time.After(killTimeout):
		return nil
	}
}

// isStopped reports whether a signal or a debugger holds the process. Only Linux tells.
func (p *process) isStopped() bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	return strings.Contains(strings.ToLower(string(status)), "\nstate:\tt")
}
