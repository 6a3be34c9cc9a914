package claim

func lockByte(string, int64) bool { return false }
