CFLAGS ?= -O2

triad: triad.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ triad.c

clean:
	rm -f triad

.PHONY: clean
