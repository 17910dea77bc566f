CFLAGS ?= -O2

md: md.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ md.c -lm

clean:
	rm -f md

.PHONY: clean
