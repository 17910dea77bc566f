CFLAGS ?= -O2

syrk: syrk.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ syrk.c

clean:
	rm -f syrk

.PHONY: clean
