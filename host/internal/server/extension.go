package server

import (
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/journal"
)

// answerExtension serves the requests that only the extension may make. A client that sends one is told that it is unknown.
func (s *server) answerExtension(_ context.Context, request *wire.Request) (*wire.Response, error) {
	switch op := request.GetOp().(type) {
	case *wire.Request_Ping:
		return nil, nil
	case *wire.Request_GetStatus:
		return &wire.Response{Result: &wire.Response_Status{Status: s.describe()}}, nil
	case *wire.Request_ProfileChanged:
		s.brake.set(op.ProfileChanged.GetStopped())
		s.services.Visits.ForgetAll()
		s.services.Sites.ForgetAll()
		s.listener.SetLabel(op.ProfileChanged.GetLabel())
		return nil, nil
	case *wire.Request_Record:
		return nil, journal.Append(s.services.Home, s.listener.Host().Label, op.Record)
	default:
		return nil, wire.ErrUnknownOperation
	}
}

func (s *server) describe() *wire.HostStatus {
	host := s.listener.Host()
	status := &wire.HostStatus{Label: host.Label, Kind: host.Kind, Pid: int32(host.PID), Version: wire.Version}
	if s.mismatch != nil {
		status.Problem = s.mismatch.Error()
	}
	return status
}
