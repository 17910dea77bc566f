CFLAGS ?= -O2

nw: nw.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ nw.c

clean:
	rm -f nw

.PHONY: clean
