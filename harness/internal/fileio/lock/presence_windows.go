package lock

func (*Presence) lockByte(string, int64) bool { return false }
