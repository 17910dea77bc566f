CFLAGS ?= -O2

srad: srad.c
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ srad.c -lm

clean:
	rm -f srad

.PHONY: clean
