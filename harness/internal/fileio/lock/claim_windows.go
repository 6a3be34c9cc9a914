package lock

func lockByte(string, int64) bool { return false }
