# "make run" builds the kernels, runs them, and checks every output. It needs a C compiler and the OpenCL headers.
#
#   make run DEVICE=1        another device, by its index or a part of its name
#   make run EXECUTIONS=500  more executions, for a fault that is rare
#
# The exit code is 0 if all is right, and 1 if not.

CFLAGS ?= -O2 -Wall
ifeq ($(shell uname),Darwin)
LDLIBS ?= -framework OpenCL
else
# The loader's own name needs no development package.
LDLIBS ?= -l:libOpenCL.so.1 -lm
endif

# Only in question mode does make hand on an exit code of 1. It then runs just the lines that start with +.
ifeq ($(MAKECMDGOALS),run)
MAKEFLAGS += --question
endif

host: host.c case.c host.h
	+$(CC) -std=c11 $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ host.c case.c $(LDLIBS)

run: host
	+@./host "$(DEVICE)" "$(EXECUTIONS)" || exit 1

clean:
	rm -f host

.PHONY: run clean
