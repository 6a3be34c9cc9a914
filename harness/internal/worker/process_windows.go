package worker

import "os"

func yieldToParent() {}

func abandon() { os.Exit(1) }
